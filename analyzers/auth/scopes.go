package auth

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// scopes reports a tool that changes or sends data without the authorisation
// check that its siblings make. With no such siblings nothing can be inferred.
func (s *server) scopes() outcome {
	var o outcome
	var skipping []*unit
	var example *unit
	checking, ordinary := 0, 0
	for _, u := range s.tools {
		at := s.authorisation(u)
		if at.IsZero() {
			if s.changes(u) && len(u.Checks) < model.MaxPlainChecks {
				skipping = append(skipping, u)
			}
			continue
		}
		if !s.refuses(u) || !s.speaksOfRights(u, at) {
			o.seen(at)
			continue
		}
		if checking++; !mentions(at.Source(), "administrator") {
			ordinary++
		}
		if example == nil {
			o.at, example = at, u
		}
	}
	if checking == 0 {
		if s.verifier.IsZero() || !o.at.IsZero() {
			return o
		}
		return needed(s.serverWideScopes())
	}
	if s.checksEachTool() {
		return o
	}
	// One tool for administrators does not make the others theirs too.
	// Nor do a few guarded tools, where several others go without.
	const several = 3
	byDesign := len(skipping) >= several && checking*several < len(s.tools)
	if checking < len(skipping) || byDesign || ordinary == 0 && checking <= len(skipping) {
		return o
	}
	for _, u := range skipping {
		o.missing = true
		s.report(u, model.Finding{
			Rule: "auth/missing-authorization", Span: u.tool.Name.Span, Key: u.tool.Name.Value, Confidence: model.MediumConfidence,
			Message: fmt.Sprintf("%s changes or sends data without the authorisation check that %s makes", u.tool.Name.Value, siblings(example, checking)),
			Flow:    []model.Step{{Span: o.at, Message: example.tool.Name.Value + " checks here"}, {Span: u.Span, Message: "no such check here"}},
		})
	}
	return o
}

// refuses reports whether a tool's authorisation is known to stop a caller, and
// so sets a pattern. A test of scopes may also just choose what to say.
func (s *server) refuses(u *unit) bool {
	tests := slices.DeleteFunc(slices.Clone(u.Checks), func(check *model.Check) bool { return !s.authorising[likenessOf(check)] })
	return len(tests) == 0 || slices.ContainsFunc(tests, func(check *model.Check) bool {
		code := check.Statement.Source()
		if dependsOn(check.Flows, model.FromRequest) && (mentions(code, "refusing") || mentions(code, "denied")) ||
			mentions(code, "denied") && mentions(code, "refusing") {
			return true
		}
		return slices.ContainsFunc(u.Effects, func(effect *model.Effect) bool {
			return slices.ContainsFunc(effect.Call.Conditions, func(c *model.Condition) bool { return c.Span == check.Span && c.Rejects })
		})
	})
}

// speaksOfRights reports whether a tool's authorisation is plain from its words. That a
// test depends on the caller's identity shows little, since that reaches most of a large server.
func (s *server) speaksOfRights(u *unit, at model.Span) bool {
	if at == u.tool.Span || mentions(at.Source(), "authorisation") {
		return true
	}
	return slices.ContainsFunc(u.Checks, func(check *model.Check) bool {
		if !s.authorising[likenessOf(check)] || len(check.Via) > deepestAuthorisation || !dependsOn(check.Flows, model.FromRequest) {
			return false
		}
		return mentions(check.Span.Source(), "authorisation") || asksForRight(check) ||
			mentions(check.Statement.Source(), "denied") && !mentions(check.Span.Source(), "confirming")
	})
}

func siblings(example *unit, count int) string {
	if count == 1 {
		return example.tool.Name.Value
	}
	return fmt.Sprintf("each of %d other tools", count)
}

// declaredGuard matches the option by which fastmcp, in either language, guards one tool.
var declaredGuard = regexp.MustCompile(`\bauth\s*=\s*[^N\s]|\bcanAccess\b`)

// deepestAuthorisation is in calls from the handler. Rights are tested before the work starts.
const deepestAuthorisation = 6

func (s *server) findAuthorising() map[likeness]bool {
	found := map[likeness]bool{}
	// A server that does not know its callers tests only its own configuration.
	knowsCallers := !firstOf(s.verifier, s.firstCall("jwt-decode", "jwt-signature")).IsZero()
	for _, check := range s.checks {
		if len(check.Via) <= deepestAuthorisation && (knowsCallers || dependsOn(check.Flows, model.FromRequest)) && authorises(check) {
			found[likenessOf(check)] = true
		}
	}
	return found
}

// authorisation returns where a tool tests what its caller may do, or nowhere.
func (s *server) authorisation(u *unit) (at model.Span) {
	for _, check := range u.Checks {
		// Where every known caller has the right, the outcome is fixed. That is still a check
		// if the tool asks for it, and none if a shared table has no entry for the tool.
		if s.authorising[likenessOf(check)] && (!check.Decided || s.isOwnCall(u, check)) {
			return firstOf(append(lastOf(check.Via), check.Span)...)
		}
	}
	tried := map[*model.Condition]bool{}
	for _, effect := range u.Effects {
		for _, c := range effect.Call.Conditions {
			if tried[c] || !dependsOn(c.Flows, model.FromRequest) {
				continue
			}
			tried[c] = true
			isClaim := slices.ContainsFunc(c.Flows, isIdentity) && !dependsOn(c.Flows, model.FromArgument, model.FromDatabase, model.FromResponse)
			if isClaim && (readsRequest(c.Flows, "authorisation") || c.Rejects && len(c.Matches) > 0 && !readsRequest(c.Flows, "token")) {
				return c.Span
			}
		}
	}
	registration := u.tool.Span.Source()
	if u.Language == "python" {
		// The span is the function's name, and the decorator stands above it.
		const reach = 400 // bytes
		above := preceding(u.tool.Span, reach)
		if registration = ""; strings.Contains(above, "@") {
			registration = above[strings.LastIndex(above, "\n\n")+1:]
		}
	}
	if s.onNetwork() && declaredGuard.MatchString(registration) {
		return u.tool.Span
	}
	return at
}

func lastOf(spans []model.Span) []model.Span { return slices.Clone(spans[max(len(spans)-1, 0):]) }

func (s *server) isOwnCall(u *unit, check *model.Check) bool {
	return len(check.Via) > 0 && mentions(callee(check), "authorisation") && !slices.ContainsFunc(s.tools, func(other *unit) bool {
		return other != u && slices.ContainsFunc(other.Checks, func(same *model.Check) bool {
			return same.Span == check.Span && slices.Equal(same.Via, check.Via)
		})
	})
}

// authorises reports whether a test refuses a caller for the rights that it lacks.
func authorises(check *model.Check) bool {
	test := check.Span.Source()
	if !check.Leaves {
		return readsRequest(check.Flows, "authorisation") && !isPresenceTest(test) && !mentions(test, "form")
	}
	if mentions(test, "owner-test") && dependsOn(check.Flows, model.FromDatabase) {
		return false
	}
	// A service that refuses the token has been called by then.
	if dependsOn(check.Flows, model.FromResponse) && mentions(test, "upstream-status") && mentions(callee(check), "failure") {
		return false
	}
	if dependsOn(check.Flows, model.FromRequest) {
		return readsRequest(check.Flows, "authorisation") || mentions(test, "authorisation") || asksForRight(check) ||
			!isPresenceTest(test) && slices.ContainsFunc(check.Flows, isIdentity) && !testsOrigin(check) && !dependsOn(check.Flows, model.FromArgument) &&
				!readsRequest(check.Flows, "token") && mentions(check.Statement.Source(), "denied")
	}
	// The identity was lost on the way. An argument called role, or a service's answer, is not it.
	if dependsOn(check.Flows, model.FromResponse, model.FromError, model.FromFile, model.FromProcess) || onlySettings(check.Flows) {
		return false
	}
	if slices.ContainsFunc(check.Flows, func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromArgument && !endsIn(flow.Origin.Name, "token")
	}) {
		return false
	}
	return mentions(test, "authorisation") && !isPresenceTest(test) ||
		mentions(callee(check), "authorisation") && mentions(check.Statement.Source(), "authorisation")
}

// namedRight matches a constant such as "tickets:write".
var namedRight = regexp.MustCompile(`["'][\w-]+[:.][\w:.*-]+["']`)

// asksForRight reports whether a test holds the caller's identity against the name of a right.
func asksForRight(check *model.Check) bool {
	return namedRight.MatchString(check.Span.Source()) && slices.ContainsFunc(check.Flows, isIdentity) && !testsOrigin(check) &&
		!mentions(check.Span.Source(), "issuer-words")
}

// serverWideScopes returns where scopes are demanded of every request, or nowhere.
func (s *server) serverWideScopes() model.Span {
	for _, call := range s.startup.tagged("server", "middleware", "route", "jwt-verifier") {
		if _, given := option(call.Arguments(), "required_scopes", "requiredScopes"); given {
			return call.Span
		}
	}
	for _, check := range s.startup.Checks {
		if dependsOn(check.Flows, model.FromRequest) && authorises(check) {
			return check.Span
		}
	}
	return model.Span{}
}

// checksEachTool reports whether middleware that sees each call of a tool tests the caller's rights.
func (s *server) checksEachTool() bool {
	const reach = 400 // bytes back to where the tool's name is read
	return slices.ContainsFunc(s.startup.Checks, func(check *model.Check) bool {
		return check.Leaves && authorises(check) && mentions(preceding(check.Span, reach)+check.Span.Source(), "called-tool")
	})
}

// changes reports whether a tool changes or sends data. Its name counts too,
// since a change to the server's own memory is no effect.
func (s *server) changes(u *unit) bool {
	name := u.tool.Name.Value
	if mentions(name, "signing-in") {
		return false
	}
	for _, word := range schema.Words(name) {
		if vocabulary()["reading"][word] {
			return false
		}
		if vocabulary()["changing"][word] {
			return true
		}
	}
	return slices.ContainsFunc(u.Effects, func(effect *model.Effect) bool {
		writes := slices.Contains([]model.EffectKind{model.DBWrite, model.FileWrite, model.FileDelete, model.Message}, effect.Kind) ||
			effect.Kind == model.Network && slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, effect.Method)
		return writes && !effect.Call.Wrapper && dependsOn(flowsOf(effect.Call), model.FromArgument) && !isRecord(u, effect)
	})
}
