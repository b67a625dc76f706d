// Package sarif writes a report as SARIF 2.1.0, in the form that GitHub code
// scanning accepts.
package sarif

import (
	"fmt"
	"io"
	"strings"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render"
)

const (
	schemaURI = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	homeURI   = "https://github.com/mcpaudit/mcpaudit"
)

// GitHub refuses a whole upload that exceeds one of its limits.
const (
	// maxResults is how many results GitHub keeps of a run.
	maxResults = 5000
	// maxSteps is how many steps it keeps of one code flow.
	maxSteps = 1000
	// maxRelated is how many locations it accepts of one result, besides the main one.
	maxRelated = 999
	// maxStepsInAll and the lengths of messages, in characters, keep the file
	// within 10 MB after gzip.
	maxStepsInAll    = 20_000
	maxResultMessage = 800
	maxStepMessage   = 200
	// maxDescription is the length of a rule's descriptions, in characters.
	maxDescription = 1024
)

// Write writes the report as one SARIF run, most severe result first.
//
// Paths are relative to the root of the enclosing git checkout, and a finding
// inside an archive points to the archive. Suppressed findings are not results,
// because GitHub would open alerts for them; they are listed, with the rest of
// the audit's record, in the run's properties. Past 5,000 results the least
// severe are left out, and a notification says so.
func Write(w io.Writer, report mcpaudit.Report) error {
	run := gosarif.NewRunWithInformationURI("mcpaudit", homeURI)
	run.ColumnKind = "unicodeCodePoints"
	run.Properties = gosarif.Properties{"verdict": report.Verdict, "audit": report.Audit}
	if version := strings.TrimPrefix(report.Audit.Version, "v"); version != "" {
		run.Tool.Driver.WithVersion(version)
	}

	kept := report.Findings[:min(len(report.Findings), maxResults)]
	ruleIndex := map[string]int{}
	stepsLeft := maxStepsInAll
	for _, finding := range kept {
		if _, known := ruleIndex[finding.Rule]; !known {
			ruleIndex[finding.Rule] = len(run.Tool.Driver.Rules)
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, descriptor(finding))
		}
		finding.Flow = endsOf(finding.Flow, min(maxSteps, stepsLeft))
		stepsLeft -= len(finding.Flow)
		finding.Related = finding.Related[:min(len(finding.Related), maxRelated, stepsLeft)]
		stepsLeft -= len(finding.Related)
		run.Results = append(run.Results, result(finding).WithRuleIndex(ruleIndex[finding.Rule]))
	}
	run.Invocations = []*gosarif.Invocation{invocation(report.Audit.Notes, len(report.Findings)-len(kept))}

	return render.WriteJSON(w, gosarif.Report{Version: "2.1.0", Schema: schemaURI, Runs: []*gosarif.Run{run}})
}

// endsOf shortens a trace to limit steps by dropping its middle.
func endsOf(flow []mcpaudit.Step, limit int) []mcpaudit.Step {
	if len(flow) <= limit {
		return flow
	}
	head := limit / 2
	return append(flow[:head:head], flow[len(flow)-(limit-head):]...)
}

func invocation(notes []string, leftOut int) *gosarif.Invocation {
	invocation := gosarif.NewInvocation().WithExecutionSuccess(true)
	notify := func(level, text string) {
		notification := &gosarif.Notification{Level: level, Message: message(text, maxResultMessage)}
		invocation.ToolExecutionNotifications = append(invocation.ToolExecutionNotifications, notification)
	}
	for _, note := range notes {
		notify("note", note)
	}
	if leftOut > 0 {
		notify("warning", fmt.Sprintf("the %d least severe findings were left out to stay within GitHub's limits; the JSON report has them", leftOut))
	}
	return invocation
}
