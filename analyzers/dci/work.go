package dci

import (
	"fmt"
	"slices"
	"strconv"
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
	s.fixedExcess()
	var loops []model.Span
	for _, call := range calls {
		if call.Tag == "spawn" && slices.ContainsFunc(call.Via, func(outer model.Span) bool { return outer.Source() == call.Span.Source() }) {
			s.report(model.Finding{Rule: "dci/unbounded-work", Span: call.Span, Message: "each worker started here starts another", Flow: trace(call)})
		}
		for _, loop := range call.Loops {
			if !slices.Contains(loops, loop.Span) && s.judgeLoop(loop, call, fetching[call]) {
				loops = append(loops, loop.Span)
			}
		}
	}
	for _, sink := range s.does.Sinks {
		// The size of a page that is asked of a database or a service is a matter of the server's defences.
		if sink.Class != model.ClassSize || fetching[sink.Call] || sink.Call.Tag == "page" || slices.ContainsFunc(loops, func(loop model.Span) bool { return loop.Contains(sink.Call.Span) }) {
			continue
		}
		if flow := uncapped(sink.Value.Flows); flow != nil {
			s.unbounded(sink.Call.Span, flow, "sets how much is made here")
		}
	}
}

// fixedExcess finds work that is excessive whatever the caller asks for.
func (s *subject) fixedExcess() {
	for _, call := range s.does.Calls {
		var message string
		switch {
		case call.Tag == "spin" && s.does.Resolved && !waits(call.Span):
			message = "the handler starts a loop that has no way out"
		case call.Tag == "hoard":
			message = "the handler makes a value of " + call.Args[0].Text.Value + " items"
		case call.Tag == "spawn" && slices.ContainsFunc(call.Loops, countsThousands):
			message = "the handler starts thousands of workers"
		default:
			continue
		}
		s.report(model.Finding{Rule: "dci/unbounded-work", Span: call.Span, Message: message, Flow: trace(call)})
	}
}

// waits reports whether a loop is a worker's, which costs nothing between jobs.
func waits(loop model.Span) bool {
	source := loop.Source()
	return signs()["waiting"].HasAny(schema.Words(source)) || strings.Contains(source, ".get()")
}

func countsThousands(loop *model.Loop) bool {
	const thousand = 1000
	head, _, _ := strings.Cut(brief(loop.Span.Source()), ")")
	rounds, err := strconv.Atoi(strings.ReplaceAll(head[strings.LastIndexAny(head, "( ")+1:], "_", ""))
	return err == nil && rounds >= thousand
}

// judgeLoop judges a loop by a call in it, and reports whether that settles it.
func (s *subject) judgeLoop(loop *model.Loop, call *model.Call, fetches bool) bool {
	flow := uncapped(loop.Bound)
	if flow == nil && !loop.Endless {
		return false
	}
	switch {
	case fetches && signs()["leaving"].HasAny(schema.Words(loop.Span.Source())), slices.ContainsFunc(loop.Bound, func(flow model.Flow) bool { return flow.Origin.Kind != model.FromArgument }):
		// Paging ends with the data, and polling with the answer.
	case flow != nil:
		s.unbounded(loop.Span, flow, "sets how often this loop runs")
	case call.Tag == "spawn" || !call.Deferred && !waits(loop.Span):
		s.report(model.Finding{Rule: "dci/unbounded-work", Span: loop.Span, Message: "the handler starts a loop that has no way out", Flow: trace(call)})
	default:
		return false
	}
	return true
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
	// One number often sizes several loops, and one cap mends them all.
	if s.uncapped[flow.Origin.Name] {
		return
	}
	s.uncapped[flow.Origin.Name] = true
	v := verdict{Finding: model.Finding{
		Rule: "dci/unbounded-work", Span: span,
		Message: fmt.Sprintf("%s %s, and has no upper limit", describe(flow.Origin), what),
		Flow:    []model.Step{{Span: span, Message: "used here"}},
	}}
	s.report(v.carrying(flow).Finding)
}
