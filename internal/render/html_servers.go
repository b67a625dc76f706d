package render

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// worstByTool maps a server's and a tool's name to the worst finding that it reaches.
type worstByTool map[[2]string]mcpaudit.Severity

func (p page) servers(report mcpaudit.Report) {
	worst := worstByTool{}
	for _, finding := range slices.Backward(report.Findings) {
		for _, tool := range finding.Tools {
			worst[[2]string{finding.Server, tool}] = finding.Severity
		}
	}
	p.printf("<section id=\"servers\">\n<h2>What each tool says, and what it does</h2>\n")
	for _, server := range byUrgency(report) {
		if len(server.Tools) == 0 && !hasDetails(server) {
			continue
		}
		p.printf("<h3><bdi>%s</bdi> <span class=\"faint\">(<bdi>%s</bdi>): %s</span></h3>\n", server.Name, serverOrigin(server), serverExtent(server))
		p.matrix(server, worst)
		p.printf("<dl>\n")
		if len(server.Hosts) > 0 {
			p.facts(fact{"hosts", strings.Join(server.Hosts, ", ")})
		}
		p.defences(applicableDefences(server))
		p.printf("</dl>\n")
	}
	p.printf("</section>\n")
}

func (p page) matrix(server mcpaudit.Server, worst worstByTool) {
	m := newMatrix(server)
	if len(m.rows) == 0 {
		return
	}
	// What needs a look comes first, which matters with a hundred rows.
	urgency := func(row matrixRow) int {
		rank := slices.Index(append(severities(), ""), worst[[2]string{server.Name, row.name}])
		return 2*rank - min(len(row.undisclosed()), 1)
	}
	slices.SortStableFunc(m.rows, func(a, b matrixRow) int { return urgency(a) - urgency(b) })

	p.printf(`<div class="scroll"><table class="matrix">` + "\n<thead><tr><th>tool</th><th>says</th>")
	for _, kind := range m.kinds {
		p.printf(`<th class="effect"><span>%s</span></th>`, kind)
	}
	p.printf("<th>does</th></tr></thead>\n<tbody>\n")
	for _, row := range m.rows {
		p.matrixRow(row, m.kinds, worst[[2]string{server.Name, row.name}])
	}
	p.printf("</tbody>\n</table></div>\n")
	if len(m.kinds) > 0 {
		p.printf("<p class=\"legend faint\">%s</p>\n", m.legend())
	}
}

func (p page) matrixRow(row matrixRow, kinds []string, worst mcpaudit.Severity) {
	p.printf(`<tr><th scope="row"><code>%s</code>`, row.name)
	if worst != "" {
		p.printf(` <span class="badge %s">%s</span>`, worst, worst)
	}
	p.printf(`</th><td class="says">`)
	p.says(escape.Prose(row.says))
	p.printf("</td>")
	for _, kind := range kinds {
		cell := row.mark(kind)
		p.printf(`<td class="effect %s">%s</td>`, markClass(cell), cell)
	}
	p.printf(`<td class="does">`)
	switch {
	case row.unseen:
		p.printf(`<span class="faint">code not seen</span>`)
	case len(row.effects) == 0:
		p.printf(`<span class="faint">no effects seen</span>`)
	}
	for _, effect := range row.effects {
		cell := markOf(effect)
		p.printf(`<span class="chip %s" title="%s at %s">%s <bdi>%s</bdi></span> `,
			markClass(cell), markClass(cell), position(effect.Location), effect.Kind, effect.Detail)
	}
	p.printf("</td></tr>\n")
}

// says writes a description, of which a long one can be unfolded.
func (p page) says(description string) {
	const brief = 110 // columns
	start, rest := breakLine(description, brief)
	if rest == "" {
		p.printf("%s", start)
		return
	}
	p.printf("<details><summary>%s</summary>%s</details>", start, rest)
}

func markClass(cell mark) string {
	switch cell {
	case markDisclosed:
		return "disclosed"
	case markUndisclosed:
		return "undisclosed"
	case markRoutine:
		return "routine"
	case markUnseen:
		return "unseen"
	default:
		return "none"
	}
}

func (p page) defences(defences []mcpaudit.Defence) {
	if len(defences) == 0 {
		return
	}
	p.printf("<dt>defences</dt><dd><table class=\"defences\">\n")
	for _, defence := range defences {
		where := ""
		if defence.Location != nil {
			where = position(*defence.Location)
		}
		p.printf("<tr><th scope=\"row\">%s</th><td class=\"%s\">%s</td><td><code class=\"place\">%s</code></td></tr>\n",
			defence.Name, strings.ReplaceAll(defence.State, " ", "-"), defence.State, where)
	}
	p.printf("</table></dd>\n")
}
