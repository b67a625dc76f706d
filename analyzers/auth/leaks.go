package auth

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// leaks follows credentials into logs, URLs and requests to other services.
func (s *server) leaks() {
	for _, u := range s.units {
		for _, call := range u.tagged("log") {
			s.logged(u, call)
		}
		for _, effect := range u.Effects {
			if effect.Kind == model.Network && !s.passedOn(u, effect) {
				s.sentInURL(u, effect)
			}
		}
	}
	if at := s.firstCheck(func(c *check) bool { return slices.ContainsFunc(c.Flows, isTokenFromURL) }); !at.IsZero() && s.onNetwork() {
		s.report(s.startup, model.Finding{Rule: "auth/credential-in-url", Span: at, Message: "the server takes the caller's credential from the query string"})
	}
}

// isWhole reports whether a value holds all of its origin, as far as source shows.
func isWhole(flow model.Flow) bool {
	masked := strings.HasSuffix(flow.Before, "*") || strings.HasSuffix(flow.Before, "...") || strings.HasSuffix(flow.Before, "…")
	return !flow.Indirect && !flow.Uncertain && !flow.Partial && !masked
}

// isOwnSecret reports whether a value holds a credential from the server's environment.
func isOwnSecret(flow model.Flow) bool {
	name := flow.Origin.Name
	return flow.Origin.Kind == model.FromEnvironment && isWhole(flow) && !mentions(name, "switch") && !mentions(name, "publishable") &&
		(secret.IsName(name) && !endsIn(name, "not-secret") || endsIn(name, "connection"))
}

// isCallersToken reports whether a value holds the credential that the caller sent.
func isCallersToken(flow model.Flow) bool {
	origin := flow.Origin
	if origin.Kind != model.FromRequest || flow.Indirect {
		return false
	}
	// What a context variable holds shows only in how it is used.
	if strings.HasSuffix(origin.Name, "ContextVar().get") {
		return endsIn(flow.Before, "scheme")
	}
	return endsIn(origin.Name, "token") && !endsIn(origin.Name, "not-secret") && !mentions(origin.Name, "servers-own")
}

func isTokenFromURL(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromRequest && endsIn(flow.Origin.Name, "token") && !endsIn(flow.Origin.Name, "not-secret") &&
		mentions(flow.Origin.Name, "query-string")
}

func (s *server) logged(u *unit, call *model.Call) {
	for _, flow := range flowsOf(call) {
		// Of a value that may be one of several texts, source does not show which is logged.
		if flow.Before != "" && !slices.ContainsFunc(call.Args, func(arg model.Data) bool {
			return len(arg.Fields) > 0 || strings.HasPrefix(arg.Text.Value, flow.Before)
		}) {
			continue
		}
		if endsIn(flow.Before, "part-label") {
			continue
		}
		var what string
		picked, picking := pickedSecret(flow, call)
		switch name := flow.Origin.Name; {
		case isOwnSecret(flow):
			what = name
		case picking != nil:
			// The test that picks the variable reads the environment, and is no switch.
			what, call = picked, new(*call)
			call.Conditions = slices.DeleteFunc(slices.Clone(call.Conditions), func(passed *model.Condition) bool { return passed == picking })
		case isWholeEnvironment(flow, call):
			what = "the whole environment"
		case (s.onNetwork() || !s.onStdio) && isWhole(flow) && (isCallersToken(flow) || s.surroundsToken(flow.Origin)):
			what = "the caller's credential"
		case isWhole(flow) && flow.Origin.Kind == model.FromArgument && endsIn(name, "asked-secret"):
			what = "argument \"" + name + "\""
		default:
			continue
		}
		finding := model.Finding{
			Rule: "auth/logged-credential", Span: call.Span, Message: what + " is written to the log",
			Flow: append([]model.Step{{Span: flow.Origin.Span, Message: "read here"}}, trace(call, "logged here")...),
		}
		s.reportUnlessOptIn(u, call, finding)
		return
	}
}

// isWholeEnvironment reports whether a call is given the environment itself, with the values in it.
func isWholeEnvironment(flow model.Flow, log *model.Call) bool {
	origin := flow.Origin
	return origin.Kind == model.FromEnvironment && origin.Name == "" && isWhole(flow) && log.Span.Contains(origin.Span) && !origin.Use.Picked &&
		len(origin.Use.Operations) > 0 && !vocabulary()["names-only"][origin.Use.Operations[0]]
}

// pickedSecret returns the name of a secret whose value a loop over the environment picks out and logs, and the test that does, or nil.
func pickedSecret(flow model.Flow, log *model.Call) (picked string, by *model.Condition) {
	if flow.Origin.Kind != model.FromEnvironment || flow.Origin.Name != "" || !isWhole(flow) {
		return "", nil
	}
	for _, passed := range log.Conditions {
		if !model.DependsOn(passed.Flows, model.FromEnvironment) {
			continue
		}
		for term, holds := range passed.Test.Terms(passed.Holds) {
			if holds && (term.Is(model.OpIn) || term.Is(model.OpEqual) || term.Method() == "includes" || term.Method() == "has") && term.Has(func(e *model.Expr) bool {
				picked = e.Name
				return e.Is(model.OpString) && isOwnSecret(model.Flow{Origin: &model.Origin{Kind: model.FromEnvironment, Name: e.Name}})
			}) {
				return picked, passed
			}
		}
	}
	return "", nil
}

// surroundsToken reports whether a part of the request is an object with the caller's token in it.
func (s *server) surroundsToken(origin *model.Origin) bool {
	return origin.Kind == model.FromRequest && (origin.Name == "authInfo" || strings.HasSuffix(origin.Name, ".headers") && !s.verifier.IsZero())
}

// passedOn reports a tool that sends its caller's token to another service, and whether it does.
func (s *server) passedOn(u *unit, effect *model.Effect) bool {
	if u == s.startup || mentions(effect.Target.Text.Value, "token-service") {
		return false
	}
	var token *model.Flow
	exchanged := false
	// A client's default headers go with each of its requests.
	sent := model.Data{Items: []model.Data{effect.Target, effect.Payload}, Fields: effect.Call.Receiver.Fields}
	sent.Items = append(sent.Items, effect.Call.Receiver.Items...)
	walk(sent, func(name string, data model.Data) {
		exchanged = exchanged || vocabulary()["token-service"][name]
		for i, flow := range data.Flows {
			if flow.Origin.Kind != model.FromRequest || flow.Indirect {
				continue
			}
			whole := name == "headers" && strings.HasSuffix(flow.Origin.Name, ".headers")
			if (isCallersToken(flow) && !isForUpstream(flow) || whole) && !flow.Partial {
				token = &data.Flows[i]
			}
		}
	})
	if token == nil || exchanged ||
		slices.ContainsFunc(effect.Target.Flows, func(flow model.Flow) bool { return mentions(flow.Origin.Name, "token-service") }) {
		return false
	}
	// All the requests that carry it have one cause, which is reported at the first.
	if s.passthrough == nil {
		s.passthrough = &model.Finding{
			Rule: "auth/token-passthrough", Span: effect.Call.Span,
			Message: "the token that the caller sent to this server is passed on to " + cmp.Or(effect.Detail, "another service"),
			Flow:    append([]model.Step{{Span: token.Origin.Span, Message: "the caller's token"}}, trace(effect.Call, "sent on here")...),
		}
	}
	s.report(u, *s.passthrough)
	return true
}

// isForUpstream reports whether a credential comes in a header that is named after a service, such as X-Garden-Token.
// That is the caller's key to the service, and not the token that admits the caller to this server. Fixture: upstream-key.py.
func isForUpstream(flow model.Flow) bool {
	header := schema.Words(model.LastSegment(flow.Origin.Name))
	return len(header) > 2 && header[0] == "x" && !vocabulary()["own-header"][header[1]]
}

var queryKey = regexp.MustCompile(`[?&][\w.-]+=$`)

func (s *server) sentInURL(u *unit, effect *model.Effect) {
	flows := slices.DeleteFunc(slices.Clone(effect.Target.Flows), func(flow model.Flow) bool {
		return !strings.HasSuffix(flow.Before, "=") || !queryKey.MatchString(flow.Before)
	})
	given := model.Data{Fields: effect.Call.Keywords}
	for _, arg := range effect.Call.Args[min(1, len(effect.Call.Args)):] {
		given.Fields = slices.Concat(given.Fields, arg.Fields)
	}
	for _, name := range []string{"params", "searchParams"} {
		parameters, _ := given.Field(name)
		flows = append(flows, parameters.Flows...)
	}
	i := slices.IndexFunc(flows, func(flow model.Flow) bool {
		flow.Uncertain = false // it was escaped
		return isOwnSecret(flow)
	})
	if i >= 0 && !vocabulary()["loopback"][snippet.Host(effect.Target.Text.Value)] {
		s.report(u, model.Finding{
			Rule: "auth/credential-in-url", Span: effect.Call.Span, Message: flows[i].Origin.Name + " is sent in the query string",
			Flow: append([]model.Step{{Span: flows[i].Origin.Span, Message: "read here"}}, trace(effect.Call, "sent here")...),
		})
	}
}
