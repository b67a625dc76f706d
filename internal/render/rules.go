package render

import (
	"io"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
	"github.com/mcpaudit/mcpaudit/rules"
)

// Rules writes a line for each rule, grouped by analyzer.
func Rules(w io.Writer, opts Options) error {
	p := newPrinter(w, opts)
	all := rules.All()
	idColumns := 0
	for _, rule := range all {
		idColumns = max(idColumns, len(rule.ID))
	}
	for _, family := range byAnalyzer(all) {
		for _, rule := range family {
			severity := severityOf(rule)
			p.line(pad(rule.ID, idColumns+2), p.paint(severityStyle(severity), pad(string(severity), len("critical  "))), rule.Summary)
		}
		p.line()
	}
	p.line(p.paint(faint, plural(len(all), "rule")+`; "mcpaudit explain RULE" describes one`))
	return p.Flush()
}

// RulesJSON writes every rule but for its examples.
func RulesJSON(w io.Writer, _ Options) error {
	type described struct {
		ID          string            `json:"id"`
		Severity    mcpaudit.Severity `json:"severity"`
		Summary     string            `json:"summary"`
		Explanation string            `json:"explanation"`
		Fix         string            `json:"fix"`
		CWE         []int             `json:"cwe"`
		OWASP       []string          `json:"owasp"`
	}
	var all []described
	for _, rule := range rules.All() {
		all = append(all, described{rule.ID, severityOf(rule), rule.Summary, rule.Explanation, rule.Fix, append([]int{}, rule.CWE...), strings.Fields(rule.OWASP)})
	}
	return WriteJSON(w, map[string]any{"rules": all})
}

// Explain writes what a rule finds, why that matters, the fix and its examples.
func Explain(w io.Writer, rule model.Rule, opts Options) error {
	p := newPrinter(w, opts)
	p.line(p.headline(mcpaudit.Finding{Rule: rule.ID, Severity: severityOf(rule), Summary: rule.Summary}))
	p.paragraph(plain, "", faint, strings.Join(references(rule), ", "))
	for paragraph := range strings.SplitSeq(rule.Explanation, "\n\n") {
		p.line()
		p.paragraph(plain, "", plain, paragraph)
	}
	p.line()
	p.paragraph(frame, "fix: ", plain, rule.Fix)
	p.line()
	p.paragraph(frame, "set aside: ", plain, "in .mcpaudit.yml, for one finding by its fingerprint, or for a server, tool or path:")
	p.line("    ignore:")
	p.line("      - {rule: ", rule.ID, ", tool: NAME, reason: WHY}")
	p.paragraph(plain, spaces(len("set aside: ")), plain, "or, with --trust-target, in a comment on or above its line:")
	p.line("    # mcpaudit: ignore[", rule.ID, "] WHY")
	p.paragraph(plain, spaces(len("set aside: ")), plain, "or with all that is known today: --format baseline writes a file for --baseline.")
	p.example(bad, "reported", rule.Bad)
	p.example(good, "not reported", rule.Good)
	return p.Flush()
}

func (p *printer) example(emphasis style, label string, example model.Example) {
	for _, file := range example {
		p.line()
		p.line(p.paint(emphasis, label+": "), file.Name)
		for _, line := range exampleLines(file) {
			p.line("    ", line)
		}
	}
}

// exampleLines escapes an example, as some show hidden characters. Long lines
// are cut, as others show padding.
func exampleLines(file model.ExampleFile) []string {
	const maxColumns = 400
	lines := strings.Split(strings.TrimRight(file.Content, "\n"), "\n")
	for i, line := range lines {
		lines[i] = clipEnd(escape.Text(strings.ReplaceAll(line, "\t", "    ")), maxColumns)
	}
	return lines
}

func byAnalyzer(all []model.Rule) [][]model.Rule {
	return groupBy(all, func(rule model.Rule) string { return analyzerOf(rule.ID) })
}

func severityOf(rule model.Rule) mcpaudit.Severity { return mcpaudit.Severity(rule.Severity.String()) }

func references(rule model.Rule) []string {
	names := weaknesses(rule.CWE)
	if rule.OWASP != "" {
		names = append(names, "OWASP "+rule.OWASP)
	}
	return names
}

func weaknesses(cwe []int) []string {
	var names []string
	for _, id := range cwe {
		names = append(names, "CWE-"+strconv.Itoa(id))
	}
	return names
}
