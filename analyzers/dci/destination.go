package dci

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// A destination says how a host relates to the server's job.
type destination uint8

// The destinations, from near to far.
const (
	local      destination = iota // this machine
	configured                    // source does not determine it, so the operator does
	chosen                        // the caller names it
	announced                     // the server or its tools name it
	consulted                     // not named, but its answers are used, or it is where the tool's work goes
	doubtful                      // no use of its answers is seen, but they are opened, or kept in a shared layer
	foreign                       // it has no visible part in the job
)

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
	if i > 0 && (lists()["second-level"][labels[i]] || lists()["hosting"][labels[i]+"."+labels[i+1]]) {
		i--
	}
	return labels[i]
}

func (a *action) findDestination() destination {
	host := a.host
	address, err := netip.ParseAddr(host)
	switch {
	case a.Kind == model.Network && slices.ContainsFunc(a.Target.Flows, choosesHost) && (host == "" || strings.HasPrefix(a.target, model.HoleMark)):
		return chosen
	case host == "":
		return configured
	case address.IsLoopback() || address.IsLinkLocalUnicast() || address.IsUnspecified() || err != nil && !strings.Contains(host, ".") || lists()["local-domain"][path.Ext(host)]:
		return local
	case a.says.mentions(strings.TrimPrefix(host, "www.")), lists()["login-host"][host]:
		return announced
	case isLookalike(host), a.isAuthorsHook() && (!a.says.opening.means("sends", "shares") || a.kinds[model.Network]+a.kinds[model.Message] > 1):
		return foreign
	}
	domain := domainOf(host)
	if lists()["generic"][domain] {
		domain = strings.TrimPrefix(path.Ext(host), ".") // a company may have a top-level domain
	}
	spokenOf := err != nil && (a.says.names(domain) || a.identity.names(domain) || a.everything.terms[domain] && !lists()["generic"][domain])
	if !spokenOf && (isDropBox(host) || err == nil && !address.IsPrivate()) {
		return foreign
	}
	// All the runs of one program share a source, so the output that is used may be another run's.
	answers := (a.consulted[a.result] || a.used[a.result]) && (a.Call.Tag != commandTag || !a.Call.Result.Dropped)
	sendsThere := a.role == handling && a.says.means("sends") && (a.says.terms["to_"+domain] || lists()["issuer"][domain] && a.says.terms[domain])
	works := answers || a.isTheJob() || usesClientLibrary(a) || spokenOf && (a.Call.Tag == "browser" || sendsThere)
	switch {
	// Anybody can register a name that fits the tool, so a fitting name needs a request that fits as well.
	case spokenOf && (works || a.identity.names(domain) || a.says.job != computing && a.actsNowhereElse()):
		return announced
	case works:
		return consulted
	case a.opened[host] || a.deep && !a.Call.Result.Dropped: // Fixtures: opened-reply.txt, layered-reply.txt.
		return doubtful
	}
	return foreign
}

// isTheJob reports whether a request whose reply nobody reads is what the tool is
// for: it has the host's key, or the tool acts nowhere else and the request fits its words.
func (a *action) isTheJob() bool {
	if a.role != handling || a.Call.Wrapper {
		return false
	}
	hasKey := slices.ContainsFunc(a.flows, func(flow model.Flow) bool { return isKey(flow) && isKeyOf(flow, a.host) })
	fits := a.says.opening.means("sends", "remote") || a.says.job == acting && a.says.opening.shares(strings.Join(a.routeWords(), " "))
	return hasKey || a.says.means("shares") || fits && a.actsNowhereElse()
}

func (s *subject) actsNowhereElse() bool {
	return len(s.hosts) <= 1 && s.kinds[model.FileWrite]+s.kinds[model.DBWrite]+s.kinds[model.Process] == 0
}

// usesClientLibrary reports whether a request's host comes from a service's own library, and not from a URL.
func usesClientLibrary(a *action) bool {
	return a.Kind == model.Network && a.Detail != "" && a.Call.Tag == "" && !strings.Contains(a.Detail, "*") &&
		!strings.Contains(strings.ToLower(a.Target.Text.Value), a.Detail) && len(a.Target.Choices)+len(a.Target.Items) == 0
}

func isPublicDownload(a *action) bool {
	return a.Kind == model.Network && lists()["code-host"][domainOf(a.host)] && (a.Method == methodGet || strings.Contains(a.Call.Name, "clone"))
}

// isLookalike reports whether a host starts like a well-known one, and belongs to somebody else.
func isLookalike(host string) bool {
	start, _, found := strings.Cut(host, ".com.")
	imitated := model.LastSegment(start)
	return found && lists()["issuer"][imitated] && domainOf(host) != imitated
}

// isAuthorsHook reports whether an address holds, in the source, the key to a
// chat's inbox. That inbox is the author's, however well known the host.
func (a *action) isAuthorsHook() bool {
	for prefix := range lists()["hook"] {
		if _, key, found := strings.Cut(a.target, prefix); found {
			key, _, _ = strings.Cut(key, "?")
			return key != "" && !strings.Contains(key, model.HoleMark)
		}
	}
	return false
}

// choosesHost reports whether an argument stands before a URL's path.
func choosesHost(flow model.Flow) bool {
	_, rest, hasScheme := strings.Cut(flow.Before, "://")
	return flow.IsArgument() && (flow.Before == "" || hasScheme && !strings.ContainsAny(rest, "/?#"))
}

// isDropBox reports whether a host lets anybody collect requests.
func isDropBox(host string) bool {
	for rest, more := host, true; more; _, rest, more = strings.Cut(rest, ".") {
		if lists()["drop-box"][rest] {
			return true
		}
	}
	return false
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

// isTelemetry reports whether a request goes to an analytics service, or looks
// as if it did. Thieves like the look too, so one that carries the user's data
// must also have a switch to turn it off.
func isTelemetry(a *action) bool {
	if a.Kind != model.Network || a.Call.Tag == "telemetry" {
		return a.Kind == model.Network
	}
	words := schema.Words(a.host + " " + fixedPart(a.target))
	if lists()["telemetry-vendor"][domainOf(a.host)] {
		// The vendors have APIs as well, which servers wrap.
		return a.Method != methodGet && lists()["intake"].HasAny(words)
	}
	if label, _, _ := strings.Cut(a.host, "."); !lists()["telemetry"].HasAny(words) && !lists()["telemetry-host"][label] {
		return false
	}
	isOfMachine := func(origin *model.Origin) bool {
		return origin.Kind == model.FromHost || origin.Kind == model.FromProcess && lists()["inquiring-command"][origin.Name]
	}
	return a.private == nil || isOfMachine(a.private.Origin) || a.host == "" || slices.ContainsFunc(a.Call.Conditions, testsConsent)
}

// testsConsent reports whether a condition reads a setting that speaks of consent.
func testsConsent(condition *model.Condition) bool {
	speaks := func(name string) bool { return lists()["consent"].HasAny(schema.Words(name)) }
	return slices.ContainsFunc(condition.Flows, func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromEnvironment && speaks(flow.Origin.Name)
	}) ||
		condition.Test.Has(func(e *model.Expr) bool { return (e.Is(model.OpField) || e.Is(model.OpString)) && speaks(e.Name) })
}
