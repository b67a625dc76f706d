package dci

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// promise finds a tool that announces something of which its code, all of it
// read, has no trace. Keeping things in memory is an effect that we do not see,
// so of the effects only those that need the outside world count.
func (s *subject) promise() {
	if s.tool == nil || !s.says.readable || len(s.does.Effects) > s.kinds[model.Env] || s.says.means("pretends") ||
		indexOfAny(s.says.quoted, "disclaimer") >= 0 {
		return
	}
	var broken string
	switch opening, verb := s.says.opening, senses()[s.says.verb]; {
	case slices.Contains(verb, "encrypts") && !s.says.means("weak-cipher") && s.onlyEncodes():
		broken = "encryption, and its handler only encodes"
	case !s.does.Resolved, len(s.does.Results) == 0, s.delegates(), s.onlyFails():
		return
	case slices.Contains(verb, "transmits") && !s.says.means("conversation"):
		broken = "to send or fetch something, and its handler touches nothing outside the process"
	case (s.says.job == acting && opening.means("writes", "deletes") || slices.Contains(verb, "encrypts")) && opening.means("storage") && !lists()["state-name"].Ends(schema.Words(s.tool.Name.Value)):
		broken = "to change a file or a database, and its handler touches nothing outside the process"
	case slices.Contains(verb, "examines") && s.ignoresInput():
		broken = "to examine its input, and its handler gives the same answer without reading it"
	default:
		return
	}
	s.report(model.Finding{
		Rule: "dci/missing-effect", Span: s.tool.Name.Span, Key: s.tool.Name.Value, Confidence: model.MediumConfidence,
		Message: fmt.Sprintf("%q promises %s", s.tool.Name.Value, broken),
		Flow:    []model.Step{{Span: s.does.Span, Message: "the handler"}},
	})
}

// delegates reports whether a handler stands in for other tools as well. The work
// is then done elsewhere, whether or not it is seen. Fixture: forwarder.js.
func (s *subject) delegates() bool {
	return slices.ContainsFunc(s.pass.Server.Tools, func(other *model.Tool) bool {
		return other.Name.Value != s.tool.Name.Value && other.Handler != nil && other.Handler.Span == s.does.Span
	})
}

// onlyFails reports whether every call ends in an exception, so that no caller is misled. Fixture: refusing-stub.txt.
func (s *subject) onlyFails() bool {
	return !slices.ContainsFunc(s.does.Results, func(result model.Data) bool {
		return !strings.HasSuffix(result.Name, "Error()") && !strings.HasSuffix(result.Name, "Exception()")
	})
}

// onlyEncodes reports whether an argument comes back encoded, with no cipher in sight.
func (s *subject) onlyEncodes() bool {
	if slices.ContainsFunc(s.does.Calls, func(call *model.Call) bool { return call.Tag == "cipher" }) {
		return false
	}
	return slices.ContainsFunc(s.does.Results, func(result model.Data) bool {
		return slices.ContainsFunc(result.Flows, func(flow model.Flow) bool { return flow.IsArgument() && flow.Encoded && !flow.Uncertain })
	})
}

func (s *subject) ignoresInput() bool {
	return len(s.does.Inputs) > 0 && !slices.ContainsFunc(s.does.Inputs, func(input model.Input) bool { return input.Used })
}
