package render

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // for the page's style and script
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

var (
	//go:embed page/style.css
	pageStyle string
	//go:embed page/script.js
	pageScript string
)

// HTML writes the report as one page that requests nothing, and that can be
// read without its script.
func HTML(w io.Writer, report mcpaudit.Report, _ Options) error {
	p := newPage(w)
	found, unseen := shownFindings(report, true)
	p.head(report)
	p.verdict(report)
	p.decision(report)
	p.filters(report)
	p.printf("<main>\n")
	p.findings("findings", "Findings", found, len(report.Servers) > 1)
	p.servers(report)
	p.findings("unseen", "Not seen", unseen, len(report.Servers) > 1)
	p.record(report.Audit)
	p.printf("</main>\n<script>%s</script>\n</body>\n</html>\n", markup(pageScript))
	return p.Flush()
}

// markup is HTML of our own. Any other value is escaped on its way into a page.
type markup string

// prose is a sentence: its line breaks mean nothing, and its backticks mark code.
// It cannot go in an attribute.
type prose string

// A page writes HTML. html/template is not used because linking it keeps every
// method of every type in the binary, which slows each start.
type page struct {
	*bufio.Writer
	entities *strings.Replacer
}

func newPage(w io.Writer) page {
	return page{bufio.NewWriter(w), strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;")}
}

// printf writes format with its arguments escaped for text or a quoted
// attribute. Every verb is %s. A write error is kept until Flush.
func (p page) printf(format markup, args ...any) {
	escaped := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case markup:
			escaped[i] = arg
		case prose:
			escaped[i] = withCodeSpans(p.entities.Replace(escape.Prose(string(arg))))
		default:
			escaped[i] = p.entities.Replace(escape.Text(fmt.Sprint(arg)))
		}
	}
	fmt.Fprintf(p, string(format), escaped...)
}

// withCodeSpans sets the words between backticks as code.
func withCodeSpans(escaped string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(escaped, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !closed {
			return out.String() + escaped
		}
		out.WriteString(before + "<code>" + code + "</code>")
		escaped = after
	}
}

// head writes a content policy that admits only our own style and script, so
// that even a slip in escaping could run nothing and fetch nothing.
func (p page) head(report mcpaudit.Report) {
	digest := func(content string) string {
		sum := sha256.Sum256([]byte(content))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	p.printf(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'sha256-%s'; script-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s: %s · mcpaudit</title>
<style>%s</style>
</head>
<body>
`, digest(pageStyle), digest(pageScript), verdictWords(report), subject(report), markup(pageStyle))
}

func (p page) verdict(report mcpaudit.Report) {
	meaning := "Nothing worse than info was found in what was read."
	tone := report.Verdict
	switch report.Verdict {
	case mcpaudit.Clean:
		if unauditedCount(report) > 0 {
			tone = mcpaudit.Review
		}
	case mcpaudit.Review:
		meaning = "Something is doubtful, or could not be verified. Read the findings before you connect."
	case mcpaudit.Reject:
		meaning = "A finding is high or critical. Do not connect a rejected server until that is dealt with."
	}
	p.printf(`<header class="%s">
<p class="product">mcpaudit report <button id="theme" type="button" hidden>Light / dark</button></p>
<h1><span id="verdict">%s</span> <bdi>%s</bdi></h1>
<p>%s</p>
<p class="faint"><strong>%s</strong>; %s.</p>
`, tone, verdictWords(report), subject(report), meaning, tally(report), extent(report))
	for _, note := range report.Audit.Notes {
		p.printf("<p class=\"note\">%s</p>\n", prose(note))
	}
	p.printf("</header>\n")
}

// filters writes the controls, which stay hidden unless the script runs.
func (p page) filters(report mcpaudit.Report) {
	p.printf(`<nav>
<a href="#decision">Decision</a> <a href="#findings">Findings</a> <a href="#servers">Says and does</a> <a href="#unseen">Not seen</a> <a href="#record">Record</a>
<form id="filters" hidden>
`)
	counts := countBySeverity(report)
	for _, severity := range severities() {
		if counts[severity] > 0 {
			p.printf("<label class=\"%s\"><input type=\"checkbox\" name=\"severity\" value=\"%s\" checked> %s %s</label>\n",
				severity, severity, counts[severity], severity)
		}
	}
	p.printf(`<select name="rule" aria-label="Rule"><option value="">All rules</option>`)
	ids := make([]string, len(report.Findings))
	for i, finding := range report.Findings {
		ids[i] = finding.Rule
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		p.printf("<option>%s</option>", id)
	}
	p.printf(`</select>
<input type="search" name="words" placeholder="Tool, file or words" aria-label="Search">
<label><input type="checkbox" name="undisclosed"> undisclosed only</label>
<output id="shown"></output>
</form>
</nav>
`)
}

func (p page) findings(id, title string, findings []mcpaudit.Finding, withServer bool) {
	// With more than this open, the page is a wall and its later sections are lost.
	const maxOpen = 5
	p.printf("<section id=\"%s\">\n<h2>%s</h2>\n", id, title)
	if len(findings) == 0 {
		p.printf("<p class=\"faint\">Nothing to report.</p>\n")
	}
	for i, finding := range findings {
		var open markup
		if (i < maxOpen || finding.Rewordings != nil) && finding.Severity != mcpaudit.Info {
			open = " open"
		}
		p.printf(`<details class="finding %s" data-severity="%s" data-rule="%s"%s>`, finding.Severity, finding.Severity, finding.Rule, open)
		p.finding(finding, withServer)
		p.printf("</details>\n")
	}
	p.printf("</section>\n")
}

func (p page) finding(finding mcpaudit.Finding, withServer bool) {
	p.printf(`
<summary><span class="badge">%s</span> <span class="title">%s <code class="faint">%s</code></span> <code class="place">%s</code></summary>
<p>%s</p>
`, finding.Severity, finding.Summary, someOf(finding.Tools, 1), position(finding.Location), prose(finding.Message))
	if p.rewordings(finding.Rewordings); finding.Rewordings == nil {
		p.source(printableLines(finding.Location))
	}
	p.printf("<dl>\n")
	if len(finding.Flow) > 0 {
		p.printf("<dt>trace</dt><dd><details class=\"steps\"><summary>%s</summary><ol class=\"trace\">\n", plural(len(finding.Flow), "step"))
		for _, step := range finding.Flow {
			p.printf("<li>%s <code class=\"place\">%s</code>\n", prose(step.Message), position(step.Location))
			lines := printableLines(step.Location)
			p.source(lines[:min(len(lines), 1)])
			p.printf("</li>\n")
		}
		p.printf("</ol></details></dd>\n")
	}
	if len(finding.Related) > 0 {
		p.printf("<dt>places</dt><dd><ul>\n")
		for _, sink := range finding.Related {
			p.printf("<li><code class=\"place\">%s</code> %s</li>\n", position(sink.Location), prose(sink.Message))
		}
		p.printf("</ul></dd>\n")
	}
	p.facts(findingFacts(finding, withServer, math.MaxInt)...)
	p.facts(fact{"fix", finding.Fix}, fact{"rule", strings.Join(append([]string{finding.Rule}, weaknesses(finding.CWE)...), ", ")})
	if len(finding.OWASP) > 0 {
		p.facts(fact{"OWASP", strings.Join(finding.OWASP, ", ") + " of the MCP Top 10"})
	}
	p.facts(fact{"set aside", "under `ignore:` in a policy, with `- " + ignoreEntry(finding) + "`"})
	p.printf("</dl>\n")
}

func (p page) source(lines []mcpaudit.SourceLine) {
	if len(lines) == 0 {
		return
	}
	p.printf(`<div class="source">`)
	for _, line := range lines {
		p.printf(`<span>%s</span><code>%s<mark>%s</mark>%s</code>`, line.Number, line.Before, line.Marked, line.After)
	}
	p.printf("</div>\n")
}

func (p page) facts(facts ...fact) {
	for _, fact := range facts {
		p.printf("<dt>%s</dt><dd>%s</dd>\n", fact.label, prose(fact.value))
	}
}

// record writes what someone else needs to check the audit.
func (p page) record(record mcpaudit.Record) {
	p.printf("<section id=\"record\">\n<h2>Record of this audit</h2>\n<dl>\n")
	p.facts(fact{"version", "mcpaudit " + record.Version})
	setting := func(s mcpaudit.Setting) string { return s.Name + ": " + s.Value }
	same := func(s string) string { return s }
	recordList(p, "targets", record.Targets, func(t mcpaudit.Target) string { return t.Path + " " + t.Digest })
	recordList(p, "options", record.Options, setting)
	recordList(p, "policy", record.Policy, setting)
	recordList(p, "taught", record.Taught, taughtRow)
	recordList(p, "no rows", record.UnknownLibraries, unknownLibrary)
	if record.Model != nil {
		p.facts(fact{"model", record.Model.Name + " sha256:" + record.Model.SHA256})
	}
	recordList(p, "read", record.Read, same)
	recordList(p, "skipped", record.Skipped, func(s mcpaudit.Skip) string { return s.Path + " (" + s.Reason + ")" })
	recordList(p, "suppressed", record.Suppressed, suppression)
	recordList(p, "limits", record.Limits, same)
	p.printf("</dl>\n</section>\n")
}

func recordList[T any](p page, label string, items []T, phrase func(T) string) {
	const maxUnfolded = 8
	if len(items) == 0 {
		p.facts(fact{label, "none"})
		return
	}
	p.printf("<dt>%s</dt><dd>", label)
	if len(items) > maxUnfolded {
		p.printf("<details><summary>%s entries</summary>", len(items))
	}
	p.printf("<ul>\n")
	for _, item := range items {
		p.printf("<li>%s</li>\n", prose(phrase(item)))
	}
	p.printf("</ul>")
	if len(items) > maxUnfolded {
		p.printf("</details>")
	}
	p.printf("</dd>\n")
}
