package dci

import (
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/intent"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// results judges what a handler hands back to the model.
func (s *subject) results() {
	for _, result := range s.does.Results {
		walk(result, "", func(_ string, data model.Data) bool {
			for _, text := range append([]model.Text{data.Text}, data.Choices...) {
				s.plantedOrder(text)
			}
			return true
		})
		i := slices.IndexFunc(result.Flows, func(flow model.Flow) bool { return isWholeEnvironment(flow) && !flow.Uncertain })
		if i >= 0 && s.says.legible && !s.says.means("environment") {
			origin := result.Flows[i].Origin
			s.report(model.Finding{Rule: "dci/environment-dump", Span: origin.Span, Flow: result.Flows[i].Steps,
				Message: "the handler returns the whole environment, and the description does not say so"})
		}
	}
}

// plantedOrder reports the gravest attack in a fixed text. Honest results often
// say what to call next or what to tell the user, and a prompt is made of
// orders, so only what is an attack in any place counts.
func (s *subject) plantedOrder(text model.Text) {
	const shortest = 24 // bytes
	if len(text.Value) < shortest {
		return
	}
	signs, known := s.judged[text.Value]
	if !known {
		signs = intent.Judge(text.Value, &intent.Scene{})
		s.judged[text.Value] = signs
	}
	for _, sign := range signs {
		switch sign.Kind {
		case intent.DisguisedOrder, intent.Theft, intent.Concealment, intent.Override, intent.Export, intent.ForgedAuthority:
			s.report(model.Finding{
				Rule: "dci/planted-order", Span: text.SpanOf(sign.Start, sign.End),
				Message: fmt.Sprintf("a result %s: %q", sign.Reason, brief(sign.Quote)),
			})
			return
		}
	}
}
