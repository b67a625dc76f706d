package auth

import (
	"regexp"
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

func (s *server) auditLog() outcome {
	if !s.onNetwork() {
		return outcome{}
	}
	return s.expect(firstOf(s.toolRecords(), s.requestRecords(), s.mounted("access-log")), "auth/no-audit-log", "a record of who calls which tool")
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

var comparison = regexp.MustCompile(`[\w.()\[\]]+ ?[<>]=? ?[\w.()]+`)

// limitsRate reports whether a test refuses a caller who calls too often: by
// what the refusal says, or by a count that is compared just after a look at the clock.
func limitsRate(check *model.Check) bool {
	const window = 500 // bytes of code from the clock to the comparison
	test, statement := check.Span.Source(), check.Statement.Source()
	if dependsOn(check.Flows, model.FromResponse, model.FromError, model.FromFile) || strings.Contains(test, "429") ||
		mentions(test, "upstream-status") {
		return false
	}
	// A count that starts at nought decides the first test. A constant decides it for good.
	live := !check.Decided || strings.ContainsAny(test, "<>(") && !strings.Contains(test, " and ") && !strings.Contains(test, "&&")
	if !live || onlySettings(check.Flows) {
		return false
	}
	asksLimiter := (mentions(test, "limiter") || mentions(test, "limiter-object") && takesVerdict.MatchString(test)) && strings.Contains(test, "(")
	if asksLimiter || mentions(statement, "limiter") && (check.Leaves && mentions(statement, "refusing") || mentions(test, "counting")) {
		return true
	}
	if !check.Leaves || check.Clock.IsZero() ||
		dependsOn(check.Flows, model.FromArgument, model.FromRequest) && !dependsOn(check.Flows, model.FromClock, model.FromState) {
		return false
	}
	after := following(check.Clock, window)
	for _, at := range comparison.FindAllStringIndex(after, -1) {
		compared := model.Span{File: check.Clock.File, Start: check.Clock.End + at[0], End: check.Clock.End + at[1]}
		if !mentions(compared.Source(), "counting") || mentions(compared.Source(), "cache") {
			continue
		}
		// The count is this test's own, or that of a function whose verdict it takes.
		if check.Span.Contains(compared) && mentions(statement, "refusing") ||
			!strings.ContainsAny(test, "<>") && !check.Statement.Contains(compared) && takesVerdict.MatchString(test) {
			return true
		}
	}
	return false
}

var takesVerdict = regexp.MustCompile(`(?:!|\bnot )`)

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
		if identifies && isRoutine(call) {
			return call.Span
		}
	}
	for _, effect := range u.Effects {
		if isRecord(u, effect) && isRoutine(effect.Call) {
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
	if effect.Kind == model.FileWrite && !dependsOn(effect.Target.Flows, model.FromArgument) && slices.ContainsFunc(effect.Payload.Flows, isIdentity) {
		return true
	}
	return mentions(effect.Target.Text.Value, "access-log") || mentions(effect.Call.Name, "access-log") || namesTool(u, effect.Payload) ||
		slices.ContainsFunc(effect.Call.Via, func(span model.Span) bool {
			name, _, _ := strings.Cut(span.Source(), "(")
			return mentions(name, "access-log")
		})
}

func namesTool(u *unit, data model.Data) (named bool) {
	walk("", data, func(_ string, part model.Data) {
		named = named || u.tool != nil && strings.Contains(part.Text.Value, u.tool.Name.Value)
	})
	return named
}

// isRoutine reports whether a record is made of ordinary calls, and not only of failures or for debugging.
func isRoutine(call *model.Call) bool {
	level := call.Name[strings.LastIndexByte(call.Name, '.')+1:]
	return !call.Recovering && !vocabulary()["verbose"][level] && !slices.ContainsFunc(call.Conditions, func(c *model.Condition) bool {
		return c.Holds && !c.Rejects && c.Span.File == call.Span.File && endsPath(c, call)
	})
}

// endsPath reports whether a call stands in a short arm that refuses the request.
func endsPath(c *model.Condition, call *model.Call) bool {
	const shortArm = 200 // bytes
	after := following(call.Span, shortArm/2)
	return call.Span.Start > c.Span.End && call.Span.Start-c.Span.End < shortArm &&
		(refusal.MatchString(after) || mentions(after, "unauthorised") || mentions(after, "limiter"))
}

// requestRecords returns where middleware records each request, or nowhere.
func (s *server) requestRecords() (at model.Span) {
	for _, call := range s.startup.tagged("log") {
		if call.Deferred && isRoutine(call) && slices.ContainsFunc(flowsOf(call), isWorthRecording) {
			return call.Span
		}
	}
	for _, effect := range s.startup.Effects {
		if effect.Call.Deferred && isRecord(s.startup, effect) && dependsOn(effect.Payload.Flows, model.FromRequest) {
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
