package auth

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// findVerifier returns where a network server makes its callers prove who they are.
func (s *server) findVerifier() (at model.Span) {
	if !s.onNetwork() {
		return at
	}
	return firstOf(s.libraryVerifier(), s.firstCheck(authenticates), s.firstCall("jwt-decode", "jwt-signature"), s.verifiedBy())
}

// libraryVerifier returns where the SDK is given a verifier, or a library's middleware is mounted.
func (s *server) libraryVerifier() model.Span {
	for _, call := range s.startup.tagged("server", "serve") {
		// A verifier that has only methods looks like null as a value, so the code decides.
		given := slices.Concat(call.Keywords, first(call.Args).Fields, first(call.Args[min(1, len(call.Args)):]).Fields)
		if slices.ContainsFunc(given, func(field model.Field) bool {
			isNone := call.Expr.Contains(func(e *model.Expr) bool { return e.Is(model.OpEntry) && e.Name == field.Name && !isEntry(e.Name)(e) })
			return vocabulary()["auth-options"][field.Name] && !isNone
		}) {
			return call.Span
		}
	}
	return s.mounted("authentication")
}

// verifiedBy finds a verifier that is an option in the form of a function, by the token that it is handed.
func (s *server) verifiedBy() model.Span {
	return s.firstCheck(func(c *check) bool {
		return c.Leaves && slices.ContainsFunc(c.Flows, func(flow model.Flow) bool {
			return flow.Origin.Kind == model.FromRequest && strings.HasPrefix(flow.Origin.Name, "authenticate")
		})
	})
}

// authenticates reports whether a test turns away callers by their credential.
func authenticates(c *check) bool {
	if c.Decided || model.DependsOn(c.Flows, model.FromResponse, model.FromError) && !readsRequest(c.Flows, "token") {
		return false
	}
	// Where the server's own credential stands in for a missing one, asking that there be one turns nobody away. Fixture: listener-fallback.ts.
	if readsSetting(c.Flows, "token") && isPresenceTest(c.Test) && asksOnlyForCredential(c) {
		return false
	}
	return readsRequest(c.Flows, "token") && c.Leaves || model.DependsOn(c.Flows, model.FromRequest) && c.arms.has("unauthorised")
}

// waivesVerifier reports whether a test ahead of the verifier, in the same call, lets the
// request through where the operator has set no token. Fixture: listener-unset-token.py.
func (s *server) waivesVerifier(c *check) bool {
	if !c.Leaves || c.refuses() || c.arms.has("unauthorised") || !onlySettings(c.Flows) || !readsSetting(c.Flows, "token") || !isPresenceTest(c.Test) {
		return false
	}
	passesOn := slices.ContainsFunc(c.Arms, func(arm *model.Expr) bool {
		return arm.Is(model.OpReturn) && !arm.Contains(isOp(model.OpNumber)) && arm.Contains(isOp(model.OpCall))
	})
	return passesOn && slices.ContainsFunc(s.checks, func(later *check) bool {
		return later.Span == s.verifier && later.Span.File == c.Span.File && c.Span.End <= later.Span.Start && slices.Equal(later.Via, c.Via)
	})
}

func refusesWrongCredential(c *check) bool {
	return authenticates(c) && (c.throws() || c.arms.has("unauthorised") || c.arms.has("denied")) && !asksOnlyForCredential(c)
}

// asksOnlyForCredential reports whether a test asks no more than that the request has a credential of the right form.
func asksOnlyForCredential(c *check) bool {
	for term := range c.Test.Terms(true) {
		if isLengthTest(term) {
			continue
		}
		isLookup := term.Is(model.OpCall) && !vocabulary()["accessor"][term.Method()] || term.Name == model.AnyKey && model.DependsOn(c.Flows, model.FromDatabase, model.FromState)
		if !vocabulary()["form-test"][term.Method()] && (isLookup || !asksIfPresent(c.Test, term)) {
			return false
		}
	}
	return !model.DependsOn(c.Flows, model.FromDatabase, model.FromResponse)
}

// isLengthTest reports whether a term compares the length of a value with a number.
func isLengthTest(term *model.Expr) bool {
	isLength := func(side *model.Expr) bool { return vocabulary()["length"][model.LastSegment(side.Value().Name)] }
	return (term.Is(model.OpEqual) || term.Is(model.OpLess)) &&
		slices.ContainsFunc(term.Operands, isLength) && slices.ContainsFunc(term.Operands, isOp(model.OpNumber))
}

func (s *server) authentication() outcome {
	if !s.onNetwork() {
		return outcome{}
	}
	i := slices.IndexFunc(s.binds, func(b bind) bool { return vocabulary()["everywhere"][b.host] })
	if waiver := s.firstCheck(s.waivesVerifier); i >= 0 && (s.verifier.IsZero() || !waiver.IsZero()) {
		where := "listens on all interfaces"
		if s.binds[i].implied {
			where = "is given no host, so it listens on all interfaces"
		}
		finding := model.Finding{
			Rule: "auth/open-listener", Span: s.binds[i].call.Span, Confidence: model.MediumConfidence,
			Message: "the server " + where + ", and authentication was not seen",
		}
		if !waiver.IsZero() {
			finding.Message = "the server " + where + ", and asks for a token only if the operator has set one"
			finding.Flow = []model.Step{{Span: waiver, Message: "without one, every request is passed on"}}
		}
		s.report(s.startup, finding)
	}
	// Any test of a credential withholds the finding. The table vouches only for one that is seen to refuse a wrong one.
	return needed(firstOf(s.libraryVerifier(), s.firstCheck(refusesWrongCredential), s.firstCall("jwt-decode", "jwt-signature"), s.verifiedBy()))
}

func (s *server) originCheck() outcome {
	if !s.onNetwork() {
		return outcome{}
	}
	at, reason := s.sdkOriginCheck()
	if at = firstOf(at, s.mounted("host-middleware"), s.firstCheck(testsOrigin)); !at.IsZero() {
		return needed(at)
	}
	finding := model.Finding{
		Rule: "auth/no-origin-check", Span: s.transport.Span, Confidence: model.MediumConfidence,
		Message: "a check of the Origin or Host header was not seen" + reason,
	}
	// A page that rebinds its name has no credential, and gains nothing on a hosted function.
	if s.verifier.IsZero() && len(s.binds) > 0 {
		finding.Rule, finding.Message = "auth/dns-rebinding", "neither authentication nor a check of the Origin or Host header was seen"+reason
	}
	s.report(s.startup, finding)
	return needed(at)
}

// testsOrigin reports whether a test refuses a request by where it comes from.
// One that only decides which CORS headers to send refuses nothing.
func testsOrigin(c *check) bool {
	if c.Decided || !model.DependsOn(c.Flows, model.FromRequest) {
		return false
	}
	// Where the header's name is lost on the way, the test still names it. A URL has an origin too, as a field.
	namesOrigin := shows(c.Test, func(e *model.Expr) bool { return e.Is(model.OpString) && strings.EqualFold(e.Name, "origin") })
	byName := namesOrigin && slices.ContainsFunc(c.Flows, func(flow model.Flow) bool { return flow.Origin.Kind == model.FromRequest && !isIdentity(flow) })
	return (byName || slices.ContainsFunc(c.Flows, isOriginHeader)) && (c.throws() || c.arms.has("bad-request"))
}

var originHeader = regexp.MustCompile(`(?i)(?:headers?|\.get|\*)\.(?:origin|host)\b|^request(?:\.url)?\.hostname$`)

func isOriginHeader(flow model.Flow) bool {
	if flow.Origin.Kind != model.FromRequest {
		return false
	}
	name := strings.ToLower(flow.Origin.Name)
	return (strings.Contains(name, ".origin") || strings.Contains(name, ".host")) && originHeader.MatchString(name)
}
