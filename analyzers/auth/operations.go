package auth

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func (s *server) rateLimit() outcome {
	if !s.onNetwork() {
		return outcome{}
	}
	return s.expect(firstOf(s.mounted("limiter"), s.mounted("limiter-object"), s.firstCall("rate-limit"), s.firstCheck(limitsRate)), "auth/no-rate-limit", "a rate limit")
}

func (s *server) auditLog() {
	if s.onNetwork() {
		s.expect(firstOf(s.toolRecords(), s.requestRecords(), s.mounted("access-log")), "auth/no-audit-log", "a record of who calls which tool")
	}
}

// expect reports a defence of a network server that was seen nowhere.
func (s *server) expect(at model.Span, rule, what string) outcome {
	if at.IsZero() {
		s.report(s.startup, model.Finding{
			Rule: rule, Span: s.transport.Span, Confidence: model.MediumConfidence,
			Message: "the server listens on the network, and " + what + " was not seen",
		})
	}
	return needed(at)
}

// limitsRate reports whether a test refuses a caller who calls too often: by what the refusal
// says, by a library's limiter, or by a count that is compared just after a look at the clock.
func limitsRate(c *check) bool {
	if model.DependsOn(c.Flows, model.FromResponse, model.FromError, model.FromFile) || c.test.has("upstream-status") || onlySettings(c.Flows) {
		return false
	}
	// A count that starts at nought decides the first test. A constant beside it decides the test for good.
	if c.Decided && (c.Test.Contains(isOp(model.OpAnd)) || isPresenceTest(c.Test)) {
		return false
	}
	// A time that is compared with an argument bounds what is asked for, and not how often.
	isTimed := c.Leaves && !c.Clock.IsZero() && (model.DependsOn(c.Flows, model.FromState) ||
		!model.DependsOn(c.Flows, model.FromArgument) && (model.DependsOn(c.Flows, model.FromClock) || !model.DependsOn(c.Flows, model.FromRequest)))
	for term, holds := range c.Test.Terms(true) {
		// A verdict that is negated is a function's answer to whether the caller may go on.
		isVerdict := !holds && !c.Test.Contains(func(e *model.Expr) bool { return e == term })
		switch {
		case term.Is(model.OpCall) && (mentions(term.Name, "limiter") || mentions(term.Name, "limiter-object") && !holds),
			term.Is(model.OpLess) && (c.arms.has("limiter") || isTimed && comparesCount(term, c.Flows) && (isVerdict || c.refuses())):
			return true
		}
	}
	return c.arms.has("limiter") && c.Leaves && c.refuses()
}

// comparesCount tells a count of recent calls from a time, and from the counter of a loop: it is
// kept in the server's state, or is made from the times of the calls.
func comparesCount(less *model.Expr, flows []model.Flow) bool {
	isClock := func(e *model.Expr) bool { return e.Is(model.OpCall) && mentions(e.Name, "clock") }
	isTime := func(side *model.Expr) bool { return side.Value().Name == "-" || isClock(side.Value()) }
	takesTime := func(e *model.Expr) bool {
		return isClock(e) || e.Is(model.OpVariable) && slices.ContainsFunc(e.Operands, func(put *model.Expr) bool { return put.Has(isClock) })
	}
	isKept := model.DependsOn(flows, model.FromState) || slices.ContainsFunc(less.Operands, isOp(model.OpField)) && slices.ContainsFunc(less.Operands, isOp(model.OpNumber))
	return !slices.ContainsFunc(less.Operands, isTime) && (isKept || less.Has(takesTime))
}

// toolRecords returns where a tool's call is recorded, if at least half of the tools do so.
func (s *server) toolRecords() (at model.Span) {
	recording := 0
	for _, u := range s.tools {
		if record := recordOf(u); !record.IsZero() {
			at = firstOf(at, record)
			recording++
		}
	}
	if 2*recording < len(s.tools) {
		return model.Span{}
	}
	return at
}

// recordOf returns where a tool writes down its own name or its caller, or nowhere.
func recordOf(u *unit) (at model.Span) {
	for _, call := range u.tagged("log") {
		identifies := slices.ContainsFunc(flowsOf(call), isWorthRecording) || namesTool(u, call.Arguments()) ||
			mentions(first(call.Receiver.Items).Text.Value, "access-log")
		if identifies && u.isRoutine(call) {
			return call.Span
		}
	}
	for _, effect := range u.Effects {
		if isRecord(u, effect) && u.isRoutine(effect.Call) {
			return effect.Call.Span
		}
	}
	return at
}

// isRecord reports whether an effect writes to an audit table or file.
func isRecord(u *unit, effect *model.Effect) bool {
	if effect.Kind != model.DBWrite && effect.Kind != model.FileWrite || effect.Call.Tag == "mkdir" {
		return false
	}
	if effect.Kind == model.FileWrite && !model.DependsOn(effect.Target.Flows, model.FromArgument) && slices.ContainsFunc(effect.Payload.Flows, isIdentity) {
		return true
	}
	return mentions(effect.Target.Text.Value, "access-log") || mentions(effect.Call.Name, "access-log") || namesTool(u, effect.Payload)
}

func namesTool(u *unit, data model.Data) (named bool) {
	walk(data, func(_ string, part model.Data) {
		named = named || u.tool != nil && strings.Contains(part.Text.Value, u.tool.Name.Value)
	})
	return named
}

// isRoutine reports whether a record is made of ordinary calls, and not only of failures or for debugging.
func (u *unit) isRoutine(call *model.Call) bool {
	return !call.Recovering && !vocabulary()["verbose"][model.LastSegment(call.Name)] && !slices.ContainsFunc(u.checks, func(c *check) bool {
		return slices.Contains(c.Arms, call.Expr) && (c.throws() || c.arms.has("bad-request") || c.arms.has("unauthorised") || c.arms.has("limiter"))
	})
}

// requestRecords returns where middleware records each request, or nowhere.
func (s *server) requestRecords() (at model.Span) {
	for _, call := range s.startup.tagged("log") {
		if call.Deferred && s.startup.isRoutine(call) && slices.ContainsFunc(flowsOf(call), isWorthRecording) {
			return call.Span
		}
	}
	for _, effect := range s.startup.Effects {
		if effect.Call.Deferred && isRecord(s.startup, effect) && model.DependsOn(effect.Payload.Flows, model.FromRequest) {
			return effect.Call.Span
		}
	}
	return at
}

// isWorthRecording leaves out headers and the session's id, which servers log as they connect.
func isWorthRecording(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromRequest && !flow.Indirect && !strings.Contains(flow.Origin.Name, "header") &&
		!strings.Contains(flow.Origin.Name, "query")
}
