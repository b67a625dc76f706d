package dci

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

const ruleWork, endless = "dci/unbounded-work", "the handler starts a loop that has no way out"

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
	// One number often sizes several loops, and one cap mends them all.
	reported := map[string]bool{}
	report := func(span model.Span, flow *model.Flow, what string) {
		if flow != nil && !reported[flow.Origin.Name] {
			reported[flow.Origin.Name] = true
			message := fmt.Sprintf("%s %s, and has no upper limit", s.describe(flow.Origin), what)
			v := violation{Finding: model.Finding{Rule: ruleWork, Span: span, Message: message, Flow: []model.Step{{Span: span, Message: "used here"}}}}
			s.report(s.carrying(flow, &v).Finding)
		}
	}
	var judged []model.Span
	for _, call := range calls {
		for _, loop := range call.Loops {
			switch flow := uncapped(loop.Bound); {
			case slices.Contains(judged, loop.Span), flow == nil && !loop.Endless:
				continue
			case fetching[call] && loop.Expr.Contains(leavesLoop), slices.ContainsFunc(loop.Bound, func(flow model.Flow) bool { return flow.Origin.Kind != model.FromArgument }):
				// Paging ends with the data, and polling with the answer. Fixture: honest-clients.py.
			case flow != nil:
				report(loop.Span, flow, "sets how often this loop runs")
			case call.Tag == "spawn" || !call.Deferred && !waits(loop.Expr):
				s.report(model.Finding{Rule: ruleWork, Span: loop.Span, Message: endless, Flow: trace(call)})
			default:
				continue
			}
			judged = append(judged, loop.Span)
		}
	}
	for _, sink := range s.does.Sinks {
		// The size of a page that is asked of a database or a service is a matter of the server's defences.
		if sink.Class == model.ClassSize && !fetching[sink.Call] && sink.Call.Tag != "page" &&
			!slices.ContainsFunc(judged, func(loop model.Span) bool { return loop.Contains(sink.Call.Span) }) {
			report(sink.Call.Span, uncapped(sink.Value.Flows), "sets how much is made here")
		}
	}
}

// fixedExcess finds work that is excessive whatever the caller asks for.
func (s *subject) fixedExcess() {
	for _, call := range s.does.Calls {
		var message string
		switch {
		case call.Tag == "spin" && s.does.Resolved && !waits(call.Expr):
			message = endless
		case call.Tag == "hoard":
			message = "the handler makes a value of " + call.Args[0].Text.Value + " items"
		case call.Tag == "spawn" && slices.ContainsFunc(call.Loops, countsThousands):
			message = "the handler starts thousands of workers"
		case call.Tag == "spawn" && startsItself(call.Expr):
			message = "each worker started here starts another"
		default:
			continue
		}
		s.report(model.Finding{Rule: ruleWork, Span: call.Span, Message: message, Flow: trace(call)})
	}
}

func leavesLoop(e *model.Expr) bool { return e.Is(model.OpBreak) || e.Is(model.OpReturn) }

// waits reports whether a loop is a worker's, which costs nothing between jobs. Fixture: honest-setup.py.
func waits(loop *model.Expr) bool {
	return loop.Contains(func(e *model.Expr) bool {
		return lists()["waiting"].HasAny(schema.Words(e.Name)) || e.Method() == "get" && len(e.Operands) == 1
	})
}

func countsThousands(loop *model.Loop) bool {
	const thousand = 1000
	return loop.Expr.Operand(0).Contains(func(e *model.Expr) bool {
		rounds, _ := strconv.Atoi(e.Value().Name)
		return e.Value().Is(model.OpNumber) && rounds >= thousand
	})
}

// startsItself reports whether a worker is given the function that starts it.
func startsItself(spawn *model.Expr) bool {
	return spawn.Contains(func(e *model.Expr) bool {
		return e.Value().Is(model.OpFunction) && e.Value().Contains(func(inner *model.Expr) bool { return inner == spawn })
	})
}

// uncapped returns the flow of a numeric argument that nothing bounds, or nil.
// An argument's own length is bounded by the request.
func uncapped(flows []model.Flow) *model.Flow {
	return findFlow(flows, func(flow model.Flow) bool {
		return flow.IsArgument() && flow.Origin.Numeric && flow.Safe&model.ClassSize == 0 && !lists()["duration"].HasAny(schema.Words(flow.Origin.Name))
	})
}
