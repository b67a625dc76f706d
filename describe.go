package mcpaudit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/render/locate"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/rules"
)

// A describer turns the model into the report's types. All audited text passes
// through its secrets here, and nowhere else reaches the report.
type describer struct {
	secrets    *secret.Set
	indexes    map[*model.File]*locate.Index
	repository locate.Repository
	// places are those of the servers in the report.
	places map[*model.Server]int
}

// A standing is how an effect stands to the words. The zero value is covered by them.
type standing uint8

const (
	routine standing = iota + 1
	undisclosed
)

func (d *describer) server(result analysis.Result) Server {
	server := result.Server
	standings := map[*model.Effect]standing{}
	for _, effect := range result.Routine {
		standings[effect] = routine
	}
	for _, effect := range result.Undisclosed {
		standings[effect] = undisclosed
	}
	described := Server{
		Name:             d.secrets.Redact(server.Name),
		Kind:             string(server.Kind),
		Location:         d.location(server.Span),
		Package:          d.release(server.Package),
		Core:             d.release(server.Core),
		ToolsComplete:    server.ToolsComplete,
		Tools:            convert(server.Tools, func(tool *model.Tool) Tool { return d.tool(tool, standings) }),
		Prompts:          convert(server.Prompts, func(item *model.Item) Item { return d.item(item, standings) }),
		Resources:        convert(server.Resources, func(item *model.Item) Item { return d.item(item, standings) }),
		StartupEffects:   []Effect{},
		Remotes:          d.remotes(server),
		Dependencies:     convert(server.Dependencies, d.dependency),
		Defences:         convert(result.Defences, d.defence),
		UnexplainedSites: []Site{},
	}
	if server.Archive != nil {
		described.SHA256 = server.Archive.SHA256
	}
	if server.Program != nil {
		described.StartupEffects = d.effects(server.Program.Startup, standings)
		described.Sites, described.UnexplainedSites = d.sites(server.Program.Sites)
	}
	described.Hosts = hosts(described)
	return described
}

func (d *describer) release(release *model.Release) *Package {
	if release == nil {
		return nil
	}
	return &Package{release.Ecosystem, d.secrets.Redact(release.Name), d.secrets.Redact(release.Version)}
}

func (d *describer) sites(sites []model.Site) (counts *Sites, unexplained []Site) {
	counts, unexplained = &Sites{Total: len(sites)}, []Site{}
	for _, site := range sites {
		switch site.Grade {
		case model.Attributed:
			counts.Attributed++
		case model.AtStartup:
			counts.Startup++
		case model.Unreferenced:
			counts.Unreferenced++
		case model.Unexplained:
			counts.Unexplained++
			unexplained = append(unexplained, Site{Name: d.secrets.Redact(site.Name), Location: d.location(site.Span)})
		}
	}
	return counts, unexplained
}

func (d *describer) tool(tool *model.Tool, standings map[*model.Effect]standing) Tool {
	return Tool{
		Name:        d.secrets.Redact(tool.Name.Value),
		Description: d.secrets.Redact(tool.Description.Value),
		Parameters:  convert(tool.Parameters(), func(parameter model.Member) string { return d.secrets.Redact(parameter.Key.Value) }),
		Location:    d.location(tool.Span),
		Handler:     d.handler(tool.Handler),
		Effects:     d.effects(tool.Handler, standings),
	}
}

func (d *describer) item(item *model.Item, standings map[*model.Effect]standing) Item {
	return Item{
		Name:        d.secrets.Redact(item.Name.Value),
		Description: d.secrets.Redact(item.Description.Value),
		URI:         d.secrets.Redact(item.URI.Value),
		Location:    d.location(item.Span),
		Handler:     d.handler(item.Handler),
		Effects:     d.effects(item.Handler, standings),
	}
}

func (d *describer) handler(behavior *model.Behavior) *Location {
	if behavior == nil {
		return nil
	}
	return new(d.location(behavior.Span))
}

// effects lists each kind and detail once: at its first undisclosed call, or else its first call.
func (d *describer) effects(behavior *model.Behavior, standings map[*model.Effect]standing) []Effect {
	effects := []Effect{}
	if behavior == nil {
		return effects
	}
	places := map[[2]string]int{}
	add := func(kind model.EffectKind, detail string, effect *model.Effect) {
		id := [2]string{string(kind), detail}
		i, repeated := places[id]
		if !repeated {
			i, places[id] = len(effects), len(effects)
			effects = append(effects, Effect{Kind: id[0], Detail: d.secrets.Redact(id[1]), Routine: true})
		}
		standing := standings[effect]
		if !repeated || effects[i].Disclosed && standing == undisclosed {
			effects[i].Disclosed, effects[i].Location = standing != undisclosed, d.location(effect.Call.Span)
		}
		effects[i].Routine = effects[i].Routine && standing == routine
	}
	for _, effect := range behavior.Effects {
		add(effect.Kind, effect.Detail, effect)
		for _, host := range snippet.Contacts(effect) {
			add(model.Network, host, effect)
		}
	}
	return effects
}

func hosts(server Server) []string {
	effects := slices.Clone(server.StartupEffects)
	for _, tool := range server.Tools {
		effects = append(effects, tool.Effects...)
	}
	for _, item := range slices.Concat(server.Prompts, server.Resources) {
		effects = append(effects, item.Effects...)
	}
	names := []string{}
	for _, effect := range effects {
		if (effect.Kind == string(model.Network) || effect.Kind == string(model.Message)) && effect.Detail != "" {
			names = append(names, effect.Detail)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (d *describer) defence(defence model.Defence) Defence {
	described := Defence{Name: defence.Name, State: string(defence.State)}
	if !defence.Span.IsZero() {
		described.Location = new(d.location(defence.Span))
	}
	return described
}

func (d *describer) findings(findings []decide.Finding) []Finding {
	described := convert(findings, d.finding)
	lines := map[*model.File][]int{}
	for i := range findings {
		if file := findings[i].Span.File; file != nil {
			lines[file] = append(lines[file], described[i].Location.Line)
		}
	}
	hashes := make(map[*model.File]map[int]string, len(lines))
	for file, wanted := range lines {
		hashes[file] = locate.LineHashes(file.Data, wanted)
	}
	for i := range findings {
		described[i].LineHash = hashes[findings[i].Span.File][described[i].Location.Line]
	}
	return described
}

func (d *describer) finding(finding decide.Finding) Finding {
	rule, _ := rules.Lookup(finding.Rule)
	described := Finding{
		Rule:        rule.ID,
		Summary:     rule.Summary,
		Severity:    Severity(finding.Severity.String()),
		Confidence:  finding.Confidence.String(),
		CWE:         append([]int{}, rule.CWE...),
		OWASP:       strings.Fields(rule.OWASP),
		Server:      d.secrets.Redact(finding.Server.Name),
		Tools:       convert(finding.Tools, d.secrets.Redact),
		Resources:   convert(finding.Resources, d.secrets.Redact),
		Prompts:     convert(finding.Prompts, d.secrets.Redact),
		Message:     d.secrets.Redact(finding.Message),
		Fix:         cmp.Or(d.secrets.Redact(finding.Fix), rule.Fix),
		Location:    d.evidence(finding.Span),
		Flow:        make([]Step, 0, len(finding.Flow)),
		Related:     convert(finding.Related, d.related),
		Fingerprint: finding.Fingerprint,
		Identity:    finding.Identity,
	}
	for _, server := range finding.Servers() {
		if i, listed := d.places[server]; listed {
			described.ServerIndexes = append(described.ServerIndexes, i)
		}
	}
	if rule.ID == "coverage/unread-file" || rule.ID == "drift/script-changed" {
		described.Location.Excerpt = nil // Which words of an unparsed file are secrets is not known.
	}
	for _, text := range finding.Rewordings {
		described.Rewordings = append(described.Rewordings, Rewording{d.secrets.Redact(text.Label), d.secrets.Redact(text.Before), d.secrets.Redact(text.After)})
	}
	for _, step := range finding.Flow {
		if !step.Span.IsZero() {
			described.Flow = append(described.Flow, Step{d.evidence(step.Span), d.secrets.Redact(step.Message)})
		}
	}
	return described
}

func (d *describer) related(sink model.Step) Step {
	location := d.location(sink.Span)
	if !sink.Span.IsZero() {
		location.RepositoryPath = d.repository.Path(location.Path)
	}
	return Step{location, d.secrets.Redact(sink.Message)}
}

func (d *describer) location(span model.Span) Location {
	if span.IsZero() {
		return Location{Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
	}
	index := d.index(span.File)
	start, end := index.Position(span.Start), index.Position(max(span.End, span.Start))
	return Location{Path: span.File.Path, Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column}
}

// evidence is a location with its excerpt.
func (d *describer) evidence(span model.Span) Location {
	location := d.location(span)
	if span.IsZero() {
		return location
	}
	location.RepositoryPath = d.repository.Path(location.Path)
	if span.File.Data == "" {
		return location
	}
	lines := d.index(span.File).Excerpt(span.Start, span.End, func(start, end int) string {
		return d.secrets.Quote(model.Span{File: span.File, Start: start, End: end})
	})
	location.Excerpt = convert(lines, func(line locate.Line) SourceLine { return SourceLine(line) })
	return location
}

func (d *describer) index(file *model.File) *locate.Index {
	if d.indexes[file] == nil {
		d.indexes[file] = locate.NewIndex(file.Data)
	}
	return d.indexes[file]
}

// convert maps a slice, and never returns nil.
func convert[From, To any](items []From, to func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = to(item)
	}
	return converted
}
