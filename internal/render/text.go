package render

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// Text writes the decision, the findings as a compiler's diagnostics, what each tool does and what
// was not seen. On a terminal the decision comes after these. The verdict is the last line.
func Text(w io.Writer, report mcpaudit.Report, opts Options) error {
	p := newPrinter(w, opts)
	found, unseen := shownFindings(report, opts.Verbose)
	servers := byUrgency(report)
	if !opts.Terminal {
		p.rows(servers)
		p.cards(servers)
	}
	for _, group := range byRule(found) {
		p.diagnostics(group, len(report.Servers) > 1)
	}
	p.servers(servers)
	p.unseen(report, unseen)
	// The cards name the unknown libraries, which is enough for a reader who teaches none.
	if opts.Verbose || len(report.Audit.Taught) > 0 {
		for _, fact := range libraryFacts(report.Audit, p.limit(maxNamed)) {
			p.paragraph(faint, fact.label+": ", faint, fact.value)
		}
	}
	p.digests(report.Audit.Targets)
	p.triage(slices.Concat(found, unseen))
	if opts.Terminal {
		p.line()
		p.cards(servers)
		p.rows(servers)
	}
	if hidden := len(report.Findings) - len(found) - len(unseen); hidden > 0 {
		p.paragraph(faint, "note: ", faint, plural(hidden, "info finding")+" not shown; use --verbose")
	}
	p.conclusion(report)
	return p.Flush()
}

// Summary writes a line for each of the worst findings, and the verdict. It
// goes with a report that was written to a file.
func Summary(w io.Writer, report mcpaudit.Report, opts Options) error {
	p := newPrinter(w, opts)
	shown := 0
	for _, finding := range report.Findings {
		if finding.Severity == mcpaudit.Info && !opts.Verbose {
			continue
		}
		if shown++; shown > opts.limit(20) {
			p.line(p.paint(faint, fmt.Sprintf("%s and %d more in the report", ellipsis, len(report.Findings)-shown+1)))
			break
		}
		p.line(escape.Text(position(finding.Location)), ": ", p.headline(finding))
	}
	if len(report.Servers) > 1 {
		p.rows(byUrgency(report))
	}
	p.conclusion(report)
	return p.Flush()
}

func (p *printer) headline(finding mcpaudit.Finding) string {
	label := fmt.Sprintf("%s[%s]", finding.Severity, finding.Rule)
	return p.paint(severityStyle(finding.Severity), label) + p.paint(strong, ": "+finding.Summary)
}

// diagnostics prints the findings of one rule. Once the reader has seen a few
// in full, the place and the message are enough.
func (p *printer) diagnostics(group []mcpaudit.Finding, withServer bool) {
	inFull := 3
	if group[0].Severity.AtLeast(mcpaudit.High) {
		inFull = 10
	}
	inFull = p.limit(inFull)
	// New words are shown whole, since any of them may be the ones that matter.
	if len(group)-1 <= inFull || slices.ContainsFunc(group, func(f mcpaudit.Finding) bool { return f.Rewordings != nil }) {
		inFull = len(group)
	}
	for _, finding := range group[:inFull] {
		p.diagnostic(finding, withServer)
	}
	if rest := group[inFull:]; len(rest) > 0 {
		p.line(p.headline(rest[0]), p.paint(faint, fmt.Sprintf(" (%d more)", len(rest))))
		p.briefly("  --> ", rest)
		p.line()
	}
}

// briefly lists findings by place and message, with a message that several
// share printed once. None of high severity is left out.
func (p *printer) briefly(lead string, findings []mcpaudit.Finding) {
	shown := findings
	if !findings[0].Severity.AtLeast(mcpaudit.High) {
		shown = findings[:min(len(findings), p.limit(10))]
	}
	for _, alike := range groupBy(shown, func(f mcpaudit.Finding) string { return f.Message }) {
		if len(alike) == 1 {
			p.placed(p.paint(frame, lead), len(lead), alike[0].Location, alike[0].Message)
			continue
		}
		for _, finding := range alike {
			p.line(p.paint(frame, lead), escape.Text(position(finding.Location)))
		}
		p.paragraph(plain, spaces(len(lead)), plain, alike[0].Message)
	}
	if more := len(findings) - len(shown); more > 0 {
		p.line(spaces(len(lead)), p.paint(faint, fmt.Sprintf("%s and %d more; use --verbose", ellipsis, more)))
	}
}

// placed prints a position and a message after a lead of hang columns: on one
// line if they fit. A position is never wrapped, so that it can be clicked.
func (p *printer) placed(lead string, hang int, at mcpaudit.Location, message string) {
	place, prose := escape.Text(position(at)), escape.Prose(message)
	if hang+columns(place)+len(": ")+columns(prose) <= pageColumns {
		p.line(lead, place, ": ", prose)
		return
	}
	p.line(lead, place, ":")
	p.paragraph(plain, spaces(hang), plain, message)
}

func (p *printer) diagnostic(finding mcpaudit.Finding, withServer bool) {
	gutter := gutterColumns(finding.Location)
	p.line(p.headline(finding))
	p.line(spaces(gutter), p.paint(frame, "--> "), escape.Text(position(finding.Location)))
	if len(finding.Location.Excerpt) > 0 && finding.Rewordings == nil {
		p.line(p.paint(frame, spaces(gutter)+" |"))
		p.excerpt(finding.Location, gutter, severityStyle(finding.Severity))
	}
	lead := spaces(gutter) + " = "
	p.paragraph(frame, lead, strong, finding.Message)
	for _, fact := range findingFacts(finding, withServer, p.limit(maxNamed)) {
		p.paragraph(frame, lead+fact.label+": ", plain, fact.value)
	}
	p.rewordings(lead, finding.Rewordings)
	if len(finding.Flow) > 0 {
		p.line(p.paint(frame, lead+"trace:"))
		p.trace(finding, len(lead))
	}
	if len(finding.Related) > 0 {
		p.line(p.paint(frame, lead+"places:"))
		p.related(finding, len(lead))
	}
	p.advice(frame, lead+"fix: ", finding.Fix)
	if p.Verbose {
		p.line(p.paint(frame, lead+"ignore: "), escape.Text(ignoreEntry(finding)))
	}
	p.line()
}

// related lists the sinks that a finding stands for, with a message that several share printed once.
func (p *printer) related(finding mcpaudit.Finding, indent int) {
	shown := finding.Related[:min(len(finding.Related), p.limit(maxRelated))]
	for _, alike := range groupBy(shown, func(sink mcpaudit.Step) string { return sink.Message }) {
		if len(alike) == 1 && !strings.HasPrefix(finding.Message, alike[0].Message) {
			p.placed(spaces(indent), indent+2, alike[0].Location, alike[0].Message)
			continue
		}
		for _, sink := range alike {
			p.line(spaces(indent), escape.Text(position(sink.Location)))
		}
		if !strings.HasPrefix(finding.Message, alike[0].Message) {
			p.paragraph(plain, spaces(indent+2), plain, alike[0].Message)
		}
	}
	if more := len(finding.Related) - len(shown); more > 0 {
		p.line(spaces(indent), p.paint(faint, fmt.Sprintf("%s and %d more; use --verbose", ellipsis, more)))
	}
}

// trace prints the steps, each with its line of source unless that was just shown.
func (p *printer) trace(finding mcpaudit.Finding, indent int) {
	digits := len(strconv.Itoa(len(finding.Flow)))
	hang := indent + digits + len(". ")
	var previous mcpaudit.Location
	// A long trace keeps its ends, and every step that says more than where control went.
	const ends = 3
	elided := 0
	for i, step := range finding.Flow {
		at := step.Location
		if n := len(finding.Flow); !p.Verbose && n > 2*ends+2 && i >= ends && i < n-ends && strings.HasSuffix(step.Message, " this call") {
			elided++
			continue
		}
		if elided > 0 {
			p.line(spaces(hang), p.paint(faint, ellipsis+" "+plural(elided, "more call")))
			elided = 0
		}
		p.placed(p.paint(frame, fmt.Sprintf("%*d. ", indent+digits, i+1)), hang, at, step.Message)
		if len(at.Excerpt) > 0 && !sameLine(at, previous) && !sameLine(at, finding.Location) {
			row := fitLine(printableLines(at)[0], pageColumns-hang-len("| "))[0]
			p.line(spaces(hang), p.paint(frame, "| "), p.paint(faint, row.Before), p.paint(strong, row.Marked), p.paint(faint, row.After))
		}
		previous = at
	}
}

func sameLine(a, b mcpaudit.Location) bool { return a.Path == b.Path && a.Line == b.Line }

// unseen prints the coverage findings, and what was left out on purpose.
func (p *printer) unseen(report mcpaudit.Report, findings []mcpaudit.Finding) {
	skipped := skippedFacts(report, p.limit(3))
	if len(findings)+len(skipped) == 0 {
		return
	}
	p.line(p.paint(strong, "not seen"))
	for _, group := range byRule(findings) {
		p.line("  ", p.headline(group[0]))
		p.briefly("    --> ", group)
		for _, finding := range group {
			p.related(finding, len("    --> "))
		}
		p.paragraph(frame, "      = fix: ", plain, sharedFix(group))
		for _, finding := range group {
			if p.Verbose {
				p.line(p.paint(frame, "      = ignore: "), escape.Text(ignoreEntry(finding)))
			}
		}
	}
	for _, fact := range skipped {
		p.paragraph(faint, "  "+fact.label+": ", plain, fact.value)
	}
	p.line()
}

func (p *printer) conclusion(report mcpaudit.Report) {
	if p.Verbose {
		for _, suppressed := range report.Audit.Suppressed {
			p.paragraph(faint, "suppressed: ", plain, suppression(suppressed))
		}
	}
	for _, note := range report.Audit.Notes {
		p.paragraph(caution, "note: ", plain, note)
	}
	emphasis := good
	switch report.Verdict {
	case mcpaudit.Clean:
		if unauditedCount(report) > 0 {
			emphasis = caution
		}
	case mcpaudit.Review:
		emphasis = caution
	case mcpaudit.Reject:
		emphasis = bad
	}
	p.line(p.paint(emphasis, "verdict: "+verdictWords(report)), " (", tally(report), "); ", extent(report))
}
