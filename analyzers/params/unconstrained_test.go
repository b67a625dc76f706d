package params_test

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

func TestUnconstrained(t *testing.T) {
	report := audittest.Check(t, "../../testdata/definitions/params", mcpaudit.Options{}, "params/")
	const want = ": show_plot.imageURLs (URL), show_plot.plan (path), show_plot.home (URL)"
	for _, finding := range report.Findings {
		if finding.Rule == "params/unconstrained" && !strings.HasSuffix(finding.Message, want) {
			t.Errorf("message is %q, want it to end in %q", finding.Message, want)
		}
	}
}
