package render

import (
	"github.com/mcpaudit/mcpaudit"
)

// decision writes a row for each server, and then their cards.
func (p page) decision(report mcpaudit.Report) {
	servers := byUrgency(report)
	if len(servers) == 0 {
		return
	}
	p.printf("<section id=\"decision\">\n<table class=\"rows\">\n<thead><tr><th>verdict</th><th>server</th><th>package</th><th>reason</th></tr></thead>\n<tbody>\n")
	for _, server := range servers {
		p.printf("<tr><td><span class=\"badge %s\">%s</span></td><th scope=\"row\"><bdi>%s</bdi></th><td><code>%s</code></td><td>%s</td></tr>\n",
			server.Verdict, server.Verdict, server.Name, provenance(server), reason(server))
	}
	p.printf("</tbody>\n</table>\n<div class=\"cards\">\n")
	for _, server := range servers {
		p.printf("<article class=\"card %s\">\n<h3><bdi>%s</bdi> <span class=\"faint\">%s</span></h3>\n<dl>\n", server.Verdict, server.Name, serverExtent(server))
		p.facts(card(server, maxFolded)...)
		p.printf("</dl>\n</article>\n")
	}
	p.printf("</div>\n</section>\n")
}

func (p page) rewordings(texts []mcpaudit.Rewording) {
	for _, text := range texts {
		before, after := compareWords(text)
		p.printf("<div class=\"rewording\"><code>%s</code>\n", text.Label)
		p.passage("before", "<del>%s</del> ", before)
		p.passage("after", "<ins>%s</ins> ", after)
		p.printf("</div>\n")
	}
}

func (p page) passage(label string, changed markup, runs passage) {
	p.printf("<p><span class=\"faint\">%s</span> ", label)
	if len(runs) == 0 {
		p.printf("<span class=\"faint\">(none)</span>")
	}
	for _, run := range runs {
		if run.changed {
			p.printf(changed, run.words)
		} else {
			p.printf("%s ", run.words)
		}
	}
	p.printf("</p>\n")
}
