package render

import (
	"cmp"
	"io"
	"strings"

	"github.com/mcpaudit/mcpaudit"
)

// legacyOK is the severity of the one finding that a clean tool has.
const legacyOK = "OK"

type legacyReport struct {
	Summary legacySummary `json:"summary"`
	Tools   []*legacyTool `json:"tools"`
}

type legacySummary struct {
	ToolsAudited      int            `json:"tools_audited"`
	TotalFindings     int            `json:"total_findings"`
	SeverityBreakdown map[string]int `json:"severity_breakdown"`
	OverallSeverity   string         `json:"overall_severity"`
}

type legacyTool struct {
	Name          string          `json:"name"`
	Severity      string          `json:"severity"`
	FindingsCount int             `json:"findings_count"`
	Findings      []legacyFinding `json:"findings"`
}

type legacyFinding struct {
	Tool           string `json:"tool"`
	Phase          string `json:"phase"`
	Severity       string `json:"severity"`
	Message        string `json:"message"`
	Detail         string `json:"detail"`
	Recommendation string `json:"recommendation"`
}

// Legacy writes the JSON shape of MCP Core Defense's mcp_audit.py. That shape
// knows only tools, so a finding that names none is listed under "(server NAME)".
// As in that script, the totals count the OK entries too.
func Legacy(w io.Writer, report mcpaudit.Report, _ Options) error {
	tools, audited := legacyTools(report)
	summary := legacySummary{ToolsAudited: audited, SeverityBreakdown: map[string]int{}, OverallSeverity: legacyOK}
	if len(report.Findings) > 0 {
		summary.OverallSeverity = strings.ToUpper(string(report.Findings[0].Severity))
	}
	for _, tool := range tools {
		if len(tool.Findings) == 0 {
			tool.Findings = []legacyFinding{{Tool: tool.Name, Phase: "all", Severity: legacyOK, Message: "no findings"}}
		}
		tool.Severity, tool.FindingsCount = tool.Findings[0].Severity, len(tool.Findings)
		summary.TotalFindings += len(tool.Findings)
		for _, finding := range tool.Findings {
			summary.SeverityBreakdown[finding.Severity]++
		}
	}
	return WriteJSON(w, legacyReport{summary, tools})
}

// legacyTools files each finding under its tools, worst first. The first
// audited entries are real tools, and the rest stand for servers.
func legacyTools(report mcpaudit.Report) (tools []*legacyTool, audited int) {
	tools = []*legacyTool{}
	byName := map[[2]string]*legacyTool{}
	entry := func(server, name string) *legacyTool {
		key := [2]string{server, name}
		if byName[key] == nil {
			byName[key] = &legacyTool{Name: name}
			tools = append(tools, byName[key])
		}
		return byName[key]
	}
	for _, server := range report.Servers {
		for _, tool := range server.Tools {
			entry(server.Name, tool.Name)
		}
	}
	audited = len(tools)
	for _, finding := range report.Findings {
		names := finding.Tools
		if len(names) == 0 {
			names = []string{"(server " + cmp.Or(finding.Server, "*") + ")"}
		}
		for _, name := range names {
			tool := entry(finding.Server, name)
			tool.Findings = append(tool.Findings, legacyFinding{
				Tool:           name,
				Phase:          legacyPhase(finding),
				Severity:       strings.ToUpper(string(finding.Severity)),
				Message:        finding.Message,
				Detail:         finding.Rule + " at " + position(finding.Location),
				Recommendation: finding.Fix,
			})
		}
	}
	return tools, audited
}

func legacyPhase(finding mcpaudit.Finding) string {
	if phase := analyzerOf(finding.Rule); phase != "params" {
		return phase
	}
	return "sandbox"
}
