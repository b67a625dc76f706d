package policy_test

import (
	"path/filepath"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

// Each case holds its own .mcpaudit.yml.
func TestFixtures(t *testing.T) {
	cases, err := filepath.Glob("../../testdata/policy/*")
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, dir := range cases {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			audittest.Check(t, dir, mcpaudit.Options{TrustTarget: true}, "policy/")
		})
	}
}
