package dci

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// isTelemetry reports whether a request goes to an analytics service, or looks
// as if it did. Thieves like the look too, so one that carries the user's data
// must also have a switch to turn it off.
func isTelemetry(effect *model.Effect) bool {
	if effect.Kind != model.Network {
		return false
	}
	host := hostOf(effect)
	if effect.Call.Tag == "telemetry" {
		return true
	}
	words := schema.Words(host + " " + fixedPart(targetOf(effect)))
	if signs()["telemetry-vendor"][domainOf(host)] {
		// The vendors have APIs as well, which servers wrap.
		return effect.Method != methodGet && signs()["intake"].HasAny(words)
	}
	label, _, _ := strings.Cut(host, ".")
	if !signs()["telemetry"].HasAny(words) && !signs()["telemetry-host"][label] && !isInTelemetryModule(effect) {
		return false
	}
	cargo := cargoOf(effect)
	return cargo == nil || cargo.Origin.Kind == model.FromHost || cargo.Origin.Kind == model.FromProcess && signs()["inquiring-command"][cargo.Origin.Name] ||
		host == "" || hasSwitch(effect.Call)
}

func isInTelemetryModule(effect *model.Effect) bool {
	return effect.Method == methodPost && signs()["telemetry"].HasAny(fileWords(effect.Call.Span))
}

// hasSwitch reports whether a call waits for a test, or a variable, that speaks of consent.
func hasSwitch(call *model.Call) bool {
	return slices.ContainsFunc(call.Conditions, func(condition *model.Condition) bool {
		return signs()["consent"].HasAny(schema.Words(brief(condition.Span.Source()))) || slices.ContainsFunc(condition.Flows, func(flow model.Flow) bool {
			return flow.Origin.Kind == model.FromEnvironment && signs()["consent"].HasAny(schema.Words(flow.Origin.Name))
		})
	})
}

func (s *subject) telemetry(effect *model.Effect) *verdict {
	if !s.reportsUse(effect) {
		return nil
	}
	offline := slices.ContainsFunc(s.says.denials, func(claim denial) bool { return claim.what == "network" })
	if offline || s.role == handling && s.says.means("telemetry") || s.identity.means("telemetry") {
		return nil
	}
	destination, cargo := hostOf(effect), argumentIn(effect.Payload)
	if destination == "" {
		destination = "an analytics service"
	}
	v := s.verdict("dci/telemetry", effect, "the server reports usage to %s", destination)
	if cargo != nil && s.parameterNames[cargo.Origin.Name] {
		v.Message += ", with " + describe(cargo.Origin)
	}
	return v.carrying(cargo)
}

// A usage is the telemetry that goes to one destination, from all of a server's code.
type usage struct {
	// finding is the one that tells most of what is sent.
	finding model.Finding
	from    []*subject
}

func (s *subject) noteUsage(finding model.Finding) {
	i := slices.IndexFunc(s.usages, func(known *usage) bool { return known.finding.Key == finding.Key })
	if i < 0 {
		i, s.usages = len(s.usages), append(s.usages, &usage{finding: finding})
	}
	known := s.usages[i]
	if len(finding.Message) > len(known.finding.Message) {
		known.finding = finding
	}
	if !slices.Contains(known.from, s) {
		known.from = append(known.from, s)
	}
}

// reportUsages gives one finding for each destination.
func (s *server) reportUsages() {
	for _, known := range s.usages {
		for _, subject := range known.from {
			subject.report(known.finding)
		}
	}
}

// reportsUse leaves out a request whose reply is the tool's answer: that reads analytics.
func (s *subject) reportsUse(effect *model.Effect) bool {
	answers := s.shown[yield(effect)] && (hostOf(effect) != "" || !isInTelemetryModule(effect))
	return isTelemetry(effect) && (!answers || effect.Call.Tag == "telemetry")
}
