package auth

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// echoesOrigin matches a callback that admits whatever origin it is asked about.
var echoesOrigin = regexp.MustCompile(`origin:\s*\(?(\w+)?[^()]*\)?\s*=>\s*\{?\s*(\w+\(null,\s*true\)|(o|origin)\s*[,}])`)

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
				tested := !s.firstCheck(testsOrigin).IsZero() || slices.ContainsFunc(call.Conditions, func(c *model.Condition) bool {
					return slices.ContainsFunc(c.Flows, isOriginHeader) && !isPresenceTest(c.Span.Source())
				})
				if is(value, "*") || holds(value.Flows, model.FromRequest) && !tested && !strings.Contains(call.Span.Source(), " ? ") {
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
		// A function that is given for it is not seen as an option, so the code decides.
		code := call.Span.Source()
		allByDefault := call.Name == "cors" || call.Name == "hono.cors.cors"
		return allByDefault && strings.Contains(code, "credentials") && !strings.Contains(code, "origin") || echoesOrigin.MatchString(code)
	}
	return is(origins, "*") || is(origins, "true") || slices.ContainsFunc(origins.Items, func(item model.Data) bool { return is(item, "*") })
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
