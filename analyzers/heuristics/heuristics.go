// Package heuristics checks that tool definitions are well formed: that they
// follow the protocol, that their schemas hold together, and that no default or
// name is suspect. A part that source does not determine is never faulted.
package heuristics

import (
	"fmt"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// Analyzer reports the heuristics rules.
var Analyzer = &analysis.Analyzer{Name: "heuristics", Run: run}

func run(pass *analysis.Pass) {
	for _, server := range append([]*model.Server{pass.Server}, pass.Server.Declared...) {
		for _, tool := range server.Tools {
			c := checker{pass, tool}
			c.description()
			c.definition()
			c.icons()
			c.headers()
			schema.Walk(tool.InputSchema, c.input)
			schema.Walk(tool.Definition.Get("outputSchema"), c.wellFormed)
		}
		otherIcons(pass, server)
		if server.Kind == model.KindListing {
			missingSchemas(pass, server)
		}
		if server.Kind != model.KindSource {
			duplicates(pass, server)
		}
	}
	nearMisses(pass)
	collisions(pass)
}

// A checker looks at one tool.
type checker struct {
	pass *analysis.Pass
	tool *model.Tool
}

func (c checker) input(node schema.Node) {
	c.wellFormed(node)
	c.untyped(node)
	c.suspiciousDefault(node)
	c.samples(node)
}

// A phrase is a part of a message that is our own words, and so no fact of the finding.
type phrase string

// report points to span, or to the tool where source gave the part no place.
// The arguments that are no phrase make up the finding's key.
func (c checker) report(rule string, span model.Span, format string, args ...any) {
	if span.IsZero() {
		span = c.tool.Span
	}
	var facts []string
	for _, arg := range args {
		if _, ours := arg.(phrase); !ours {
			facts = append(facts, fmt.Sprint(arg))
		}
	}
	key := strings.Join(facts, model.KeySeparator)
	c.pass.Report(model.Finding{Rule: rule, Span: span, Key: key, Message: fmt.Sprintf(format, args...), Tools: []string{c.tool.Name.Value}})
}

// isWrong reports whether a value is known, and is neither of the kind nor
// null, which serialisers write for a field that was left out.
func isWrong(value *model.Value, kind model.ValueKind) bool {
	return value != nil && value.Kind != kind && value.Kind != model.Unknown && value.Kind != model.Null
}

// constant returns a string that source fully determines, and otherwise "".
func constant(value *model.Value) string {
	if text := value.AsText(); !text.HasHoles() {
		return text.Value
	}
	return ""
}

func kindName(kind model.ValueKind) phrase {
	return [...]phrase{"unknown", "null", "a boolean", "a number", "a string", "an array", "an object"}[kind]
}
