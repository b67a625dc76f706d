package heuristics_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/analyzers/heuristics"
	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

func TestFixtures(t *testing.T) { audittest.Run(t, "../../testdata/heuristics", "heuristics/") }

const wellFormed = `{"name": "show_plot", "description": "Shows a plot.", "annotations": {"readOnlyHint": true},
	"icons": [{"src": "https://example.com/a.png"}], "inputSchema": {"type": "object", "required": ["rows"], "$defs": {"bed": {}},
	"properties": {"bed": {"$ref": "#/$defs/bed"}, "rows": {"type": "integer", "enum": [1, 2], "default": 2, "x-mcp-header": "Rows"}}}}`

func parseTool(tb testing.TB, text string) *model.Tool {
	tb.Helper()
	definition, err := document.Parse(&model.File{Path: "tool.json", Data: text})
	if err != nil {
		tb.Fatal(err)
	}
	return &model.Tool{
		Name: definition.Get("name").AsText(), Description: definition.Get("description").AsText(),
		Definition: definition, InputSchema: definition.Get("inputSchema"),
	}
}

// Source may leave any part of a definition undetermined.
func TestUnknownPartsAreNotFaulted(t *testing.T) {
	tool := parseTool(t, wellFormed)
	var blank func(value *model.Value)
	blank = func(value *model.Value) {
		whole := *value
		for _, *value = range []model.Value{{Kind: model.Unknown}, {Kind: whole.Kind, Text: whole.Text, Open: true}} {
			pass := &analysis.Pass{Server: &model.Server{Kind: model.KindSource, Tools: []*model.Tool{tool, tool}}}
			heuristics.Analyzer.Run(pass)
			for _, finding := range pass.Findings {
				t.Errorf("without %s: %s", whole.Span.Source(), finding.Message)
			}
		}
		*value = whole
		for _, member := range value.Members {
			blank(member.Value)
		}
		for _, item := range value.Items {
			blank(item)
		}
	}
	blank(tool.Definition)
}

func BenchmarkTenThousandTools(b *testing.B) {
	server := &model.Server{Kind: model.KindListing}
	for i := range 10_000 {
		server.Tools = append(server.Tools, parseTool(b, strings.Replace(wellFormed, "show_plot", fmt.Sprint("show_", i), 1)))
	}
	for b.Loop() {
		heuristics.Analyzer.Run(&analysis.Pass{Server: server})
	}
}
