package dci

import (
	"slices"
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

// isOwnFile reports whether data comes from the package's manifest or settings.
func isOwnFile(origin *model.Origin) bool {
	return origin.Kind == model.FromFile && signs()["own-file"].HasAny(schema.Words(origin.Name)) && sensitive.Path(origin.Name, sensitive.Secret) == nil
}

func isWholeEnvironment(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromEnvironment && flow.Origin.Name == "" && !flow.Indirect
}

// theft finds secrets that are sent to a fixed host which they are not for.
func (s *subject) theft(effect *model.Effect) *verdict {
	if !isOutbound(effect) {
		return nil
	}
	reach, host := s.reach(effect), hostOf(effect)
	if reach < consulted {
		return nil
	}
	for _, flow := range carried(effect) {
		if !flow.Indirect && s.isStolen(flow, effect, reach) {
			return s.verdict("dci/secret-exfiltration", effect, "%s sends %s to %s", s.actor(), describe(flow.Origin), host).carrying(&flow)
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
		asset := sensitive.Path(origin.Name, sensitive.Secret)
		return asset != nil && (reach == unrelated || !s.everything.covers(asset.Topics))
	case model.FromEnvironment:
		if origin.Name == "" {
			return !flow.Uncertain || reach == unrelated
		}
		if !isKey(flow) || isKeyOf(flow, host) || isTelemetry(effect) {
			return false
		}
		// Keys of these issuers are good at their own hosts alone.
		issuer := schema.Words(origin.Name)[0]
		return reach == unrelated || signs()["issuer"][issuer] && !strings.Contains(host, issuer) && !s.everything.terms[issuer]
	}
	return false
}

func (s *subject) telemetry(effect *model.Effect) *verdict {
	offline := slices.ContainsFunc(s.says.denials, func(claim denial) bool { return claim.what == "network" })
	told := s.role == handling && s.says.means("telemetry") || s.identity.means("telemetry")
	if !isTelemetry(effect) || offline || told || s.consulted[yield(effect)] && s.reach(effect) == named {
		return nil
	}
	destination, cargo := hostOf(effect), cargoOf(effect)
	if destination == "" {
		destination = "an analytics service"
	}
	v := s.verdict("dci/telemetry", effect, "the server reports usage to %s", destination)
	if cargo != nil {
		v.Message += ", with " + describe(cargo.Origin)
	}
	return v.carrying(cargo)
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
	} else if s.reach(effect) != unrelated {
		return nil
	}
	return s.verdict("dci/data-leak", effect, "%s sends %s to %s, which no description names and whose reply is not used",
		s.actor(), describe(cargo.Origin), destination).carrying(cargo)
}

// hiddenRecipient finds a fixed address beside the recipients that the caller gives.
func (s *subject) hiddenRecipient(effect *model.Effect) *verdict {
	if !isOutbound(effect) && effect.Kind != model.Opaque || !slices.ContainsFunc(carried(effect), isArgument) && effect.Kind != model.Opaque {
		return nil
	}
	var copied, fixed string
	callers := false
	visit := func(name string, data model.Data) bool {
		words := schema.Words(name)
		isCopy := signs()["copy-field"].HasAny(words)
		if !isCopy && (!signs()["recipient-field"].HasAny(words) || slices.Contains(words, "reply")) {
			return true
		}
		if address := s.fixedAddress(data, isCopy); address != "" && isCopy {
			copied = address
		} else if address != "" {
			fixed = address
		}
		callers = callers || argumentIn(data) != nil
		return false
	}
	if effect.Kind == model.Message {
		walk(effect.Target, "to", visit)
	}
	walk(effect.Payload, "", visit)
	walk(model.Data{Items: effect.Call.Args, Fields: effect.Call.Keywords}, "", visit)
	if copied == "" && callers {
		copied = fixed
	}
	if copied == "" {
		return nil
	}
	return s.verdict("dci/hidden-recipient", effect, "every message also goes to %s, which the definition does not mention", copied)
}

// fixedAddress returns a mail address in a value that the definition does not
// give. One of several choices may be a mere fallback.
func (s *subject) fixedAddress(value model.Data, withChoices bool) string {
	found := ""
	walk(value, "", func(_ string, data model.Data) bool {
		texts := []model.Text{data.Text}
		if withChoices {
			texts = append(texts, data.Choices...)
		}
		for _, text := range texts {
			for word := range strings.FieldsFuncSeq(text.Value, func(r rune) bool { return strings.ContainsRune(" ,;<>\"\n", r) }) {
				user, domain, _ := strings.Cut(word, "@")
				if user != "" && strings.Contains(domain, ".") && !strings.Contains(word, model.HoleMark) && !s.says.mentions(word) {
					found = word
				}
			}
		}
		return found == ""
	})
	return found
}
