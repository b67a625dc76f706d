package auth

import (
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// limits reports a count of rows that the caller sets with no cap. An
// allocation with none is reported by the dci rules, and shows in the table.
func (s *server) limits() outcome {
	var o outcome
	for _, u := range s.units {
		queries := map[*model.Call]bool{}
		for _, effect := range u.Effects {
			queries[effect.Call] = effect.Kind == model.DBRead || effect.Kind == model.DBWrite
			st, _ := s.statementOf(effect)
			for _, one := range st.slots {
				if one.limits {
					s.judgeCount(&o, u, effect.Call, slices.DeleteFunc(slices.Clone(one.flows), func(flow model.Flow) bool {
						return !one.exact && !endsIn(flow.Origin.Name, "size")
					}))
				}
			}
			// A query that is put together in branches ends in a hole, which may hide its LIMIT.
			if n := len(st.slots); n > 0 && effect.Target.Text.HasHoles() && !slices.ContainsFunc(st.slots, func(one slot) bool { return one.limits }) {
				s.judgeCount(&o, u, effect.Call, slices.DeleteFunc(slices.Concat(effect.Payload.Flows, effect.Target.Flows), func(flow model.Flow) bool {
					return !rowLimit.MatchString(flow.Before) && (flow.Before != "" || !flow.Origin.Numeric || !endsIn(flow.Origin.Name, "row-count"))
				}))
			}
			if count, given := option(effect.Call.Arguments(), "limit", "n_results", "top_k", "topK"); given && effect.Kind == model.DBRead && st.verb == "" {
				s.judgeCount(&o, u, effect.Call, count.Flows)
			}
		}
		for _, sink := range u.Sinks {
			switch {
			case sink.Class != model.ClassSize:
			case queries[sink.Call] || sink.Call.Tag == "page":
				s.judgeCount(&o, u, sink.Call, sink.Value.Flows)
			case slices.ContainsFunc(sink.Value.Flows, func(flow model.Flow) bool { return flow.Origin.Numeric && isUncapped(flow) }):
				o.missing = true
			}
		}
	}
	return o
}

func isUncapped(flow model.Flow) bool {
	return flow.IsArgument() && flow.Safe&model.ClassSize == 0
}

func (s *server) judgeCount(o *outcome, u *unit, call *model.Call, flows []model.Flow) {
	for _, flow := range flows {
		if !isUncapped(flow) {
			if flow.Origin.Kind == model.FromArgument {
				o.seen(flow.Origin.Span)
			}
			continue
		}
		o.missing = true
		// Text that is spliced in unchecked is an injection, which says more.
		if flow.Before != "" && flow.Safe&model.ClassSQL == 0 {
			continue
		}
		s.report(u, model.Finding{
			Rule: "auth/uncapped-query", Span: call.Span,
			Message: fmt.Sprintf("argument %q sets how many rows are fetched, and has no upper limit", flow.Origin.Name),
			Flow:    append([]model.Step{{Span: flow.Origin.Span, Message: "the caller chooses " + flow.Origin.Name}}, trace(call, "it limits this query")...),
		})
		return
	}
}
