package auth

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/versions"
)

const onlyLoopback = "; the SDK's default covers only a loopback host"

// sdkOriginCheck returns where the SDK's own check is on. Otherwise it returns a clause that says why it is not.
func (s *server) sdkOriginCheck() (at model.Span, reason string) {
	for _, call := range s.startup.tagged("host-check", "setting") {
		on, given := option(call.Arguments(), "enable_dns_rebinding_protection")
		if strings.HasSuffix(call.Name, "_protection") {
			on, given = first(call.Args), true
		}
		if given && is(on, "false") && !isOptIn(call) {
			return model.Span{}, "; the SDK's own is switched off"
		}
		if call.Tag == "host-check" && !is(on, "false") && !call.Result.Dropped {
			at = firstOf(at, call.Span)
		}
	}
	for _, call := range s.startup.tagged("server", "serve") {
		if vocabulary()["chooses-transport"][model.LastSegment(call.Name)] && !s.choosesNetwork(call) {
			continue
		}
		switch checks, why := s.checksHost(call); {
		case checks:
			at = firstOf(at, call.Span)
		case why != "":
			reason = why
		}
	}
	return at, reason
}

// checksHost reports whether a call that makes or starts a server has the SDK check Host. If not, it may say why.
func (s *server) checksHost(call *model.Call) (checks bool, reason string) {
	given := call.Arguments()
	host, _ := option(given, "host")
	address := s.defaultOf(host, "host")
	local := address == "" || vocabulary()["loopback"][address]
	_, listed := option(given, "allowedHosts", "allowedOrigins", "allowed_hosts", "allowed_origins")
	has := func(trait string) bool { return versions.Has(trait, call.Name, s.pass.Server.Program.Dependencies) }
	switches := s.startup.convention("host-list-switch")
	on, _ := option(given, switches...)
	switch {
	case strings.Contains(call.Name, ".createMcp") && strings.HasSuffix(call.Name, "App"):
		return listed || local, ""
	case strings.HasPrefix(call.Name, "fastmcp.") && switches == nil:
		protection, chosen := option(given, "host_origin_protection")
		// An app that another program serves does not know its address.
		byDefault := !chosen && strings.HasPrefix(model.LastSegment(call.Name), "run") && local &&
			versions.Requires("checks-loopback-host", call.Name, s.pass.Server.Program.Dependencies)
		if listed {
			reason = "; the SDK's lists count only with host_origin_protection"
		}
		return byDefault || chosen && has("host-origin-protection") && !is(protection, "false") && (!is(protection, "auto") || local || listed), reason
	case strings.HasPrefix(call.Name, "mcp.") && takesHost(call):
		if !has("checks-loopback-host") {
			return false, "; the SDK has none by default before 1.23"
		}
		return local, onlyLoopback
	case listed && (switches == nil || !isNull(on) && !is(on, "false")):
		return true, ""
	case strings.HasSuffix(call.Name, "ServerTransport") && switches != nil:
		return false, "; the transport's own needs " + switches[0] + " and a list"
	}
	return false, ""
}

// takesHost reports whether a call of mcp is the one that is told the host: the constructor in its first line of versions, and later the call that serves.
func takesHost(call *model.Call) bool {
	if strings.Contains(call.Name, "FastMCP") {
		return call.Tag == "server"
	}
	return call.Tag == "serve" && strings.Contains(call.Name, "Server().")
}
