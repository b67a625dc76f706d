package auth

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// scopes reports a tool that changes or sends data without the authorisation
// check that its siblings make. With no such siblings nothing can be inferred.
func (s *server) scopes() outcome {
	var o outcome
	var skipping []*unit
	var example *unit
	checking, ordinary := 0, 0
	for _, u := range s.tools {
		at, said := s.authorisation(u)
		if at.IsZero() {
			if s.changes(u) && len(u.checks) < model.MaxPlainChecks {
				skipping = append(skipping, u)
			}
			continue
		}
		if !s.refuses(u) || at != u.tool.Span && !said.has("authorisation") && !s.speaksOfRights(u) {
			continue
		}
		if checking++; !said.has("administrator") {
			ordinary++
		}
		if example == nil {
			o.at, example = at, u
		}
	}
	if checking == 0 {
		if s.verifier.IsZero() {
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
// so sets a pattern. A test of scopes may also just choose what to say. Fixture: scopes-advice.ts.
func (s *server) refuses(u *unit) bool {
	tests := slices.DeleteFunc(slices.Clone(u.checks), func(c *check) bool { return !s.authorising[keyOf(c.Check)] })
	return len(tests) == 0 || slices.ContainsFunc(tests, func(c *check) bool {
		if model.DependsOn(c.Flows, model.FromRequest) && (c.refuses() || c.arms.has("denied")) || c.refuses() && c.arms.has("denied") {
			return true
		}
		return slices.ContainsFunc(u.Effects, func(effect *model.Effect) bool {
			return slices.ContainsFunc(effect.Call.Conditions, func(passed *model.Condition) bool { return passed.Span == c.Span && passed.Rejects })
		})
	})
}

// speaksOfRights reports whether a tool's authorisation is plain from its words. That a
// test depends on the caller's identity shows little, since that reaches most of a large server.
func (s *server) speaksOfRights(u *unit) bool {
	return slices.ContainsFunc(u.checks, func(c *check) bool {
		if !s.authorising[keyOf(c.Check)] || len(c.Via) > deepestAuthorisation || !model.DependsOn(c.Flows, model.FromRequest) {
			return false
		}
		return c.test.has("authorisation") || readsRequest(c.Flows, "authorisation") || asksForRight(c) || c.arms.has("denied") && !c.test.has("confirming")
	})
}

func siblings(example *unit, count int) string {
	if count == 1 {
		return example.tool.Name.Value
	}
	return fmt.Sprintf("each of %d other tools", count)
}

// deepestAuthorisation is in calls from the handler. Rights are tested before the work starts.
const deepestAuthorisation = 6

func (s *server) findAuthorising() map[checkKey]bool {
	found := map[checkKey]bool{}
	// A server that does not know its callers tests only its own configuration.
	knowsCallers := !firstOf(s.verifier, s.firstCall("jwt-decode", "jwt-signature")).IsZero()
	for _, c := range s.checks {
		if len(c.Via) <= deepestAuthorisation && (knowsCallers || model.DependsOn(c.Flows, model.FromRequest)) && authorises(c) {
			found[keyOf(c.Check)] = true
		}
	}
	return found
}

// authorisation returns where a tool tests what its caller may do, or nowhere, and the words there.
func (s *server) authorisation(u *unit) (at model.Span, said words) {
	for _, c := range u.checks {
		// Where every known caller has the right, the outcome is fixed. That is still a check
		// if the tool asks for it, and none if another term, such as a table with no entry for the tool, skips it.
		switch {
		case !s.authorising[keyOf(c.Check)] || c.Decided && (c.Test.Contains(isOp(model.OpAnd)) || !s.isOwnCall(u, c)):
		case len(c.Via) > 0:
			return c.Via[len(c.Via)-1], slices.Concat(wordsOf(c.Caller), c.test)
		default:
			return c.Span, c.test
		}
	}
	tried := map[*model.Condition]bool{}
	for _, effect := range u.Effects {
		for _, c := range effect.Call.Conditions {
			if tried[c] || !model.DependsOn(c.Flows, model.FromRequest) {
				continue
			}
			tried[c] = true
			isClaim := slices.ContainsFunc(c.Flows, isIdentity) && !model.DependsOn(c.Flows, model.FromArgument, model.FromDatabase, model.FromResponse)
			if isClaim && (readsRequest(c.Flows, "authorisation") || c.Rejects && len(c.Matches) > 0 && !readsRequest(c.Flows, "token")) {
				return c.Span, wordsOf(c.Test)
			}
		}
	}
	if s.onNetwork() && declaresGuard(u) {
		return u.tool.Span, nil
	}
	return at, nil
}

// declaresGuard reports whether a tool is registered with the option by which its framework guards it.
func declaresGuard(u *unit) (found bool) {
	u.tool.Registration.Walk(func(e *model.Expr) bool {
		found = found || isEntry(u.convention("tool-guard")...)(e)
		return e.Is(model.OpCall) || e.Is(model.OpOther)
	})
	return found
}

// isOwnCall reports whether no other tool reaches a check by the same calls.
func (s *server) isOwnCall(u *unit, c *check) bool {
	return len(c.Via) > 0 && !slices.ContainsFunc(s.tools, func(other *unit) bool {
		return other != u && slices.ContainsFunc(other.checks, func(same *check) bool { return same.Span == c.Span && slices.Equal(same.Via, c.Via) })
	})
}

// authorises reports whether a test refuses a caller for the rights that it lacks.
func authorises(c *check) bool {
	switch {
	case !c.Leaves:
		return readsRequest(c.Flows, "authorisation") && !testsOnlyForm(c.Test)
	case c.test.has("owner-test") && model.DependsOn(c.Flows, model.FromDatabase):
		return false
	case c.test.has("upstream-status") && model.DependsOn(c.Flows, model.FromResponse):
		return false // a service that refuses the token has been called by then. Fixture: scopes-upstream.ts.
	case model.DependsOn(c.Flows, model.FromRequest):
		return readsRequest(c.Flows, "authorisation") || c.test.has("authorisation") || asksForRight(c) ||
			c.arms.has("denied") && !isPresenceTest(c.Test) && slices.ContainsFunc(c.Flows, isIdentity) && !testsOrigin(c) &&
				!model.DependsOn(c.Flows, model.FromArgument) && !readsRequest(c.Flows, "token")
	}
	// The identity was lost on the way. An argument called role, or a service's answer, is not it.
	isOtherInput := model.DependsOn(c.Flows, model.FromResponse, model.FromError, model.FromFile, model.FromProcess) || onlySettings(c.Flows) ||
		slices.ContainsFunc(c.Flows, func(flow model.Flow) bool {
			return flow.Origin.Kind == model.FromArgument && !endsIn(flow.Origin.Name, "token")
		})
	return !isOtherInput && (c.test.has("authorisation") || c.arms.has("authorisation") && c.arms.has("denied")) && !isPresenceTest(c.Test)
}

// namedRight matches a constant such as "tickets:write".
var namedRight = regexp.MustCompile(`^[\w-]+[:.][\w:.*-]+$`)

// asksForRight reports whether a test holds the caller's identity against the name of a right.
func asksForRight(c *check) bool {
	return slices.ContainsFunc(c.Flows, isIdentity) && !testsOrigin(c) && !c.test.has("issuer-words") &&
		c.Test.Contains(func(e *model.Expr) bool {
			return e.Value().Is(model.OpString) && namedRight.MatchString(e.Value().Name)
		})
}

// serverWideScopes returns where scopes are demanded of every request, or nowhere.
func (s *server) serverWideScopes() model.Span {
	for _, call := range s.startup.tagged("server", "middleware", "route", "jwt-verifier") {
		if _, given := option(call.Arguments(), "required_scopes", "requiredScopes"); given {
			return call.Span
		}
	}
	for _, c := range s.startup.checks {
		if model.DependsOn(c.Flows, model.FromRequest) && authorises(c) && c.Leaves && (c.refuses() || c.arms.has("denied")) {
			return c.Span
		}
	}
	return model.Span{}
}

// checksEachTool reports whether middleware that sees each call of a tool tests the caller's rights.
func (s *server) checksEachTool() bool {
	return slices.ContainsFunc(s.startup.checks, func(c *check) bool {
		return c.Leaves && authorises(c) && (slices.ContainsFunc(c.Flows, func(flow model.Flow) bool { return mentions(flow.Origin.Name, "called-tool") }) ||
			c.Test.Has(func(e *model.Expr) bool {
				return e.Is(model.OpField) && mentions(e.Operands[0].Value().Name+"."+e.Name, "called-tool")
			}))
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
		return writes && !effect.Call.Wrapper && model.DependsOn(flowsOf(effect.Call), model.FromArgument) && !isRecord(u, effect)
	})
}
