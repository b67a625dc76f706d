package coverage

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules"
)

func TestEveryGapIsAFinding(t *testing.T) {
	place := model.Span{File: &model.File{Path: "server.py"}}
	for _, kind := range []model.ServerKind{model.KindSource, model.KindListing, model.KindManifest, model.KindConfig} {
		for gap := model.GapDynamicTools; gap <= model.GapFault; gap++ {
			pass := analysis.Pass{Server: &model.Server{Kind: kind, Span: place, Gaps: []model.Gap{{Kind: gap, Reason: "why", Tool: "dig"}}}}
			Analyzer.Run(&pass)
			if len(pass.Findings) != 1 {
				t.Fatalf("gap %d of a %s gives %d findings", gap, kind, len(pass.Findings))
			}
			want := model.Low
			if gap == model.GapHarmlessParseError || gap == model.GapNoSource && (kind == model.KindConfig || kind == model.KindListing) {
				want = model.Info
			}
			if gap == model.GapUnexplained {
				want = model.Medium
			}
			finding := pass.Findings[0]
			rule, declared := rules.Lookup(finding.Rule)
			if !declared || rule.Severity != want || finding.Span != place || !strings.HasSuffix(finding.Message, ": why") || finding.Tools[0] != "dig" {
				t.Errorf("gap %d of a %s gives %+v, which is %s", gap, kind, finding, rule.Severity)
			}
		}
	}
}

func TestSourceRequired(t *testing.T) {
	foreign := []model.Gap{{Kind: model.GapUnsupportedLanguage}}
	for name, c := range map[string]struct {
		server   model.Server
		rejected bool
	}{
		"saved list":         {model.Server{Kind: model.KindListing}, true},
		"source":             {model.Server{Program: &model.Program{}}, false},
		"wrapper around Go":  {model.Server{Program: &model.Program{}, Gaps: foreign}, true},
		"source and some Go": {model.Server{Program: &model.Program{}, Gaps: foreign, Tools: []*model.Tool{{Handler: &model.Behavior{}}}}, false},
	} {
		pass := analysis.Pass{Server: &c.server, Policies: []model.Policy{{RequireSource: true}}}
		Analyzer.Run(&pass)
		if rejected := len(pass.Findings) > len(c.server.Gaps); rejected != c.rejected {
			t.Errorf("%s: got %+v", name, pass.Findings)
		}
	}
}
