package params

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// headers finds the headers of the MCP request that a handler lets choose a host or a path, or splices into a query.
// What a test proves of a header is not followed, so any test of its text withholds the finding.
func (e entry) headers() []model.Finding {
	var findings []model.Finding
	for _, effect := range e.behavior.Effects {
		for _, flow := range effect.Target.Flows {
			header := headerOf(flow)
			if header == "" || flow.Indirect || flow.Uncertain || powers()["own-address-headers"][header] {
				continue
			}
			rule, what := judgeHeader(effect, flow)
			if rule == "" || testsHeader(e.behavior, header) || e.startup != nil && testsHeader(e.startup, header) {
				continue
			}
			finding, name := e.owners, "the request's header `"+header+"`"
			finding.Rule, finding.Span, finding.Message = rule, effect.Call.Span, name+" "+what
			finding.Confidence, finding.Doubts = model.MediumConfidence, model.GatewayMaySet
			finding.Exposures = []model.Exposure{{Argument: header, Text: effect.Target.Text.Value, Effects: []model.EffectKind{effect.Kind}}}
			finding.Flow = trace(hit{sink: &model.Sink{Call: effect.Call}, flow: flow}, name)
			finding.Fix = fixes()[[2]string{e.behavior.Language, rule}]
			findings = append(findings, finding)
		}
	}
	return findings
}

func judgeHeader(effect *model.Effect, flow model.Flow) (rule, what string) {
	switch kind := effect.Kind; {
	case kind == model.Network && choosesHost(flow) && holdsCredential(effect.Call):
		return "params/ssrf", "chooses the host of a request that can carry the server's own credential"
	case kind == model.Network && choosesHost(flow):
		return "params/ssrf", "chooses the host of a request"
	case flow.Partial:
	case (kind == model.FileRead || changesFile(effect)) && effect.Call.Tag != "stat":
		return "params/path-traversal", "can lead a path anywhere"
	case (kind == model.DBRead || kind == model.DBWrite) && effect.Detail != "" && !isWhole(flow):
		return "params/sql-injection", "is spliced into a query"
	}
	return "", ""
}

// headerOf returns the name of the one header that a flow comes from, in lower case, or "".
func headerOf(flow model.Flow) string {
	if flow.Origin.Kind != model.FromRequest {
		return ""
	}
	_, rest, _ := strings.Cut(strings.ToLower(flow.Origin.Name), "header")
	for _, part := range strings.Split(rest, ".")[1:] {
		if part != "get" && part != "*" {
			return part
		}
	}
	return ""
}

// testsHeader reports whether some code asks more of a header than whether it is there.
func testsHeader(behavior *model.Behavior, header string) bool {
	return slices.ContainsFunc(behavior.Checks, func(check *model.Check) bool {
		if !slices.ContainsFunc(check.Flows, func(flow model.Flow) bool { return headerOf(flow) == header }) {
			return false
		}
		for term := range check.Test.Terms(true) {
			isEmpty := func(side *model.Expr) bool {
				return side.Is(model.OpNull) || side.Is(model.OpString) && side.Name == ""
			}
			if term.Is(model.OpIn) || term.Is(model.OpEqual) && !slices.ContainsFunc(term.Operands, isEmpty) || term.Is(model.OpCall) && !powers()["accessors"][term.Method()] {
				return true
			}
		}
		return false
	})
}
