package auth

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// redirects reports a route that sends an authorisation code to an address of the caller's choice.
func (s *server) redirects() {
	if !s.firstCheck(testsRedirectURI).IsZero() {
		return
	}
	for _, call := range s.startup.tagged("redirect") {
		flows := flowsOf(call)
		i := slices.IndexFunc(flows, func(flow model.Flow) bool {
			return flow.Origin.Kind == model.FromRequest && flow.Before == "" && !flow.Indirect && mentions(flow.Origin.Name, "form") && carriesCode(flow, call)
		})
		if i >= 0 {
			s.report(s.startup, model.Finding{
				Rule: "auth/open-redirect", Span: call.Span, Confidence: model.MediumConfidence,
				Message: "an authorisation code is sent to whatever address the request names, and no check of redirect_uri was seen",
				Flow:    append([]model.Step{{Span: flows[i].Origin.Span, Message: "the address comes from the request"}}, trace(call, "the browser is sent there")...),
			})
		}
	}
}

// carriesCode reports whether a code is added to an address, as text or as a parameter of a URL object.
func carriesCode(address model.Flow, redirect *model.Call) bool {
	if strings.Contains(address.After, "code=") {
		return true
	}
	namesCode := func(e *model.Expr) bool { return (e.Is(model.OpString) || e.Is(model.OpEntry)) && e.Name == "code" }
	return mentions(address.Origin.Name, "redirect-uri") && !strings.Contains(address.Origin.Name, "logout") || address.After != "" && redirect.Expr.Has(namesCode)
}

// testsRedirectURI reports whether a test asks more of a client's redirect address than whether there is one.
func testsRedirectURI(c *check) bool {
	isAbout := c.test.has("redirect-uri") || slices.ContainsFunc(c.Flows, func(flow model.Flow) bool { return mentions(flow.Origin.Name, "redirect-uri") })
	return isAbout && c.Leaves && !isPresenceTest(c.Test)
}

// debugModes reports a web app or a debugger that is left open for development.
func (s *server) debugModes() {
	for _, call := range s.startup.tagged("debug", "listen") {
		name := model.LastSegment(call.Name)
		flag, _ := option(call.Arguments(), "debug", "use_debugger", "evalex")
		host, _ := option(model.Data{Fields: call.Keywords}, "host")
		isEverywhere := slices.ContainsFunc(slices.Concat(call.Args, first(call.Args).Items, []model.Data{host}), func(d model.Data) bool { return vocabulary()["everywhere"][d.Text.Value] })
		finding := model.Finding{Rule: "auth/debug-mode", Span: call.Span}
		switch {
		case isOptIn(call):
			continue
		case vocabulary()["debuggers"][call.Name] && isEverywhere:
			finding.AtLeast, finding.Message = model.Medium, "a debugger listens on all interfaces, and runs the code of whoever connects"
		case is(flag, "true") && vocabulary()["debug-consoles"][call.Name]:
			finding.AtLeast, finding.Message = model.Medium, "the web app runs in debug mode, whose error pages have a console that runs code"
		case call.Tag == "debug" && (is(flag, "true") || name == "errorhandler"):
			finding.Message = "the web app runs in debug mode, whose error pages show its source and stack"
		default:
			continue
		}
		s.report(s.startup, finding)
	}
}
