package decide

import (
	"slices"
	"sort"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/glob"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// An Ignorer applies ignores, and remembers which of them had an effect.
type Ignorer struct {
	now      time.Time
	entries  []*config.Ignore
	comments map[*model.File][]*config.Comment
	files    []*model.File
	// used has a key for every ignore that was offered.
	used map[*config.Ignore]bool
}

// NewIgnorer returns an Ignorer that judges expiry by now.
func NewIgnorer(now time.Time) *Ignorer {
	return &Ignorer{now: now, comments: map[*model.File][]*config.Comment{}, used: map[*config.Ignore]bool{}}
}

// Offer makes known the ignores of one target, so that those which match nothing are stale.
func (g *Ignorer) Offer(entries []*config.Ignore, comments []*config.Comment) {
	for _, entry := range entries {
		if _, offered := g.used[entry]; !offered {
			g.entries, g.used[entry] = append(g.entries, entry), false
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

// Apply suppresses the finding if one of the entries, or a comment at its first
// line, matches. An entry's path may match any of the names of the finding's file.
func (g *Ignorer) Apply(f *Finding, entries []*config.Ignore, fileNames []string) {
	var matching []*config.Ignore
	for _, entry := range entries {
		if !entry.Expired(g.now) && concerns(entry, f, fileNames) {
			matching = append(matching, entry)
		}
	}
	if deciding := covering(matching, f); len(deciding) > 0 {
		for _, entry := range deciding {
			g.used[entry] = true
		}
		f.SuppressedBy, f.Reason = ByConfig, deciding[0].Reason
	}
	comments := g.comments[f.Span.File]
	for _, comment := range comments[sort.Search(len(comments), func(i int) bool { return comments[i].Covers.End > f.Span.Start }):] {
		if comment.Covers.Start > f.Span.Start {
			break
		}
		if comment.Flaw == nil && concerns(&comment.Ignore, f, nil) {
			g.used[&comment.Ignore] = true
			f.SuppressedBy, f.Reason = ByComment, comment.Reason
		}
	}
}

// concerns tests everything but the tool.
func concerns(ignore *config.Ignore, f *Finding, fileNames []string) bool {
	return slices.ContainsFunc(ignore.Rules, func(rule string) bool { return glob.Name(rule, f.Rule) }) &&
		(ignore.Server == "" || glob.Name(ignore.Server, f.Server.Name)) &&
		(ignore.Fingerprint == "" || ignore.Fingerprint == f.Fingerprint) &&
		(ignore.Path == "" || slices.ContainsFunc(fileNames, func(name string) bool { return glob.Path(ignore.Path, name) }))
}

// covering returns the ignores that set the finding aside. Those for single
// tools do so only if together they name all that reach it.
func covering(ignores []*config.Ignore, f *Finding) []*config.Ignore {
	var general, specific []*config.Ignore
	named := map[string]bool{}
	for _, ignore := range ignores {
		if ignore.Tool == "" {
			general = append(general, ignore)
			continue
		}
		for _, tool := range f.Tools {
			if glob.Tool(ignore.Tool, f.Server.Name, tool) {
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
