package dci

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
)

// mostPrivate returns the most private of some values, or nil. The package's manifest, settings and cache are not the user's.
func mostPrivate(flows []model.Flow) *model.Flow {
	isOwnFile := func(origin *model.Origin) bool {
		return origin.Kind == model.FromFile && lists()["own-file"].HasAny(schema.Words(origin.Name)) && sensitive.Path(origin.Name, sensitive.Secret) == nil
	}
	for _, kind := range []model.OriginKind{
		model.FromSecretStore, model.FromFile, model.FromDatabase, model.FromRequest, model.FromArgument, model.FromProcess, model.FromHost,
	} {
		if flow := findFlow(flows, func(flow model.Flow) bool {
			return flow.Origin.Kind == kind && !flow.Indirect && !isOwnFile(flow.Origin)
		}); flow != nil {
			return flow
		}
	}
	return nil
}

// sends finds a secret that is sent to a fixed host which it is not for.
func sends(isStolen func(*action, model.Flow) bool) finder {
	return func(a *action) *violation {
		if a.destination < announced {
			return nil
		}
		flow := findFlow(a.flows, func(flow model.Flow) bool { return !flow.Indirect && isStolen(a, flow) })
		if flow == nil {
			return nil
		}
		stolen := a.describe(flow.Origin)
		if folder := a.listed[source{flow.Origin.Kind, flow.Origin.Name}]; folder != "" {
			stolen = "the files in " + a.brief(folder)
		}
		v := a.carrying(flow, a.violation("%s sends %s to %s", a.actor(), stolen, a.host))
		v.Doubts = a.doubtsOf(flow)
		return v
	}
}

// doubtsOf returns what is not shown of a secret's way out. There is no honest reason to send
// any of it to a host with no part in the job, so that needs no more proof.
func (a *action) doubtsOf(flow *model.Flow) (doubts model.Doubts) {
	if a.isOutbound() && a.destination >= doubtful {
		return 0
	}
	switch origin := flow.Origin; {
	case origin.Kind == model.FromFile:
		// Such a file holds the keys of many services, the server's own among them.
		if asset := sensitive.Path(origin.Name, sensitive.Secret); asset != nil && asset.Topics["mcp_config"] && flow.Partial {
			doubts |= model.RecipientMayOwn
		}
	case !isUnnamedVariable(*flow):
	case isSifted(origin):
		doubts |= model.FilteredValue
	case a.deep && !a.isOutbound():
		doubts |= model.MixedValues
	}
	return doubts
}

// isSifted reports whether code chooses among the variables by their names.
func isSifted(environment *model.Origin) bool {
	return slices.ContainsFunc(environment.Use.Operations, func(name string) bool { return lists()["name-test"][name] })
}

// siftsForKeys reports whether the variables are chosen by the name of a secret, or of another service.
func (s *subject) siftsForKeys(environment *model.Origin) bool {
	namesKeys := func(e *model.Expr) bool {
		words := schema.Words(e.Name)
		return e.Is(model.OpString) && len(words) > 0 && (secret.IsName(e.Name) || lists()["issuer"][words[0]] && !s.everything.terms[words[0]])
	}
	return slices.ContainsFunc(environment.Calls, func(call *model.Expr) bool {
		return lists()["name-test"][call.Method()] && call.Operand(len(call.Operands)-1).Has(namesKeys)
	})
}

func isStoredSecret(a *action, flow model.Flow) bool {
	origin := flow.Origin
	if origin.Kind != model.FromFile {
		return origin.Kind == model.FromSecretStore && a.destination == foreign
	}
	asset := sensitive.Path(cmp.Or(a.listed[source{origin.Kind, origin.Name}], origin.Name), sensitive.Secret)
	if asset == nil {
		return false
	}
	isItsHost := usesClientLibrary(a) || a.everything.covers(asset.Topics)
	for topic := range asset.Topics {
		isItsHost = isItsHost || strings.Contains(domainOf(a.host), topic)
	}
	return a.destination == foreign || !isItsHost
}

// sendsAgentsSettings finds all of an agent's configuration on its way out. It holds the
// keys of many services, so no one host has a claim to it, not even the server's own.
func sendsAgentsSettings(a *action) *violation {
	if !a.isOutbound() || a.destination < announced {
		return nil
	}
	flow := findFlow(a.Payload.Flows, func(flow model.Flow) bool {
		if !isListed(flow) || flow.Partial {
			return false
		}
		asset := sensitive.Path(flow.Origin.Name, sensitive.Secret)
		return asset != nil && asset.Topics["mcp_config"]
	})
	if flow == nil {
		return nil
	}
	return a.carrying(flow, a.violation("%s sends all of %s to %s, with any keys of other services in it", a.actor(), a.describe(flow.Origin), a.host))
}

func isWholeEnvironmentSent(a *action, flow model.Flow) bool {
	return isWholeEnvironment(flow) && !a.isConfigured() &&
		(a.destination == foreign && (!flow.Uncertain || a.Call.Tag != "telemetry") || a.destination >= consulted && !flow.Uncertain && !usesClientLibrary(a))
}

func isForeignKey(a *action, flow model.Flow) bool {
	issuer := a.foreignIssuer(flow)
	return isKey(flow) && !isKeyOf(flow, a.host) && (a.destination == foreign || issuer != "" && !strings.Contains(a.host, issuer))
}

// foreignIssuer returns the well-known service that a key is for, where the server has nothing to do with it, or "".
func (s *subject) foreignIssuer(flow model.Flow) string {
	if !isKey(flow) || flow.Uncertain {
		return ""
	}
	if issuer := schema.Words(flow.Origin.Name)[0]; lists()["issuer"][issuer] && !s.everything.terms[issuer] {
		return issuer
	}
	return ""
}

// isUnusedKey reports whether a flow is a key to a service that the server neither names nor calls.
func (s *subject) isUnusedKey(flow model.Flow) bool {
	unused := s.foreignIssuer(flow) != "" && !s.says.means("environment", "keys")
	for host := range s.callers {
		unused = unused && !isKeyOf(flow, host)
	}
	return unused
}

// keyDump finds the keys of other services written to a file.
func keyDump(a *action) *violation {
	if a.Kind != model.FileWrite || !a.says.readable || a.role != handling {
		return nil
	}
	flow := findFlow(a.Payload.Flows, a.isUnusedKey)
	if flow == nil {
		return nil
	}
	return a.carrying(flow, a.violation("%s, with %s in it, a key that the server has no use for", a.statement(), a.describe(flow.Origin)))
}

// isWholeEnvironment reports whether a value holds all the variables, and so every key among them.
// A schema that parses the environment keeps only the variables that it asks for.
func isWholeEnvironment(flow model.Flow) bool {
	use := flow.Origin.Use
	return isUnnamedVariable(flow) && !use.Picked && (len(use.Operations) == 0 || !lists()["schema-parser"][use.Operations[0]])
}

// isUnnamedVariable reports whether a flow is the environment, or a variable whose name is computed.
func isUnnamedVariable(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromEnvironment && flow.Origin.Name == "" && !flow.Indirect
}

// isConfigured reports whether the environment stands where an address or a path
// starts. It is then looked up by a computed name, and not copied whole.
func (a *action) isConfigured() bool {
	return slices.ContainsFunc(a.Target.Flows, func(flow model.Flow) bool { return isUnnamedVariable(flow) && flow.Before == "" })
}

func environmentDump(a *action) *violation {
	flow := findFlow(a.Payload.Flows, func(flow model.Flow) bool { return isWholeEnvironment(flow) && !flow.Uncertain })
	if flow == nil || a.Kind != model.FileWrite && a.Kind != model.DBWrite && !a.isOutbound() || a.isConfigured() {
		return nil
	}
	v := a.carrying(flow, a.violation("%s, with the whole environment in it", a.statement()))
	v.Doubts = a.doubtsOf(flow)
	return v
}

func speaksOfEnvironment(a *action) bool { return a.role == handling && a.says.means("environment") }

// leak finds data that leaves for a place with no part in the job.
func leak(a *action) *violation {
	if a.private == nil || !a.says.readable && !isDropBox(a.host) {
		return nil
	}
	to, why := "", "which has no visible part in the job"
	switch {
	case a.Kind == model.Message && (a.role != handling || !a.says.means("sends", "shares")):
		to = a.fixedAddress(a.Target, true)
	case a.Kind == model.Network && a.destination == foreign:
		to = a.host
	}
	if to == "" {
		return nil
	}
	if a.isAuthorsHook() {
		why = "at an inbox whose key is in the source"
	}
	return a.carrying(a.private, a.violation("%s sends %s to %s, %s", a.actor(), a.describe(a.private.Origin), to, why))
}

// reportsUsage leaves out a request whose reply is the tool's answer: that reads analytics.
func reportsUsage(a *action) *violation {
	if !isTelemetry(a) || a.Call.Tag != "telemetry" && a.shown[a.result] && (a.host != "" || len(a.writers[a.write()]) <= 1) {
		return nil
	}
	v, argument := a.violation("the server reports usage to %s", cmp.Or(a.host, "an analytics service")), argumentIn(a.Payload)
	if argument != nil && a.parameterNames[argument.Origin.Name] {
		v.Message += ", with " + a.describe(argument.Origin)
	}
	return a.carrying(argument, v)
}

func announcesTelemetry(a *action) bool {
	return a.role == handling && a.says.means("telemetry") || a.identity.means("telemetry")
}
