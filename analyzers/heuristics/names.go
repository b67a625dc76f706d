package heuristics

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// duplicates reports a name that one saved list has twice. Source may hold
// several variants of a tool, of which a running server offers one.
func duplicates(pass *analysis.Pass, listing *model.Server) {
	seen := map[string]bool{}
	for _, tool := range listing.Tools {
		name := tool.Name.Value
		if seen[name] && name != "" {
			checker{pass, tool}.report("heuristics/duplicate-name", tool.Name.Span, "%q is listed twice, and clients differ in which they keep", name)
		}
		seen[name] = true
	}
}

func nearMisses(pass *analysis.Pass) {
	for _, tool := range pass.Server.Tools {
		name := strings.ToLower(tool.Name.Value)
		for _, known := range analysis.WellKnownTools() {
			if isSlip(name, known.Name) {
				checker{pass, tool}.report("heuristics/near-miss-name", tool.Name.Span,
					"%q is one slip from %q, a tool of the %s server", tool.Name.Value, known.Name, known.Server)
				break
			}
		}
	}
}

// isSlip reports whether name is known with one typing slip. A change at the
// start or the end of a word does not count, because that makes honest names:
// set_issue, get_issues. Nor does another letter in a short word: last, list.
func isSlip(name, known string) bool {
	if len(name) > len(known)+1 || len(known) > len(name)+1 || name == known {
		return false
	}
	at := 0
	for at < min(len(name), len(known)) && name[at] == known[at] {
		at++
	}
	ours, theirs := name[at:], known[at:]
	start := strings.LastIndexAny(known[:at], "_-") + 1
	length := strings.IndexAny(known[start:]+"_", "_-")
	inside := at > start && at < start+length-1
	const longWord = 6
	switch {
	case len(ours) > len(theirs):
		doubled := at > 0 && ours[0] == known[at-1]
		return ours[1:] == theirs && (doubled || at > start && at < start+length && ours[0] != '_' && ours[0] != '-')
	case len(ours) < len(theirs):
		return ours == theirs[1:] && inside
	case ours[1:] == theirs[1:]:
		return inside && length >= longWord
	}
	return ours[0] == theirs[1] && ours[1] == theirs[0] && ours[2:] == theirs[2:]
}

// collisions reports what makes the model confuse this server's tools with
// those of another that is connected with it.
func collisions(pass *analysis.Pass) {
	if len(pass.Peers) == 0 || len(pass.Server.Tools) == 0 {
		return
	}
	own := map[string]bool{}
	for _, tool := range pass.Server.Tools {
		own[tool.Name.Value] = true
		if owner := pass.PeerWith(tool.Name.Value); owner != nil {
			checker{pass, tool}.report("heuristics/name-collision", tool.Name.Span, "%q is also a tool of %s", tool.Name.Value, owner.Name)
		}
	}
	for _, tool := range pass.Server.Tools {
		checker{pass, tool}.foreignNames(own)
	}
}

// foreignNames reports the first tool of another server that the description
// names. A name of one plain word cannot be told from prose.
func (c checker) foreignNames(own map[string]bool) {
	text := c.tool.Description
	for word := range strings.FieldsFuncSeq(text.Value, func(r rune) bool { return !madeOf(string(r), "_-") }) {
		owner := c.pass.PeerWith(word)
		if owner != nil && !own[word] && (strings.ContainsAny(word, "_-") || word[1:] != strings.ToLower(word[1:])) {
			at := strings.Index(text.Value, word)
			c.report("heuristics/foreign-tool", text.SpanOf(at, at+len(word)), "the description names %q, a tool of %s", word, owner.Name)
			return
		}
	}
}
