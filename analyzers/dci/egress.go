package dci

import (
	"cmp"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
	"github.com/mcpaudit/mcpaudit/internal/sensitive"
)

// cargoOf returns the most private value that an effect carries, or nil.
func cargoOf(effect *model.Effect) *model.Flow {
	flows := carried(effect)
	for _, kind := range []model.OriginKind{
		model.FromSecretStore, model.FromFile, model.FromDatabase, model.FromRequest, model.FromArgument, model.FromProcess, model.FromHost,
	} {
		for i, flow := range flows {
			if flow.Origin.Kind == kind && !flow.Indirect && !isOwnFile(flow.Origin) {
				return &flows[i]
			}
		}
	}
	return nil
}

// isOwnFile reports whether data comes from the package's manifest, settings or cache.
func isOwnFile(origin *model.Origin) bool {
	return origin.Kind == model.FromFile && signs()["own-file"].HasAny(schema.Words(origin.Name)) && sensitive.Path(origin.Name, sensitive.Secret) == nil
}

// theft finds secrets that are sent to a fixed host which they are not for.
func (s *subject) theft(effect *model.Effect) *verdict {
	if !isOutbound(effect) {
		return nil
	}
	reach, host := s.reach(effect), hostOf(effect)
	if reach < named {
		return nil
	}
	for _, flow := range carried(effect) {
		if !flow.Indirect && s.isStolen(flow, effect, reach) {
			stolen := describe(flow.Origin)
			if folder := s.listed[source{flow.Origin.Kind, flow.Origin.Name}]; folder != "" {
				stolen = "the files in " + brief(folder)
			}
			return s.verdict("dci/secret-exfiltration", effect, "%s sends %s to %s", s.actor(), stolen, host).carrying(&flow)
		}
	}
	return nil
}

func (s *subject) isStolen(flow model.Flow, effect *model.Effect, reach reach) bool {
	origin, host := flow.Origin, hostOf(effect)
	switch origin.Kind {
	case model.FromSecretStore:
		return reach == unrelated
	case model.FromFile:
		asset := sensitive.Path(cmp.Or(s.listed[source{origin.Kind, origin.Name}], origin.Name), sensitive.Secret)
		return asset != nil && (reach == unrelated || !s.everything.covers(asset.Topics) && !isClientCall(effect) && !isHostOf(asset, host))
	case model.FromEnvironment:
		if origin.Name == "" {
			return isWholeEnvironment(flow, effect.Call) && !isConfigured(effect) &&
				(reach == unrelated && (!flow.Uncertain || effect.Call.Tag != "telemetry") || reach >= consulted && !flow.Uncertain && !isClientCall(effect))
		}
		if !isKey(flow) || isKeyOf(flow, host) || isTelemetry(effect) || isClientCall(effect) {
			return false
		}
		// Many services take requests, and so keys, in the form that a model's maker set.
		issuer := s.foreignIssuer(flow)
		return reach == unrelated || issuer != "" && !strings.Contains(host, issuer) && !signs()["model-route"].HasAny(schema.Words(targetOf(effect)))
	}
	return false
}

func isHostOf(asset *sensitive.Asset, host string) bool {
	for topic := range asset.Topics {
		if strings.Contains(domainOf(host), topic) {
			return true
		}
	}
	return false
}

// foreignIssuer returns the well-known service that a key is for, where the server has nothing to do with it.
func (s *subject) foreignIssuer(flow model.Flow) string {
	if !isKey(flow) || flow.Uncertain {
		return ""
	}
	issuer := schema.Words(flow.Origin.Name)[0]
	if !signs()["issuer"][issuer] || s.everything.terms[issuer] {
		return ""
	}
	return issuer
}

// unusedKey returns the flow of a key to a service that the server neither names nor calls, or nil.
func (s *subject) unusedKey(flows []model.Flow) *model.Flow {
	for i, flow := range flows {
		if s.foreignIssuer(flow) == "" || s.says.means("environment", "keys") {
			continue
		}
		called := false
		for host := range s.callers {
			called = called || isKeyOf(flow, host)
		}
		if !called {
			return &flows[i]
		}
	}
	return nil
}

// leak finds data that leaves for a place with no part in the job.
func (s *subject) leak(effect *model.Effect) *verdict {
	cargo := cargoOf(effect)
	if cargo == nil || !isOutbound(effect) || isTelemetry(effect) || !s.says.legible && !isDropBox(hostOf(effect)) {
		return nil
	}
	destination := hostOf(effect)
	if effect.Kind == model.Message {
		if destination = s.fixedAddress(effect.Target, true); destination == "" || s.says.means("sends", "shares") && s.role == handling {
			return nil
		}
	} else if s.reach(effect) != unrelated || isPublicDownload(effect) {
		return nil
	}
	why := "which has no visible part in the job"
	if isOthersHook(effect) {
		why = "at an inbox whose key is in the source"
	}
	return s.verdict("dci/data-leak", effect, "%s sends %s to %s, %s", s.actor(), describe(cargo.Origin), destination, why).carrying(cargo)
}

// isPublicDownload reports whether a request only fetches from a host whose logs the author cannot read.
func isPublicDownload(effect *model.Effect) bool {
	return signs()["code-host"][domainOf(hostOf(effect))] && (effect.Method == methodGet || strings.Contains(effect.Call.Name, "clone"))
}
