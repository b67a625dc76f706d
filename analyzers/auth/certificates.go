package auth

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// certificates reports clients that accept any certificate.
func (s *server) certificates() {
	for _, u := range s.units {
		calls := u.tagged("tls")
		for _, effect := range u.Effects {
			// Nobody stands between two programs on one machine.
			if effect.Kind == model.Network && !vocabulary()["loopback"][snippet.Host(effect.Target.Text.Value)] {
				calls = append(calls, effect.Call)
			}
		}
		for _, call := range calls {
			if how := acceptsAny(call); how != "" {
				s.reportUnlessOptIn(u, call, model.Finding{Rule: "auth/unverified-tls", Span: call.Span, Message: "certificates are not verified: " + how})
			}
		}
	}
}

// acceptsAny returns the setting by which a call stops verifying certificates, or "".
func acceptsAny(call *model.Call) string {
	name, assigned := model.LastSegment(call.Name), first(call.Args)
	switch {
	case name == "_create_unverified_context":
		return "the context is an unverified one"
	case name == "NODE_TLS_REJECT_UNAUTHORIZED" && is(assigned, "0"):
		return name + " is 0"
	case name == "verify_mode" && strings.HasSuffix(assigned.Name, "CERT_NONE"):
		return name + " is CERT_NONE"
	case vocabulary()["tls-needs"][name] && is(assigned, "false"):
		return name + " is false"
	}
	how := ""
	var visit func(data model.Data)
	visit = func(data model.Data) {
		for _, field := range data.Fields {
			switch {
			case (vocabulary()["tls-needs"][field.Name] || field.Name == "ssl" && strings.HasPrefix(call.Name, "aiohttp")) && is(field.Data, "false"):
				how = field.Name + " is false"
			case field.Name == "cert_reqs" && strings.HasSuffix(field.Data.Name+field.Data.Text.Value, "CERT_NONE"):
				how = field.Name + " is CERT_NONE"
			case vocabulary()["tls-groups"][field.Name]:
				visit(field.Data)
			}
		}
	}
	visit(call.Arguments())
	for _, arg := range call.Args {
		if arg.Name == "" && !strings.HasPrefix(call.Name, "axios") {
			visit(arg)
		}
	}
	return how
}
