package render

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

const (
	maxNameColumns = 40
	// maxListed is how many tools or hosts a plain list names.
	maxListed = 100
	// maxFolded is how many tools are named under the row that they share.
	maxFolded = 12
)

// servers prints what the tools of each server do, where its code was seen.
func (p *printer) servers(servers []mcpaudit.Server) {
	for _, server := range servers {
		if !hasDetails(server) {
			continue
		}
		p.line(p.paint(strong, "what "+clipEnd(escape.Text(server.Name), pageColumns)+" does"))
		p.tools(server)
		p.defences(applicableDefences(server))
		p.line()
	}
}

func hasDetails(server mcpaudit.Server) bool {
	return hasSource(server) && len(server.Tools)+len(effectsOf(server)) > 0 || len(applicableDefences(server)) > 0
}

func (p *printer) tools(server mcpaudit.Server) {
	m := newMatrix(server)
	if len(m.kinds) > 0 {
		p.matrix(m)
		return
	}
	for _, rows := range groupBy(m.rows, func(row matrixRow) bool { return row.unseen }) {
		label := "  no effects seen: "
		if rows[0].unseen {
			label = "  code not seen: "
		}
		p.paragraph(faint, label, plain, someOf(rowNames(rows), p.limit(maxListed)))
	}
}

func (p *printer) matrix(m matrix) {
	groups := m.folded(p.Verbose)
	labels := make([]string, len(groups))
	labelColumns := len("tool")
	for i, rows := range groups {
		labels[i] = plural(len(rows), "tool")
		if len(rows) == 1 {
			labels[i] = clipEnd(escape.Text(rows[0].name), maxNameColumns)
		}
		labelColumns = max(labelColumns, columns(labels[i]))
	}
	widths := p.matrixHeader(m.kinds, labelColumns)
	for i, rows := range groups {
		line := []string{"  ", pad(labels[i], labelColumns)}
		for j, kind := range m.kinds {
			cell := rows[0].mark(kind)
			line = append(line, "  ", strings.Replace(centre(string(cell), widths[j]), string(cell), p.paint(markStyle(cell), string(cell)), 1))
		}
		p.line(line...)
		if len(rows) > 1 {
			p.paragraph(plain, "    ", faint, someOf(rowNames(rows), maxFolded))
		}
	}
	p.line("  ", p.paint(faint, m.legend()))
	p.undisclosed(m)
}

// matrixHeader prints the kinds of effect, over two lines if one is too long,
// and returns the width of each column.
func (p *printer) matrixHeader(kinds []string, labelColumns int) []int {
	stacked := len("  ")+labelColumns+len("  "+strings.Join(kinds, "  ")) > pageColumns
	top, bottom := spaces(labelColumns), pad("tool", labelColumns)
	widths := make([]int, len(kinds))
	for i, kind := range kinds {
		above, below := "", kind
		if first, second, found := strings.Cut(kind, "-"); found && stacked {
			above, below = first, second
		}
		widths[i] = max(len(above), len(below))
		top += "  " + centre(above, widths[i])
		bottom += "  " + centre(below, widths[i])
	}
	for _, line := range []string{top, bottom} {
		if line = strings.TrimRight(line, " "); line != "" {
			p.line("  ", p.paint(faint, line))
		}
	}
	return widths
}

// undisclosed says what stands behind each "!", once for all the tools that share it.
func (p *printer) undisclosed(m matrix) {
	effects := func(row matrixRow) string { return someOf(row.undisclosed(), p.limit(maxNamed)) }
	for _, rows := range groupBy(m.rows, effects) {
		if names := effects(rows[0]); names != "" {
			p.paragraph(bad, "  ! ", plain, someOf(rowNames(rows), p.limit(maxNamed))+": "+names)
		}
	}
}

func markStyle(cell mark) style {
	switch cell {
	case markUndisclosed:
		return bad
	case markUnseen:
		return caution
	case markNone, markRoutine:
		return faint
	default:
		return plain
	}
}

func (p *printer) defences(defences []mcpaudit.Defence) {
	if len(defences) == 0 {
		return
	}
	p.line(p.paint(faint, "  defences:"))
	longest := slices.MaxFunc(defences, func(a, b mcpaudit.Defence) int { return len(a.Name) - len(b.Name) })
	var inapplicable []string
	for _, defence := range defences {
		name := "    " + pad(defence.Name, len(longest.Name)+2)
		switch {
		case defence.State == string(model.NotApplicable):
			inapplicable = append(inapplicable, defence.Name)
		case defence.State == string(model.NotSeen):
			p.line(name, p.paint(caution, defence.State))
		case defence.Location == nil:
			p.line(name, p.paint(good, defence.State))
		default:
			p.line(name, p.paint(good, defence.State), " at ", escape.Text(position(*defence.Location)))
		}
	}
	p.paragraph(faint, "    not applicable: ", faint, strings.Join(inapplicable, ", "))
}
