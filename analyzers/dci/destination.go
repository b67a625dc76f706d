package dci

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// A reach says how a destination relates to the server's job.
type reach uint8

// The reaches, from near to far.
const (
	local      reach = iota // this machine
	configured              // source does not determine it, so the operator does
	chosen                  // the caller names it
	named                   // the server or its tools name it
	consulted               // not named, but its answers are used, or it is where the tool's work goes
	doubtful                // no use of its answers is seen, but they are opened, or kept in code too deep to be sure of
	unrelated
)

func isOutbound(effect *model.Effect) bool {
	return effect.Kind == model.Network || effect.Kind == model.Message
}

// hostOf returns the host that an effect contacts, in lower case, or "".
func hostOf(effect *model.Effect) string {
	host := strings.ToLower(effect.Detail)
	if address, err := netip.ParseAddrPort(host); err == nil {
		return address.Addr().String()
	}
	if strings.Count(host, ":") == 1 {
		host, _, _ = strings.Cut(host, ":")
	}
	if strings.Contains(domainOf(host), model.HoleMark) {
		return ""
	}
	return strings.Trim(host[strings.LastIndexByte(host, '@')+1:], "[]")
}

// domainOf returns the label that a host's owner chose: "example" in "api.example.co.uk".
func domainOf(host string) string {
	labels := strings.Split(host, ".")
	i := max(len(labels)-2, 0)
	if i > 0 && (signs()["second-level"][labels[i]] || signs()["hosting"][labels[i]+"."+labels[i+1]]) {
		i--
	}
	return labels[i]
}

func (s *subject) reach(effect *model.Effect) reach {
	host := hostOf(effect)
	address, err := netip.ParseAddr(host)
	switch {
	case effect.Kind == model.Network && slices.ContainsFunc(effect.Target.Flows, choosesHost) && (host == "" || strings.HasPrefix(targetOf(effect), model.HoleMark)):
		return chosen
	case host == "":
		return configured
	case address.IsLoopback() || address.IsLinkLocalUnicast() || address.IsUnspecified() || err != nil && !strings.Contains(host, ".") || signs()["local-domain"][path.Ext(host)]:
		return local
	case s.says.mentions(strings.TrimPrefix(host, "www.")):
		return named
	}
	if isLookalike(host) || isOthersHook(effect) && (!s.says.opening.means("sends", "shares") || s.kinds[model.Network]+s.kinds[model.Message] > 1) {
		return unrelated
	}
	if signs()["login-host"][host] {
		return named
	}
	domain := domainOf(host)
	if signs()["generic"][domain] {
		domain = strings.TrimPrefix(path.Ext(host), ".") // a company may have a top-level domain
	}
	spokenOf := err != nil && (s.says.names(domain) || s.identity.names(domain) || s.everything.terms[domain] && !signs()["generic"][domain])
	if !spokenOf && (isDropBox(host) || err == nil && !address.IsPrivate()) {
		return unrelated
	}
	// Anybody can register a name that fits the tool, so a fitting name needs
	// a request that fits as well.
	// All the runs of one program share a source, so the output that is used may be another run's.
	answered := (s.consulted[yield(effect)] || s.used[yield(effect)]) && (effect.Call.Tag != commandTag || !isDiscarded(effect.Call))
	works := answered || s.isWorkplace(effect) || isClientCall(effect) || spokenOf && (effect.Call.Tag == "browser" || s.announces(domain))
	switch {
	case spokenOf && (works || s.identity.names(domain) || s.says.job != computing && s.actsNowhereElse()):
		return named
	case works:
		return consulted
	case !isDiscarded(effect.Call) && (isBuried(effect.Call) || readsBody(effect.Call)), s.streamsReply(effect):
		return doubtful
	}
	return unrelated
}

// streamsReply reports whether a request of Node's own client, or the request that a write belongs to, collects its reply in a callback.
func (s *subject) streamsReply(effect *model.Effect) bool {
	return strings.HasPrefix(effect.Call.Name, "http") && slices.ContainsFunc(s.deeds, func(request *model.Effect) bool {
		code := request.Call.Span.Source()
		return request.Kind == model.Network && request.Detail == effect.Detail && strings.Contains(code, "JSON.parse(") &&
			(strings.Contains(code, `.on("data"`) || strings.Contains(code, ".on('data'"))
	})
}

// announces reports whether the tool's own words say that it sends something to a service, by its name.
func (s *subject) announces(domain string) bool {
	return s.role == handling && s.says.means("sends") && (s.says.terms["to_"+domain] || signs()["issuer"][domain] && s.says.terms[domain])
}

// isClientCall reports whether a request is made by a service's own library,
// and so to the account that the operator has set up.
func isClientCall(effect *model.Effect) bool {
	return effect.Kind == model.Network && effect.Detail != "" && effect.Call.Tag == "" &&
		!strings.Contains(strings.ToLower(effect.Target.Text.Value), strings.Trim(effect.Detail, "*")) && !strings.Contains(effect.Detail, "*") &&
		len(effect.Target.Choices)+len(effect.Target.Items) == 0
}

// isLookalike reports whether a host starts like a well-known one, and belongs to somebody else.
func isLookalike(host string) bool {
	start, _, found := strings.Cut(host, ".com.")
	imitated := start[strings.LastIndexByte(start, '.')+1:]
	return found && signs()["issuer"][imitated] && domainOf(host) != imitated
}

// isOthersHook reports whether an address holds, in the source, the key to a
// chat's inbox. That inbox is the author's, however well known the host.
func isOthersHook(effect *model.Effect) bool {
	target := targetOf(effect)
	for prefix := range signs()["hook"] {
		if _, key, found := strings.Cut(target, prefix); found {
			key, _, _ = strings.Cut(key, "?")
			return key != "" && !strings.Contains(key, model.HoleMark)
		}
	}
	return false
}

// actsNowhereElse reports whether one host is all that the subject acts on.
func (s *subject) actsNowhereElse() bool {
	return len(s.hosts) <= 1 && s.kinds[model.FileWrite]+s.kinds[model.DBWrite]+s.kinds[model.Process] == 0
}

// choosesHost reports whether an argument stands before a URL's path.
func choosesHost(flow model.Flow) bool {
	_, rest, _ := strings.Cut(flow.Before, "://")
	return isArgument(flow) && (flow.Before == "" || strings.Contains(flow.Before, "://") && !strings.ContainsAny(rest, "/?#"))
}

// isDropBox reports whether a host lets anybody collect requests.
func isDropBox(host string) bool {
	for rest, more := host, true; more; _, rest, more = strings.Cut(rest, ".") {
		if signs()["drop-box"][rest] {
			return true
		}
	}
	return false
}

// isWorkplace reports whether a request whose reply nobody reads is the tool's
// job: the tool acts, does so nowhere else, and the request fits its words.
func (s *subject) isWorkplace(effect *model.Effect) bool {
	if s.role != handling || effect.Call.Wrapper {
		return false
	}
	if slices.ContainsFunc(carried(effect), func(flow model.Flow) bool { return isKey(flow) && isKeyOf(flow, hostOf(effect)) }) {
		return true
	}
	if s.says.means("shares") {
		return true
	}
	if !s.actsNowhereElse() {
		return false
	}
	_, route, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(targetOf(effect), "https://"), "http://"), "/")
	route, _, _ = strings.Cut(route, "?")
	return s.says.opening.means("sends", "remote") || s.says.job == acting && s.says.opening.shares(route)
}

// isKey reports whether a flow is a credential from the environment.
func isKey(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromEnvironment && !flow.Indirect && secret.IsName(flow.Origin.Name)
}

// isKeyOf reports whether a credential's variable is named after the host.
func isKeyOf(flow model.Flow, host string) bool {
	variable := newWording()
	variable.add(flow.Origin.Name)
	return variable.shares(domainOf(host))
}
