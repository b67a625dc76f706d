package auth

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// claimNames are the claims that must be checked. Each has sections in options.txt.
var claimNames = []string{"expiry", "audience", "issuer"}

// A reading is a call that reads or verifies a token.
type reading struct {
	*model.Call
	in *unit
}

// tokens judges how the callers' JSON web tokens are verified.
func (s *server) tokens() (signature, claims outcome) {
	var verified, unverified []reading
	for _, u := range s.units {
		for _, call := range u.tagged("jwt-decode", "jwt-signature", "jwt-verifier", "jwt-peek") {
			switch r := (reading{call, u}); {
			case !s.isCallers(r):
			case skipsSignature(call):
				unverified = append(unverified, r)
			default:
				verified = append(verified, r)
			}
		}
	}
	for _, r := range unverified {
		if s.trusts(r, verified) {
			s.unverified(&signature, r, "the caller's token is decoded without checking its signature, and then trusted")
		}
	}
	for _, r := range verified {
		if allowsNone(r.Call) {
			s.unverified(&signature, r, `the algorithm "none" is allowed, which stands for a token with no signature`)
		}
		signature.seen(r.Span)
		s.signingKey(r)
		if lacking := s.uncheckedClaims(r); len(lacking) == 0 {
			claims.seen(r.Span)
		} else if !s.hasOwnPurpose(r, verified) {
			claims.missing = claims.missing || !isOptIn(r.Call)
			s.reportUnlessOptIn(r.in, r.Call, model.Finding{
				Rule: "auth/unchecked-claim", Span: r.Span, Message: "the token is accepted with no check of its " + strings.Join(lacking, " or "),
			})
		}
	}
	if len(verified)+len(unverified) == 0 {
		return s.homeMadeTokens()
	}
	// The claims of a token that anyone can write are moot.
	claims.missing = claims.missing || signature.missing && len(verified) == 0
	return signature, claims
}

func (s *server) unverified(signature *outcome, r reading, message string) {
	finding := model.Finding{Rule: "auth/unverified-token", Span: r.Span, Message: message, Flow: trace(r.Call, "the token is read here")}
	if isOptIn(r.Call) {
		finding.Rule, finding.Message = "auth/optional-verification", "behind a switch, "+message
	} else {
		signature.missing = true
	}
	s.report(r.in, finding)
}

// isCallers tells a caller's token from one that the server holds for itself, or was sent by a service.
func (s *server) isCallers(r reading) bool {
	if r.Tag == "jwt-verifier" {
		return true
	}
	token, given := option(model.Data{Fields: r.Keywords}, "jwt", "token", "s", "value")
	if !given {
		token = first(r.Args)
	}
	switch {
	case model.Holds(token.Flows, model.FromResponse, model.FromFile, model.FromDatabase, model.FromSecretStore, model.FromProcess):
		return false
	case model.Holds(token.Flows, model.FromRequest):
		return true
	case model.Holds(token.Flows, model.FromArgument):
		// A tool that only shows what a token says trusts nothing.
		return !skipsSignature(r.Call) || actsOn(r)
	}
	return s.onNetwork() && len(token.Flows) == 0 && (!skipsSignature(r.Call) || r.Deferred && actsOn(r))
}

// actsOn reports whether what was read from a token decides access, or goes into a query or a request.
func actsOn(r reading) bool {
	fromToken := func(flow model.Flow) bool { return flow.Origin.Kind == model.FromRequest && flow.Origin.Span == r.Span }
	return slices.ContainsFunc(r.in.checks, func(c *check) bool { return slices.ContainsFunc(c.Flows, fromToken) && authorises(c) }) ||
		slices.ContainsFunc(r.in.Effects, func(effect *model.Effect) bool { return slices.ContainsFunc(flowsOf(effect.Call), fromToken) })
}

func skipsSignature(call *model.Call) bool {
	given := call.Arguments()
	_, listsAlgorithms := option(given, "algorithms")
	legacy, _ := given.Field("verify") // PyJWT 2 ignores it, and wants algorithms
	return call.Tag == "jwt-peek" || switchedOff(given, "signature-needs") || is(legacy, "false") && !listsAlgorithms ||
		strings.HasPrefix(call.Name, "jwt-simple") && len(call.Args) > 2 && is(call.Args[2], "true")
}

func switchedOff(options model.Data, section string) bool {
	value, _ := option(options, optionRows()[section]...)
	return is(value, "false")
}

// trusts reports whether nothing else vouches for a token that was read without
// verification. A look at the issuer before choosing a key is common and sound. Fixture: tokens-peek.py.
func (s *server) trusts(peek reading, verified []reading) bool {
	if slices.ContainsFunc(verified, func(r reading) bool { return !replaces(peek, r) }) {
		return false
	}
	if len(verified) > 0 {
		return true
	}
	// A tool runs only after the SDK's verifier or a library's middleware has seen the token.
	if peek.in != s.startup && !s.libraryVerifier().IsZero() && !model.Holds(first(peek.Args).Flows, model.FromArgument) {
		return false
	}
	for _, u := range s.units {
		asksIssuer := slices.ContainsFunc(u.Effects, func(effect *model.Effect) bool {
			return effect.Kind == model.Network && slices.ContainsFunc(flowsOf(effect.Call), isCallersToken)
		})
		if asksIssuer || len(u.tagged("signature")) > 0 && u == peek.in && !strings.Contains(peek.Name, "Unsecured") && signsNear(u, peek) {
			return false
		}
	}
	// A tool may read the token that a library has verified on the way in.
	return peek.in == s.startup || !slices.ContainsFunc(first(peek.Args).Flows, func(flow model.Flow) bool { return isVerifiedIdentity(flow.Origin) })
}

func signsNear(u *unit, peek reading) bool {
	return slices.ContainsFunc(u.tagged("signature"), func(call *model.Call) bool { return call.Span.File == peek.Span.File })
}

func isVerifiedIdentity(origin *model.Origin) bool {
	return origin.Kind == model.FromRequest && (strings.HasPrefix(origin.Name, "authInfo") || strings.Contains(origin.Name, "get_access_token"))
}

// replaces reports whether an unverified reading happens instead of a verified
// one: after that has failed, or in the other arm of a test.
func replaces(peek, verified reading) bool {
	if peek.in != verified.in {
		return false
	}
	if peek.Recovering && slices.ContainsFunc(verified.Catches, func(catch model.Catch) bool { return within(peek.Call, catch.Span) }) {
		return true
	}
	for _, a := range peek.Conditions {
		if slices.ContainsFunc(verified.Conditions, func(b *model.Condition) bool { return a.Span == b.Span && a.Holds != b.Holds }) {
			return true
		}
	}
	return false
}

// within reports whether a call is made from inside some code.
func within(call *model.Call, code model.Span) bool {
	return code.Contains(call.Span) || slices.ContainsFunc(call.Via, code.Contains)
}

func allowsNone(call *model.Call) bool {
	lists := []model.Data{call.Receiver}
	if algorithms, given := option(call.Arguments(), optionRows()["algorithms"]...); given {
		lists = append(lists, algorithms)
	} else if len(call.Args) > 2 && len(call.Args[2].Fields) == 0 {
		lists = append(lists, call.Args[2])
	}
	found := false
	walk(model.Data{Items: lists}, func(_ string, data model.Data) {
		text, _ := data.Constant()
		found = found || strings.EqualFold(text, "none")
	})
	return found
}

// uncheckedClaims returns those of expiry, audience and issuer that neither the library nor the program tests.
func (s *server) uncheckedClaims(r reading) []string {
	options := r.Arguments()
	if r.Tag != "jwt-verifier" {
		options.Items = options.Items[min(2, len(options.Items)):] // the token and the key
	}
	// Authlib and joserfc check no claim until they are asked to.
	validated := r.Tag != "jwt-signature"
	for _, call := range slices.Concat(r.in.tagged("jwt-claims"), s.startup.tagged("jwt-claims")) {
		validated, options.Fields = true, slices.Concat(options.Fields, call.Keywords)
	}
	if slices.ContainsFunc(options.Items, isOpaque) {
		return nil
	}
	var lacking []string
	for _, claim := range claimNames {
		_, compared := option(options, optionRows()[claim]...)
		if position := slices.Index(r.in.convention("decode-parameters"), claim); position >= 0 && position < len(r.Args) {
			compared = true
		}
		if ignored, _ := option(options, optionRows()["expiry-ignored"]...); claim == "expiry" {
			compared = !is(ignored, "true")
		}
		if (!validated || !compared || switchedOff(options, claim+"-needs")) && !s.testsClaim(claim) {
			lacking = append(lacking, claim)
		}
	}
	return lacking
}

// hasOwnPurpose reports whether a token must state a purpose other than access, such as consent,
// beside code that checks all the claims of another. The purpose then does the work of an audience.
// Fixture: tokens-purpose.ts.
func (s *server) hasOwnPurpose(r reading, verified []reading) bool {
	isStated := slices.ContainsFunc(r.Result.Tests, func(test *model.Expr) bool {
		said := wordsOf(test.Operands...)
		return test.Is(model.OpEqual) && slices.ContainsFunc(test.Operands, isOp(model.OpString)) && said.has("purpose") && !said.has("access-purpose")
	})
	return isStated && slices.ContainsFunc(verified, func(other reading) bool {
		return other.Span.File == r.Span.File && len(s.uncheckedClaims(other)) == 0
	})
}

// isOpaque reports whether options come from somewhere that source does not show.
func isOpaque(options model.Data) bool {
	return options.Text.HasHoles() && options.Name == "" && len(options.Items)+len(options.Fields)+len(options.Flows) == 0
}

// testsClaim reports whether the program tests a claim by hand.
func (s *server) testsClaim(claim string) bool {
	if _, given := option(model.Data{Items: s.middlewareOptions()}, "expectedResource"); given && claim == "audience" {
		return true
	}
	return !s.firstCheck(func(c *check) bool {
		if !c.Leaves || c.Decided || isPresenceTest(c.Test) {
			return false
		}
		return readsRequest(c.Flows, claim+"-words") ||
			c.test.has(claim+"-words") && (claim != "expiry" || model.DependsOn(c.Flows, model.FromRequest))
	}).IsZero()
}

func (s *server) middlewareOptions() []model.Data {
	var all []model.Data
	for _, call := range s.startup.tagged("middleware", "route") {
		all = append(all, call.Args...)
	}
	return all
}

// homeMadeTokens judges a program that takes the caller's token apart by itself.
func (s *server) homeMadeTokens() (signature, claims outcome) {
	var in *unit
	var read *check
	for _, u := range s.units {
		for _, c := range u.checks {
			decoded := slices.ContainsFunc(c.Flows, func(flow model.Flow) bool {
				return flow.Decoded && (!flow.Indirect || !flow.Uncertain) && (flow.Origin.Kind == model.FromRequest || flow.Origin.Kind == model.FromArgument && endsIn(flow.Origin.Name, "token"))
			})
			if decoded && read == nil && c.Leaves && c.test.has("claim") {
				in, read = u, c
			}
		}
	}
	if read == nil || !s.onNetwork() && !slices.ContainsFunc(in.checks, authorises) {
		return signature, claims
	}
	r := reading{&model.Call{Span: read.Span, Via: read.Via}, in}
	if signature.at = s.firstCall("signature"); signature.at.IsZero() {
		if !s.trusts(r, nil) || slices.ContainsFunc(read.Flows, func(flow model.Flow) bool { return isVerifiedIdentity(flow.Origin) }) {
			return outcome{}, outcome{}
		}
		s.unverified(&signature, r, "a claim is read from the caller's token and trusted, and no signature is checked")
		return signature, outcome{missing: true}
	}
	lacking := slices.DeleteFunc(slices.Clone(claimNames), func(claim string) bool {
		return slices.ContainsFunc(in.checks, func(c *check) bool { return c.test.has(claim + "-words") })
	})
	if len(lacking) > 0 {
		s.report(in, model.Finding{
			Rule: "auth/unchecked-claim", Span: read.Span, Confidence: model.MediumConfidence,
			Message: "the token is accepted with no check of its " + strings.Join(lacking, " or "),
		})
	}
	return signature, outcome{at: read.Span, missing: len(lacking) > 0}
}
