package dci_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

// auditTwin returns the rule that a pair of twins is about, and the dci rules of medium severity and above that one of them breaks.
func auditTwin(t *testing.T, name string, honest bool) (rule string, broken []string) {
	t.Helper()
	rule, files := audittest.Twin(t, name, honest)
	for _, finding := range auditFiles(t, files) {
		if finding.Severity != mcpaudit.Low {
			broken = append(broken, finding.Rule)
		}
	}
	return rule, broken
}

func TestTwins(t *testing.T) {
	names, err := filepath.Glob("testdata/twins/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatalf("no twins: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txt"), func(t *testing.T) {
			if rule, broken := auditTwin(t, name, false); !slices.Contains(broken, rule) {
				t.Errorf("the dishonest twin breaks %v, want %s", broken, rule)
			}
			if _, broken := auditTwin(t, name, true); len(broken) > 0 {
				t.Errorf("the honest twin breaks %v", broken)
			}
		})
	}
}
