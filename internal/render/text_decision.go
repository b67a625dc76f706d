package render

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

func verdictStyle(verdict mcpaudit.Verdict) style {
	switch verdict {
	case mcpaudit.Clean:
		return good
	case mcpaudit.Reject:
		return bad
	default:
		return caution
	}
}

// rows prints one for each server. Where the reasons do not all fit beside the packages, they go below.
func (p *printer) rows(servers []mcpaudit.Server) {
	const longestName, longestPackage = 24, 62 // columns
	if len(servers) == 0 {
		return
	}
	cells := [][4]string{{"verdict", "server", "package", "reason"}}
	for _, server := range servers {
		cells = append(cells, [4]string{
			string(server.Verdict), clipEnd(escape.Text(server.Name), longestName), clipStart(escape.Text(provenance(server)), longestPackage), escape.Prose(reason(server)),
		})
	}
	var widths [4]int
	for _, row := range cells {
		for i, cell := range row {
			widths[i] = max(widths[i], columns(cell)+len("  "))
		}
	}
	const narrowestReason = 44
	hang := widths[0] + widths[1] + widths[2]
	beside := pageColumns-hang >= min(widths[3], narrowestReason)
	for i, row := range cells {
		emphasis, name, rest := faint, faint, faint
		if i > 0 {
			emphasis, name, rest = verdictStyle(servers[i-1].Verdict), strong, plain
		}
		lead := p.paint(emphasis, pad(row[0], widths[0])) + p.paint(name, pad(row[1], widths[1]))
		if !beside {
			if p.line(lead, p.paint(rest, row[2])); i > 0 {
				p.paragraph(plain, spaces(widths[0]+widths[1]), faint, row[3])
			}
			continue
		}
		lead += p.paint(rest, pad(row[2], widths[2]))
		for _, line := range wrap(row[3], pageColumns-hang) {
			p.line(lead, p.paint(rest, line))
			lead = spaces(hang)
		}
	}
	p.line()
}

func (p *printer) cards(servers []mcpaudit.Server) {
	const labelColumns = len("caller's code: ")
	for _, server := range servers {
		p.line(p.paint(strong, "server "+clipEnd(escape.Text(server.Name), pageColumns)), " (", escape.Text(serverOrigin(server)), "): ", serverExtent(server))
		for _, fact := range card(server, p.limit(maxNamed)) {
			p.advice(faint, "  "+pad(fact.label+":", labelColumns), fact.value)
		}
		for i := 0; p.Verbose && i < len(server.UnexplainedSites); i++ {
			site := server.UnexplainedSites[i]
			p.placed("  "+pad("unexplained:", labelColumns), labelColumns+2, site.Location, site.Name)
		}
		p.line()
	}
}

// advice is paragraph for text that may end in a command, which gets a line of its own however long it is.
func (p *printer) advice(leadStyle style, lead, text string) {
	words, command := cutCommand(text)
	if p.paragraph(leadStyle, lead, plain, words); command != "" {
		p.line(spaces(columns(lead)+len("  ")), p.paint(strong, escape.Text(command)))
	}
}

// rewordings prints each changed text whole, with the marks of git's word diff.
func (p *printer) rewordings(lead string, texts []mcpaudit.Rewording) {
	for _, text := range texts {
		p.line(p.paint(frame, lead), clipEnd(escape.Text(text.Label), pageColumns), ":")
		before, after := compareWords(text)
		p.marked(spaces(len(lead))+"before: ", bad, before.marked("[-", "-]"), "[-", "-]")
		p.marked(spaces(len(lead))+"after:  ", good, after.marked("{+", "+}"), "{+", "+}")
	}
}

// marked wraps text, and colours what stands between its marks.
func (p *printer) marked(lead string, emphasis style, text, opening, closing string) {
	margin, inside := p.paint(faint, lead), false
	for _, line := range wrap(text, pageColumns-len(lead)) {
		words := strings.Split(line, " ")
		for i, word := range words {
			if inside = inside || strings.HasPrefix(word, opening); inside {
				words[i] = p.paint(emphasis, word)
			}
			inside = inside && !strings.HasSuffix(word, closing)
		}
		p.line(margin, strings.Join(words, " "))
		margin = spaces(len(lead))
	}
}

// triage shows, by the first finding, how one is set aside.
func (p *printer) triage(findings []mcpaudit.Finding) {
	// Intent is nothing to set aside.
	if i := slices.IndexFunc(findings, func(f mcpaudit.Finding) bool { return f.Severity != mcpaudit.Critical }); i >= 0 && !p.Verbose {
		p.paragraph(faint, "help: ", faint, `to set a finding aside, list it under "ignore:" in a policy; --verbose gives each one's entry:`)
		p.line(spaces(len("help: ")), p.paint(faint, "- "+escape.Text(ignoreEntry(findings[i]))))
	}
}

func (p *printer) digests(targets []mcpaudit.Target) {
	shown := targets[:min(len(targets), p.limit(maxFolded))]
	for _, target := range shown {
		p.line(p.paint(faint, "target: "+escape.Text(target.Digest+" "+target.Path)))
	}
	if more := len(targets) - len(shown); more > 0 {
		p.line(p.paint(faint, "target: "+plural(more, "more target")+"; use --verbose"))
	}
}
