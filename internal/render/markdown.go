package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// GitHub refuses a comment of more than 65,536 characters. These budgets, in
// bytes, keep the report below that with room for every section.
const (
	rowsBudget      = 6_000
	cardsBudget     = 10_000
	findingsBudget  = 29_000
	serversBudget   = 9_000
	unseenBudget    = 5_000
	librariesBudget = 1_000
	notesBudget     = 2_000
	targetsBudget   = 2_000
)

// Markdown writes the report for a pull request or a job summary, verdict
// first. Unless verbose, it is cut to fit a GitHub comment, and says so.
func Markdown(w io.Writer, report mcpaudit.Report, opts Options) error {
	found, unseen := shownFindings(report, opts.Verbose)
	var out strings.Builder
	title, servers := verdictWords(report), byUrgency(report)
	if len(servers) > 1 {
		title += " (" + subject(report) + ")"
	}
	fmt.Fprintf(&out, "## mcpaudit: %s\n\n**%s**; %s.\n\n", title, tally(report), extent(report))
	markdownRows(&out, servers, opts)
	markdownSection(&out, "", report.Audit.Notes, opts.limit(notesBudget), func(note string) string {
		return "> **Note:** " + escape.Markdown(note) + "\n\n"
	})
	markdownSection(&out, "", servers, opts.limit(cardsBudget), func(server mcpaudit.Server) string { return markdownCard(server, opts) })
	markdownSection(&out, "Findings", found, opts.limit(findingsBudget), func(finding mcpaudit.Finding) string {
		return markdownFinding(finding, len(report.Servers) > 1, opts)
	})
	detailed := slices.DeleteFunc(servers, func(server mcpaudit.Server) bool { return !hasDetails(server) })
	markdownSection(&out, "What the tools do", detailed, opts.limit(serversBudget), func(server mcpaudit.Server) string {
		return markdownServer(server, opts)
	})
	markdownSection(&out, "Not seen", markdownUnseen(report, unseen, opts), opts.limit(unseenBudget), func(item string) string {
		return "- " + item + "\n\n"
	})
	markdownSection(&out, "Libraries", libraryFacts(report.Audit, opts.limit(maxNamed)), opts.limit(librariesBudget), func(item fact) string {
		return "- **" + item.label + ":** " + escape.MarkdownCode(item.value) + "\n\n"
	})
	markdownSection(&out, "Targets", report.Audit.Targets, opts.limit(targetsBudget), func(target mcpaudit.Target) string {
		return "- " + escape.MarkdownCode(target.Path) + ": " + escape.MarkdownCode(target.Digest) + "\n\n"
	})
	fmt.Fprintf(&out, "_A static audit by mcpaudit %s: the server was read, not run._\n", escape.MarkdownCode(report.Audit.Version))
	_, err := io.WriteString(w, out.String())
	return err
}

// markdownSection writes the items that fit a budget of bytes, and counts the rest.
func markdownSection[T any](out *strings.Builder, title string, items []T, budget int, block func(T) string) {
	if title != "" && len(items) > 0 {
		fmt.Fprintf(out, "### %s\n\n", title)
	}
	for i, item := range items {
		text := block(item)
		if budget -= len(text); budget < 0 {
			fmt.Fprintf(out, "\n_%d more left out for length; use `--verbose` or another format._\n\n", len(items)-i)
			return
		}
		out.WriteString(text)
	}
}

func markdownRows(out *strings.Builder, servers []mcpaudit.Server, opts Options) {
	if len(servers) == 0 {
		return
	}
	out.WriteString("| Verdict | Server | Package | Reason |\n|---|---|---|---|\n")
	markdownSection(out, "", servers, opts.limit(rowsBudget), func(server mcpaudit.Server) string {
		return fmt.Sprintf("| **%s** | %s | %s | %s |\n", server.Verdict, escape.MarkdownCell(server.Name), escape.MarkdownCell(provenance(server)), escape.Markdown(reason(server)))
	})
	out.WriteString("\n")
}

func markdownCard(server mcpaudit.Server, opts Options) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Server %s (%s): %s.\n\n", escape.MarkdownCode(server.Name), escape.Markdown(serverOrigin(server)), serverExtent(server))
	for _, fact := range card(server, opts.limit(maxFolded)) {
		fmt.Fprintf(&out, "- **%s:** %s\n", fact.label, escape.Markdown(fact.value))
	}
	return out.String() + "\n"
}

// markdownRewordings is a block that GitHub colours by its lines.
func markdownRewordings(texts []mcpaudit.Rewording) string {
	var lines []string
	for _, text := range texts {
		before, after := compareWords(text)
		lines = append(lines, "@@ "+escape.Text(text.Label))
		for _, side := range [][2]string{{"- ", before.marked("[-", "-]")}, {"+ ", after.marked("{+", "+}")}} {
			for _, line := range wrap(side[1], pageColumns) {
				lines = append(lines, side[0]+line)
			}
		}
	}
	return escape.MarkdownBlock("diff", strings.Join(lines, "\n")) + "\n"
}

func markdownFinding(finding mcpaudit.Finding, withServer bool, opts Options) string {
	var out strings.Builder
	fmt.Fprintf(&out, "#### %s `%s`: %s\n\n", finding.Severity, finding.Rule, escape.Markdown(finding.Summary))
	fmt.Fprintf(&out, "%s\n\n", markdownPlaced(finding.Location, finding.Message))
	if finding.Rewordings != nil {
		out.WriteString(markdownRewordings(finding.Rewordings))
	} else if len(finding.Location.Excerpt) > 0 {
		var source strings.Builder
		p := newPrinter(&source, Options{})
		p.excerpt(finding.Location, gutterColumns(finding.Location), plain)
		_ = p.Flush() // a Builder cannot fail
		out.WriteString(escape.MarkdownBlock("text", source.String()) + "\n")
	}
	for _, fact := range findingFacts(finding, withServer, maxNamed) {
		fmt.Fprintf(&out, "- **%s:** %s\n", fact.label, escape.Markdown(fact.value))
	}
	if len(finding.Flow) > 0 {
		out.WriteString("- **trace:**\n")
	}
	for i, step := range finding.Flow {
		fmt.Fprintf(&out, "  %d. %s\n", i+1, markdownPlaced(step.Location, step.Message))
	}
	if len(finding.Related) > 0 {
		out.WriteString("- **places:**\n" + markdownRelated(finding, opts))
	}
	if len(finding.OWASP) > 0 {
		fmt.Fprintf(&out, "- **OWASP MCP Top 10:** %s\n", strings.Join(finding.OWASP, ", "))
	}
	fmt.Fprintf(&out, "- **fix:** %s\n- **to ignore it in a policy:** %s\n\n", escape.Markdown(finding.Fix), escape.MarkdownCode(ignoreEntry(finding)))
	return out.String()
}

// markdownRelated returns the items of a nested list, one for each sink that a finding stands for.
func markdownRelated(finding mcpaudit.Finding, opts Options) string {
	var out strings.Builder
	shown := finding.Related[:min(len(finding.Related), opts.limit(maxRelated))]
	for _, sink := range shown {
		fmt.Fprintf(&out, "  - %s\n", markdownPlaced(sink.Location, sink.Message))
	}
	if more := len(finding.Related) - len(shown); more > 0 {
		fmt.Fprintf(&out, "  - and %d more\n", more)
	}
	return out.String()
}

func markdownPlaced(at mcpaudit.Location, message string) string {
	return escape.MarkdownCode(position(at)) + ": " + escape.Markdown(message)
}

func markdownServer(server mcpaudit.Server, opts Options) string {
	var out strings.Builder
	fmt.Fprintf(&out, "#### %s\n\n", escape.MarkdownCode(server.Name))
	if m := newMatrix(server); len(m.kinds) > 0 {
		markdownMatrix(&out, m, opts)
	} else if names := toolNames(server); len(names) > 0 {
		fmt.Fprintf(&out, "**Tools:** %s\n\n", markdownNames(names, opts))
	}
	if defences := applicableDefences(server); len(defences) > 0 {
		out.WriteString("| Defence | State | Where |\n|---|---|---|\n")
		for _, defence := range defences {
			if defence.State == string(model.NotApplicable) {
				continue
			}
			where := ""
			if defence.Location != nil {
				where = escape.MarkdownCell(position(*defence.Location))
			}
			fmt.Fprintf(&out, "| %s | %s | %s |\n", defence.Name, defence.State, where)
		}
		out.WriteString("\n")
	}
	return out.String()
}

func markdownMatrix(out *strings.Builder, m matrix, opts Options) {
	fmt.Fprintf(out, "| Tool | %s | Not disclosed |\n|---|%s---|\n", strings.Join(m.kinds, " | "), strings.Repeat(":-:|", len(m.kinds)))
	for _, rows := range m.folded(opts.Verbose) {
		cells := []string{markdownNames(rowNames(rows), opts)}
		for _, kind := range m.kinds {
			cells = append(cells, string(rows[0].mark(kind)))
		}
		cells = append(cells, markdownNames(rows[0].undisclosed(), opts))
		fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
	}
	fmt.Fprintf(out, "\n%s\n\n", m.legend())
}

func markdownNames(names []string, opts Options) string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = escape.MarkdownCell(name)
	}
	return someOf(spans, opts.limit(maxListed))
}

func markdownUnseen(report mcpaudit.Report, findings []mcpaudit.Finding, opts Options) []string {
	var items []string
	for _, group := range byRule(findings) {
		for i, finding := range group {
			item := fmt.Sprintf("**%s** `%s` at %s", finding.Severity, finding.Rule, markdownPlaced(finding.Location, finding.Message))
			if len(finding.Related) > 0 {
				item += "\n" + strings.TrimSuffix(markdownRelated(finding, opts), "\n")
			}
			if i == 0 {
				item += "\n\n  **fix:** " + escape.Markdown(sharedFix(group))
			}
			items = append(items, item)
		}
	}
	for _, fact := range skippedFacts(report, opts.limit(3)) {
		items = append(items, fmt.Sprintf("**%s:** %s", fact.label, escape.Markdown(fact.value)))
	}
	return items
}
