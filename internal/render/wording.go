package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// The phrases here are shared by text, Markdown and HTML. They are not escaped.

// maxNamed is how many of the tools that reach a finding are named in passing.
const maxNamed = 8

// maxRelated is how many of the sinks that a finding stands for are listed in passing.
const maxRelated = 12

func severities() []mcpaudit.Severity {
	return []mcpaudit.Severity{mcpaudit.Critical, mcpaudit.High, mcpaudit.Medium, mcpaudit.Low, mcpaudit.Info}
}

func analyzerOf(rule string) string {
	analyzer, _, _ := strings.Cut(rule, "/")
	return analyzer
}

// shownFindings parts what was found from what could not be seen. Info is left
// out unless verbose.
func shownFindings(report mcpaudit.Report, verbose bool) (found, unseen []mcpaudit.Finding) {
	for _, finding := range report.Findings {
		switch {
		case finding.Severity == mcpaudit.Info && !verbose:
		case analyzerOf(finding.Rule) == "coverage":
			unseen = append(unseen, finding)
		default:
			found = append(found, finding)
		}
	}
	return found, unseen
}

// groupBy gathers items with equal keys, in the order of each key's first item.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := index[k]; !known {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

func byRule(findings []mcpaudit.Finding) [][]mcpaudit.Finding {
	return groupBy(findings, func(f mcpaudit.Finding) [2]string { return [2]string{f.Rule, string(f.Severity)} })
}

func position(at mcpaudit.Location) string {
	if at.Line == 0 {
		return at.Path
	}
	return fmt.Sprintf("%s:%d:%d", at.Path, at.Line, at.Column)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// someOf lists at most limit names, and counts the rest.
func someOf(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// A fact is one labelled line about a finding or a rule.
type fact struct{ label, value string }

// findingFacts says whom a finding concerns, naming at most limit of each kind.
func findingFacts(finding mcpaudit.Finding, withServer bool, limit int) []fact {
	var facts []fact
	if withServer && finding.Server != "" {
		facts = append(facts, fact{"server", finding.Server})
	}
	add := func(label string, names []string) {
		if len(names) > 1 {
			label += "s"
		}
		if len(names) > 0 {
			facts = append(facts, fact{label, someOf(names, limit)})
		}
	}
	add("tool", finding.Tools)
	add("resource", finding.Resources)
	add("prompt", finding.Prompts)
	if finding.Confidence != "high" {
		facts = append(facts, fact{"confidence", finding.Confidence})
	}
	return facts
}

func countBySeverity(report mcpaudit.Report) map[mcpaudit.Severity]int {
	counts := map[mcpaudit.Severity]int{}
	for _, finding := range report.Findings {
		counts[finding.Severity]++
	}
	return counts
}

// tally counts the findings: "1 high, 2 info, 1 suppressed".
func tally(report mcpaudit.Report) string {
	var parts []string
	counts := countBySeverity(report)
	for _, severity := range severities() {
		if counts[severity] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[severity], severity))
		}
	}
	if len(parts) == 0 {
		parts = append(parts, "no findings")
	}
	if n := len(report.Audit.Suppressed); n > 0 {
		parts = append(parts, fmt.Sprintf("%d suppressed", n))
	}
	return strings.Join(parts, ", ")
}

// extent says how much a verdict covers. It always counts the servers whose
// tools were not audited, so that "clean" is never read as more than it is.
func extent(report mcpaudit.Report) string {
	var tools, unaudited, partial int
	for _, server := range report.Servers {
		tools += len(toolNames(server))
		switch {
		case server.ToolsComplete:
		case len(server.Tools) == 0:
			unaudited++
		default:
			partial++
		}
	}
	phrase := fmt.Sprintf("%s audited; tools not audited on %d of %s",
		plural(tools, "tool"), unaudited+partial, plural(len(report.Servers), "server"))
	if partial > 0 {
		phrase += fmt.Sprintf(" (%d audited in part)", partial)
	}
	return phrase
}

// verdictWords never gives the bare word "clean" over a server that was not audited.
func verdictWords(report mcpaudit.Report) string {
	switch n := unauditedCount(report); {
	case report.Verdict != mcpaudit.Clean || n == 0:
		return string(report.Verdict)
	case n == len(report.Servers):
		return "not audited"
	}
	return "partly audited"
}

func unauditedCount(report mcpaudit.Report) (n int) {
	for _, server := range report.Servers {
		if server.Verdict == mcpaudit.Unaudited {
			n++
		}
	}
	return n
}

// toolNames lists a name once, however many variants it has.
func toolNames(server mcpaudit.Server) []string {
	var names []string
	for _, variants := range groupBy(server.Tools, func(tool mcpaudit.Tool) string { return tool.Name }) {
		names = append(names, variants[0].Name)
	}
	return names
}

// serverExtent says what was read of one server.
func serverExtent(server mcpaudit.Server) string {
	parts := []string{plural(len(toolNames(server)), "tool")}
	switch {
	case server.ToolsComplete:
	case len(server.Tools) == 0:
		parts[0] = "tools not audited"
	default:
		parts[0] = "at least " + parts[0]
	}
	if n := len(server.Resources); n > 0 {
		parts = append(parts, plural(n, "resource"))
	}
	if n := len(server.Prompts); n > 0 {
		parts = append(parts, plural(n, "prompt"))
	}
	if !hasSource(server) && len(server.Tools) > 0 {
		parts = append(parts, "code not seen")
	}
	return strings.Join(parts, ", ")
}

// serverOrigin tells apart servers of one name: "config .mcp.json".
func serverOrigin(server mcpaudit.Server) string {
	return strings.TrimSpace(server.Kind + " " + server.Location.Path)
}

func hasSource(server mcpaudit.Server) bool { return server.Kind == string(model.KindSource) }

// applicableDefences returns none where no defence applies, as a table of
// "not applicable" tells the reader nothing.
func applicableDefences(server mcpaudit.Server) []mcpaudit.Defence {
	if slices.ContainsFunc(server.Defences, func(d mcpaudit.Defence) bool { return d.State != string(model.NotApplicable) }) {
		return server.Defences
	}
	return nil
}

// skippedFacts lists the paths that were left out, under their reason.
func skippedFacts(report mcpaudit.Report, limit int) []fact {
	var facts []fact
	for _, group := range groupBy(report.Audit.Skipped, func(skip mcpaudit.Skip) string { return skip.Reason }) {
		paths := make([]string, len(group))
		for i, skip := range group {
			paths[i] = skip.Path
		}
		facts = append(facts, fact{"skipped", someOf(paths, limit) + " (" + group[0].Reason + ")"})
	}
	return facts
}

func suppression(suppressed mcpaudit.Suppressed) string {
	phrase := fmt.Sprintf("%s at %s, by %s", suppressed.Finding.Rule, position(suppressed.Finding.Location), suppressed.By)
	if suppressed.Reason != "" {
		phrase += ": " + suppressed.Reason
	}
	return phrase
}
