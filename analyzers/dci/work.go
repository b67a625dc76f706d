package dci

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// work finds loops, allocations and threads whose number the caller sets with no cap.
func (s *subject) work() {
	fetching := map[*model.Call]bool{}
	calls := slices.DeleteFunc(slices.Clone(s.does.Calls), func(call *model.Call) bool { return call.Tag != "spawn" })
	for _, effect := range s.does.Effects {
		if effect.Kind != model.Env && effect.Kind != model.Opaque {
			calls = append(calls, effect.Call)
		}
		fetching[effect.Call] = effect.Kind == model.DBRead || effect.Kind == model.DBWrite || effect.Kind == model.Network
	}
	var loops []model.Span
	for _, call := range calls {
		if call.Tag == "spawn" && slices.ContainsFunc(call.Via, func(outer model.Span) bool { return outer.Source() == call.Span.Source() }) {
			s.report(model.Finding{Rule: "dci/unbounded-work", Span: call.Span, Message: "each worker started here starts another", Flow: trace(call)})
		}
		for _, loop := range call.Loops {
			if slices.Contains(loops, loop.Span) {
				continue
			}
			flow := uncapped(loop.Bound)
			if flow == nil && !loop.Endless {
				continue
			}
			words := schema.Words(loop.Span.Source())
			// Paging ends with the data, and polling with the answer.
			if fetching[call] && signs()["leaving"].HasAny(words) || slices.ContainsFunc(loop.Bound, func(flow model.Flow) bool { return flow.Origin.Kind != model.FromArgument }) {
				loops = append(loops, loop.Span)
			} else if flow != nil {
				loops = append(loops, loop.Span)
				s.unbounded(loop.Span, flow, "sets how often this loop runs")
			} else if !call.Deferred && !signs()["waiting"].HasAny(words) && !strings.Contains(loop.Span.Source(), ".get()") {
				s.report(model.Finding{Rule: "dci/unbounded-work", Span: loop.Span, Message: "the handler starts a loop that has no way out", Flow: trace(call)})
			}
		}
	}
	for _, sink := range s.does.Sinks {
		// The size of a page that is asked of a database or a service is a matter of the server's defences.
		if sink.Class != model.ClassSize || fetching[sink.Call] || slices.ContainsFunc(loops, func(loop model.Span) bool { return loop.Contains(sink.Call.Span) }) {
			continue
		}
		if flow := uncapped(sink.Value.Flows); flow != nil {
			s.unbounded(sink.Call.Span, flow, "sets how much is made here")
		}
	}
}

// uncapped returns the flow of a numeric argument that nothing bounds, or nil.
// An argument's own length is bounded by the request.
func uncapped(flows []model.Flow) *model.Flow {
	for i, flow := range flows {
		if isArgument(flow) && flow.Origin.Numeric && flow.Safe&model.ClassSize == 0 && !signs()["duration"].HasAny(schema.Words(flow.Origin.Name)) {
			return &flows[i]
		}
	}
	return nil
}

func (s *subject) unbounded(span model.Span, flow *model.Flow, what string) {
	v := verdict{Finding: model.Finding{
		Rule: "dci/unbounded-work", Span: span,
		Message: fmt.Sprintf("%s %s, and has no upper limit", describe(flow.Origin), what),
		Flow:    []model.Step{{Span: span, Message: "used here"}},
	}}
	s.report(v.carrying(flow).Finding)
}
