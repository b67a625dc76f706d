package auth

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// cors reports a policy that admits every origin together with credentials.
func (s *server) cors() {
	if !s.onNetwork() {
		return
	}
	for _, call := range s.startup.tagged("cors", "middleware") {
		given := call.Arguments()
		if call.Tag == "middleware" &&
			(!strings.Contains(strings.ToLower(first(call.Args).Name), "cors") || strings.HasSuffix(first(call.Args).Name, "()")) {
			continue
		}
		if credentials, _ := option(given, "credentials", "allow_credentials", "supports_credentials"); is(credentials, "true") && admitsAll(call) {
			s.reportCORS(call)
		}
	}
	var open *model.Call
	credentials := false
	for _, call := range s.startup.tagged("header") {
		for name, value := range headersOf(call) {
			switch strings.ToLower(name) {
			case "access-control-allow-credentials":
				credentials = credentials || is(value, "true")
			case "access-control-allow-origin":
				// A test of the origin refuses the request, guards the call, or chooses its value.
				tested := !s.firstCheck(func(c *check) bool { return testsOrigin(c) || call.Span.Contains(c.Span) }).IsZero() ||
					slices.ContainsFunc(call.Conditions, func(c *model.Condition) bool {
						return slices.ContainsFunc(c.Flows, isOriginHeader) && !isPresenceTest(c.Test)
					})
				if is(value, "*") || model.Holds(value.Flows, model.FromRequest) && !tested {
					open = call
				}
			}
		}
	}
	if open != nil && credentials {
		s.reportCORS(open)
	}
}

func (s *server) reportCORS(call *model.Call) {
	finding := model.Finding{Rule: "auth/permissive-cors", Span: call.Span, Message: "CORS admits every origin, and allows credentials"}
	s.reportUnlessOptIn(s.startup, call, finding)
}

// reportUnlessOptIn reports a flaw, or only its switch where the operator must ask for it.
func (s *server) reportUnlessOptIn(u *unit, call *model.Call, finding model.Finding) {
	if isOptIn(call) {
		finding = behindSwitch(finding)
	}
	s.report(u, finding)
}

func behindSwitch(finding model.Finding) model.Finding {
	finding.Rule, finding.Message = "auth/insecure-switch", "behind a switch, "+finding.Message
	return finding
}

func admitsAll(call *model.Call) bool {
	given := call.Arguments()
	if pattern, _ := option(given, "allow_origin_regex"); slices.Contains([]string{".*", ".+", "^.*$", "https?://.*"}, pattern.Text.Value) {
		return true
	}
	origins, listed := option(given, "origin", "origins", "allow_origin", "allow_origins")
	if !listed {
		// Options that come from elsewhere may hold the origins, and a function has no value to look at.
		isDefault := vocabulary()["cors-open-by-default"][call.Name] && call.Expr.Contains(isEntry("credentials")) && !call.Expr.Has(isEntry("origin"))
		return isDefault || call.Expr.Has(func(e *model.Expr) bool { return isEntry("origin")(e) && admitsAny(e.Operand(0).Value()) })
	}
	return is(origins, "*") || is(origins, "true") || slices.ContainsFunc(origins.Items, func(item model.Data) bool { return is(item, "*") })
}

// admitsAny reports whether a callback does nothing but return the origin that it is asked about, or call back with "true".
func admitsAny(callback *model.Expr) bool {
	if !callback.Is(model.OpFunction) || len(callback.Operands) != 1 || len(callback.Values) > 1 {
		return false
	}
	answer := callback.Operands[0]
	if answer.Is(model.OpReturn) {
		answer = answer.Operand(0)
	}
	isParameter := answer.Is(model.OpVariable) && len(answer.Values) == 0
	return isParameter || answer.Is(model.OpCall) && answer.Operand(1).Is(model.OpNull) && answer.Operand(2).Is(model.OpBool) && answer.Operand(2).Name == "true"
}

// headersOf returns what a call of setHeader or writeHead sets.
func headersOf(call *model.Call) map[string]model.Data {
	headers := map[string]model.Data{}
	if name, constant := first(call.Args).Constant(); constant && len(call.Args) == 2 {
		headers[name] = call.Args[1]
	}
	for _, arg := range call.Args {
		for _, field := range arg.Fields {
			headers[field.Name] = field.Data
		}
	}
	return headers
}
