package mcpaudit

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/profile"
	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/shell/runner"
	"github.com/mcpaudit/mcpaudit/rules"
)

// A Profile is what a reviewer needs to know of a server in order to admit it.
type Profile struct {
	// Reason is the summary of its worst finding above info, or empty.
	Reason string `json:"reason"`
	// Secrets name the credentials that its code reads, or that its launch hands to it.
	Secrets []string `json:"secrets"`
	// OutsideContent are the tools that bring text which others wrote to the model.
	OutsideContent []string `json:"outside_content"`
	// RunsCode are the tools that run a command or code of the caller's.
	RunsCode []string `json:"runs_code"`
	// AnyHost are the tools that contact a host of the caller's choosing.
	AnyHost []string `json:"any_host"`
	// Unseen holds the summaries of its coverage findings, and NextSteps their advice where that is a command to run.
	Unseen    []string `json:"unseen"`
	NextSteps []string `json:"next_steps"`
	// Deny are a few tools without which no finding of DenyClears or worse would be left. It may be empty.
	Deny       []string `json:"deny"`
	DenyClears Severity `json:"deny_clears,omitempty"`
}

// A Remote is an address at which a server is reached.
type Remote struct {
	URL string `json:"url"`
	// Transport is "http", "sse" or "websocket".
	Transport string `json:"transport"`
	// Authentication says what the client is set to present. It is empty where that is nothing.
	Authentication string `json:"authentication"`
}

// A Dependency is an installed package that was swept.
type Dependency struct {
	Package Package `json:"package"`
	// Complete is false where some of its code could not be read or followed.
	Complete bool `json:"complete"`
}

// profile is given the server's findings that stand, worst first.
func (d *describer) profile(server *model.Server, findings []*decide.Finding) Profile {
	can := profile.Of(server)
	p := Profile{
		Secrets: convert(can.Secrets, d.secrets.Redact), OutsideContent: convert(can.Outside, d.secrets.Redact),
		RunsCode: convert(can.RunsCode, d.secrets.Redact), AnyHost: convert(can.AnyHost, d.secrets.Redact),
		Unseen: []string{}, NextSteps: []string{}, Deny: []string{},
	}
	settled := false
	for _, finding := range findings {
		rule, _ := rules.Lookup(finding.Rule)
		isGap := strings.HasPrefix(rule.ID, "coverage/")
		// Among equals, what was found says more than what was not seen, unless nothing was seen.
		if telling := isGap == isUnaudited(server); finding.Severity > model.Info && finding.Severity == findings[0].Severity && (p.Reason == "" || telling && !settled) {
			p.Reason, settled = rule.Summary, telling
		}
		if isGap && finding.Rule != "coverage/unknown-syntax" && !slices.Contains(p.Unseen, rule.Summary) {
			p.Unseen = append(p.Unseen, rule.Summary)
		}
		if step := d.secrets.Redact(finding.Fix); isGap && strings.HasSuffix(step, "`") && !slices.Contains(p.NextSteps, step) {
			p.NextSteps = append(p.NextSteps, step)
		}
	}
	for _, floor := range []model.Severity{model.Low, model.Medium, model.High} {
		if tools := toDeny(server, findings, floor); tools != nil {
			p.Deny, p.DenyClears = convert(tools, d.secrets.Redact), Severity(floor.String())
			break
		}
	}
	return p
}

// toDeny returns the few tools that alone reach the findings from floor upwards, or nil. No tool
// can be denied against a server that shows intent, or against code that also runs without it.
func toDeny(server *model.Server, findings []*decide.Finding, floor model.Severity) []string {
	const few = 5
	var tools []string
	atStart := sitesAtStart(server)
	for _, finding := range findings {
		if finding.Severity < floor {
			break
		}
		if finding.Severity == model.Critical || len(finding.Tools) == 0 || len(finding.Resources)+len(finding.Prompts) > 0 || atStart[finding.Span] {
			return nil
		}
		tools = append(tools, finding.Tools...)
	}
	slices.Sort(tools)
	tools = slices.Compact(tools)
	if len(tools) > few || !slices.ContainsFunc(server.Tools, func(tool *model.Tool) bool { return !slices.Contains(tools, tool.Name.Value) }) {
		return nil
	}
	return tools
}

func sitesAtStart(server *model.Server) map[model.Span]bool {
	sites := map[model.Span]bool{}
	for owner, behavior := range server.Behaviors() {
		for _, effect := range behavior.Effects {
			if owner == "" {
				sites[effect.Call.Span] = true
			}
		}
	}
	return sites
}

func isUnaudited(server *model.Server) bool {
	return len(server.Tools) == 0 && !server.ToolsComplete && !server.HasAuditedSource()
}

func (d *describer) remotes(server *model.Server) []Remote {
	return slices.Compact(convert(runner.Remotes(server.Launches), func(remote runner.Remote) Remote {
		return Remote{d.secrets.Setting("", remote.URL), remote.Transport, d.secrets.Redact(remote.Authentication)}
	}))
}

func (d *describer) dependency(dependency *model.Dependency) Dependency {
	hasGap := func(part *model.Server) bool {
		return slices.ContainsFunc(part.Gaps, func(gap model.Gap) bool {
			return slices.Contains([]model.GapKind{model.GapUnreadFile, model.GapUnreadableCode, model.GapLimit, model.GapParseError, model.GapUnswept, model.GapFault}, gap.Kind)
		})
	}
	return Dependency{*d.release(&dependency.Release), !slices.ContainsFunc(dependency.Parts, hasGap)}
}
