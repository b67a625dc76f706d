package mcpaudit

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
)

func TestAnAnalyzersPanicIsNeverClean(t *testing.T) {
	a, err := begin(t.Context(), []string{"testdata/silent/plain-listing.json"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	a.analyzers = append(a.analyzers, &analysis.Analyzer{Name: "frail", Run: func(*analysis.Pass) { panic("broken") }})
	if err := a.analyze(t.Context()); err != nil {
		t.Fatal(err)
	}
	report := a.report()
	admitted := slices.ContainsFunc(report.Findings, func(f Finding) bool {
		return strings.HasPrefix(f.Rule, "coverage/") && strings.Contains(f.Message, "frail")
	})
	if report.Verdict != Review || !admitted {
		t.Errorf("verdict %s, findings %+v", report.Verdict, report.Findings)
	}
}
