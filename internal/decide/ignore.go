package decide

import (
	"slices"
	"sort"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// An Ignorer applies ignores, and remembers which of them had an effect.
type Ignorer struct {
	now time.Time
	// commentRank is the authority of a comment, which is the target's own word.
	commentRank int
	entries     []*config.Ignore
	comments    map[*model.File][]*config.Comment
	files       []*model.File
	// used has a key for every ignore that was offered.
	used map[*config.Ignore]bool
	// indexes has one for each list of ignores, by the first in it.
	indexes map[**config.Ignore]ignoreIndex
}

// NewIgnorer returns an Ignorer that judges expiry by now. Reviewers are the policies that no comment overrules.
func NewIgnorer(now time.Time, reviewers config.Stack) *Ignorer {
	return &Ignorer{
		now: now, commentRank: len(reviewers) + 1,
		comments: map[*model.File][]*config.Comment{}, used: map[*config.Ignore]bool{}, indexes: map[**config.Ignore]ignoreIndex{},
	}
}

// Offer makes known the ignores of one target, so that those which match nothing are stale.
func (g *Ignorer) Offer(policies config.Stack, comments []*config.Comment) {
	for _, layer := range policies {
		for _, entry := range layer.Ignores {
			if _, offered := g.used[entry]; !offered && !entry.Span.IsZero() {
				g.entries, g.used[entry] = append(g.entries, entry), false
			}
		}
	}
	for _, comment := range comments {
		file := comment.Span.File
		if g.comments[file] == nil {
			g.files = append(g.files, file)
		}
		g.comments[file] = append(g.comments[file], comment)
	}
}

// Fingerprints returns those that the offered ignores name.
func (g *Ignorer) Fingerprints() []string {
	var named []string
	for _, entry := range g.entries {
		named = append(named, entry.Fingerprint)
	}
	return named
}

// Apply suppresses the finding if an ignore of the policies, or a comment at its
// first line, matches and may do so. Inner is the path of its file within the target.
// A pool stands at its first member's place by chance, so only its fingerprint names it.
func (g *Ignorer) Apply(f *Finding, policies config.Stack, inner string) {
	var matching []*config.Ignore
	for _, layer := range policies {
		for _, entry := range g.candidates(layer.Ignores, f, inner) {
			inPlace := (entry.Path == "" || layer.Matches(entry.Path, inner, f.Path())) && (!f.isPool || entry.Fingerprint != "")
			if inPlace && !f.Outranks(layer.Policy.Rank) && !entry.Expired(g.now) && concerns(entry, f) {
				matching = append(matching, entry)
			}
		}
	}
	if deciding := covering(matching, f); len(deciding) > 0 {
		for _, entry := range deciding {
			g.used[entry] = true
		}
		f.suppress(ByConfig, deciding[0].Reason)
	}
	if f.isPool || f.Outranks(g.commentRank) {
		return
	}
	comments := g.comments[f.Span.File]
	for _, comment := range comments[sort.Search(len(comments), func(i int) bool { return comments[i].Covers.End > f.Span.Start }):] {
		if comment.Covers.Start > f.Span.Start {
			break
		}
		if comment.Flaw == nil && concerns(&comment.Ignore, f) {
			g.used[&comment.Ignore] = true
			f.suppress(ByComment, comment.Reason)
		}
	}
}

// concerns tests everything but the tool and the path.
func concerns(ignore *config.Ignore, f *Finding) bool {
	return slices.ContainsFunc(ignore.Rules, func(rule string) bool { return config.MatchName(rule, f.Rule) }) &&
		(ignore.Server == "" || config.MatchName(ignore.Server, f.Server.Name)) &&
		(ignore.Fingerprint == "" || ignore.Fingerprint == f.Fingerprint || slices.Contains(f.former, ignore.Fingerprint))
}

// covering returns the ignores that set the finding aside. Those for single
// tools do so only if together they name all that reach it.
func covering(ignores []*config.Ignore, f *Finding) []*config.Ignore {
	var general, specific []*config.Ignore
	named, isTool := map[string]bool{}, map[string]bool{}
	for _, tool := range f.Tools {
		isTool[tool] = true
	}
	for _, ignore := range ignores {
		if ignore.Tool == "" {
			general = append(general, ignore)
			continue
		}
		tools := f.Tools
		if key := keyOf(ignore); key.tool != "" && isTool[key.tool] {
			tools = []string{key.tool}
		}
		for _, tool := range tools {
			if config.MatchTool(ignore.Tool, f.Server.Name, tool) {
				named[tool], specific = true, append(specific, ignore)
			}
		}
	}
	if len(named) < len(f.Tools)+len(f.Resources)+len(f.Prompts) {
		return general
	}
	return append(general, specific...)
}

// Stale returns a finding for each ignore that had no effect.
func (g *Ignorer) Stale() []model.Finding {
	var stale []model.Finding
	report := func(ignore *config.Ignore, why string) {
		stale = append(stale, model.Finding{Rule: "policy/stale-ignore", Span: ignore.Span, Message: why})
	}
	for _, entry := range g.entries {
		if entry.Expired(g.now) {
			report(entry, "this ignore expired on "+entry.Expires.Format(time.DateOnly))
		} else if !g.used[entry] {
			report(entry, "this ignore matches no finding")
		}
	}
	for _, file := range g.files {
		for _, comment := range g.comments[file] {
			if comment.Flaw != nil {
				report(&comment.Ignore, "this ignore is not obeyed: "+comment.Flaw.Error())
			} else if !g.used[&comment.Ignore] {
				report(&comment.Ignore, "this ignore matches no finding")
			}
		}
	}
	return stale
}
