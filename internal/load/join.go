package load

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/load/format"
	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/shell/runner"
)

type joiner struct {
	*Target
	servers  []*model.Server
	packages map[string]bool
	byDir    map[string]*model.Server
	// byName has the servers by the name of their published package.
	byName map[string]*model.Server
	// soleBelow has, for a folder, the one server in or below it, and nil where there are several.
	soleBelow map[string]*model.Server
}

// Join makes one server of each package and the documents that describe it. It
// takes what was understood of the target's Tree: the servers, the folders of
// all packages, and the gaps that belong to no server. Every gap ends up on a
// server, unless there is nothing to audit; then it returns none.
func Join(target *Target, source []*model.Server, packages []string, gaps []model.Gap) []*model.Server {
	j := newJoiner(target, source, packages)
	var alone []*definition
	joined := map[*model.Server]bool{}
	for _, d := range target.definitions {
		for _, launch := range d.Launches {
			launch.Sample, launch.InConfig = target.whole && !target.pointed && len(source) > 0, d.Kind == model.KindConfig
		}
		if server := j.sourceOf(d); server != nil && !j.pinsAnother(d, server) {
			j.attach(server, d, !joined[server])
			joined[server] = true
		} else {
			alone = append(alone, d)
		}
	}
	servers := slices.Clone(source)
	if target.pointed && len(source) == 0 && len(alone) > 0 {
		reason := target.source.Path(".") + ", which --source names, holds no server that was recognised"
		alone[0].Gaps = append(alone[0].Gaps, model.Gap{Kind: model.GapUnreadFile, Span: alone[0].Span, Reason: reason})
	}
	if target.borrowed && (len(joined) > 0 || alone[0].Kind == model.KindConfig) {
		// The other servers that lie around a named document are not what was asked about.
		servers = slices.DeleteFunc(servers, func(server *model.Server) bool { return !joined[server] })
	}
	return j.placeGaps(append(servers, j.combine(alone)...), gaps)
}

func newJoiner(target *Target, source []*model.Server, packages []string) *joiner {
	j := &joiner{
		Target: target, servers: source, packages: map[string]bool{},
		byDir: map[string]*model.Server{}, byName: map[string]*model.Server{}, soleBelow: map[string]*model.Server{},
	}
	for _, dir := range packages {
		j.packages[dir] = true
	}
	for _, server := range source {
		home := j.packageOf(server.Dir) // A further program of a package has a folder of its own.
		j.byDir[server.Dir] = server
		for dir := range ancestors(server.Dir) {
			if _, taken := j.soleBelow[dir]; taken {
				j.soleBelow[dir] = nil
			} else {
				j.soleBelow[dir] = server
			}
		}
		if manifest := target.Manifest(home); manifest != nil {
			if server.Requires = manifest.Requires; manifest.Name != "" {
				server.Package, j.byName[packageKey(path.Join(manifest.Name, strings.TrimPrefix(server.Dir, home)))] = &manifest.Release, server
			}
		}
	}
	for _, server := range source {
		j.packages[server.Dir] = true
	}
	return j
}

// ancestors yields a folder of a tree and those above it, up to ".".
func ancestors(dir string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for dir = path.Clean(dir); yield(dir) && dir != path.Dir(dir); {
			dir = path.Dir(dir)
		}
	}
}

func (j *joiner) packageOf(name string) string {
	for dir := range ancestors(name) {
		if j.packages[dir] {
			return dir
		}
	}
	return "."
}

// sourceOf returns the server in the tree that a definition describes, or nil.
func (j *joiner) sourceOf(d *definition) *model.Server {
	if len(j.servers) == 0 {
		return nil
	}
	if d.pointedTo != "" && d.Kind != model.KindConfig {
		return cmp.Or(j.soleBelow[d.pointedTo], j.byDir[j.packageOf(d.pointedTo)])
	}
	if subfolder := path.Clean(strings.Trim(d.Subfolder, "/")); subfolder != "." {
		if server := cmp.Or(j.byDir[subfolder], j.soleBelow[subfolder], j.soleBelow[path.Join(d.Dir, subfolder)]); server != nil {
			return server
		}
	}
	for _, name := range j.startedPaths(d) {
		if server := j.byDir[j.packageOf(name)]; server != nil {
			return server
		}
	}
	for _, name := range d.Packages {
		if server := j.byName[packageKey(name)]; server != nil {
			return server
		}
	}
	switch {
	case d.Kind == model.KindConfig && (!j.pointed || len(j.definitions) > 1):
		return nil
	case j.pointed:
		return cmp.Or(j.byDir["."], j.soleBelow["."])
	case d.Kind == model.KindManifest:
		return cmp.Or(j.byDir[j.packageOf(d.Dir)], j.soleBelow[d.Dir])
	}
	return j.byDir[j.packageOf(d.Dir)]
}

// pinsAnother reports whether the source that the user pointed to is another version than an entry starts.
// A config that lies in a checkout is only a sample, whose version may lag.
func (j *joiner) pinsAnother(d *definition, source *model.Server) bool {
	return j.pointed && d.Kind == model.KindConfig && source.Package != nil && slices.ContainsFunc(runner.Started(d.Server), func(r runner.Request) bool {
		return r.Is(*source.Package) && !installed.Satisfies(*source.Package, r.Range, r.Version != "")
	})
}

// attach hands a definition's launches to its source, which alone decides the tools.
func (j *joiner) attach(server *model.Server, d *definition, first bool) {
	declared := *d.Server
	declared.Launches, declared.Gaps = nil, nil
	server.Launches = append(server.Launches, d.Launches...)
	for _, gap := range d.Gaps {
		if gap.Kind != model.GapNoSource && gap.Kind != model.GapPartialList {
			server.Gaps = append(server.Gaps, gap)
		}
	}
	if d.Kind != model.KindConfig || len(d.Tools) > 0 {
		server.Declared = append(server.Declared, &declared)
	}
	if d.Kind == model.KindConfig && server.Config == nil {
		server.Config = d.Config
		if first && j.home != j.source {
			server.Name, server.Unnamed = d.Name, false // The config is what was asked about, and that is its word for the server.
		}
	}
}

// combine makes one server of the documents without source that lie together,
// unless two of them are of one kind: then the folder is a collection.
func (j *joiner) combine(alone []*definition) []*model.Server {
	groups, parts, mixed := map[string][]*definition{}, map[string]format.Parts{}, map[string]bool{}
	homes := make([]string, len(alone))
	for i, d := range alone {
		if homes[i] = j.homeOf(d); d.Kind != model.KindConfig {
			home := homes[i]
			mixed[home] = mixed[home] || parts[home]&d.Parts != 0
			groups[home], parts[home] = append(groups[home], d), parts[home]|d.Parts
		}
	}
	var servers []*model.Server
	for i, d := range alone {
		switch group := groups[homes[i]]; {
		case d.Kind == model.KindConfig || mixed[homes[i]]:
			servers = append(servers, d.Server)
		case group[0] == d:
			servers = append(servers, merge(group))
		}
	}
	return servers
}

// homeOf returns the nearest folder with a package file, and else the document's own.
func (j *joiner) homeOf(d *definition) string {
	for dir := range ancestors(d.Dir) {
		for _, marker := range []string{"package.json", "pyproject.toml", "go.mod", "Cargo.toml"} {
			if j.home.Has(path.Join(dir, marker)) {
				return dir
			}
		}
	}
	return d.Dir
}

// merge builds on the document that says most about the tools.
func merge(group []*definition) *model.Server {
	lead := group[0]
	for _, d := range group {
		if d.Parts&format.Tools != 0 || lead.Parts&format.Tools == 0 && len(d.Tools) > len(lead.Tools) {
			lead = d
		}
	}
	server := *lead.Server
	for _, d := range group {
		if d == lead {
			continue
		}
		if len(d.Identity) > 0 && len(server.Identity) == 0 || d.Kind == model.KindManifest && server.Kind != d.Kind && len(d.Identity) > 0 {
			server.Name, server.Unnamed = d.Name, d.Unnamed
		}
		if d.Kind == model.KindManifest {
			server.Kind = d.Kind
		}
		if len(d.Tools) > 0 {
			server.Declared = append(server.Declared, &model.Server{Name: d.Name, Kind: d.Kind, Span: d.Span, Dir: d.Dir, Tools: d.Tools, ToolsComplete: d.ToolsComplete})
		}
		server.Identity = slices.Concat(server.Identity, d.Identity)
		server.Icons = slices.Concat(server.Icons, d.Icons)
		server.Instructions = slices.Concat(server.Instructions, d.Instructions)
		server.Prompts = slices.Concat(server.Prompts, d.Prompts)
		server.PromptBodies = slices.Concat(server.PromptBodies, d.PromptBodies)
		server.Resources = slices.Concat(server.Resources, d.Resources)
		server.Launches = slices.Concat(server.Launches, d.Launches)
		server.Gaps = slices.Concat(server.Gaps, d.Gaps)
	}
	// One word about the missing tools is enough, and none where a list was saved.
	said := lead.Parts&format.Tools != 0 && len(lead.Tools) > 0
	server.Gaps = slices.DeleteFunc(slices.Clone(server.Gaps), func(gap model.Gap) bool {
		repeated := gap.Kind == model.GapNoSource && said
		said = said || gap.Kind == model.GapNoSource
		return repeated
	})
	return &server
}

// placeGaps hands each gap to the nearest server. Without any server, gaps that
// could hide one get a placeholder, and the others are of no concern.
func (j *joiner) placeGaps(servers []*model.Server, ofSource []model.Gap) []*model.Server {
	gaps := slices.Clone(j.gaps)
	for _, g := range ofSource {
		gaps = append(gaps, gap{g, j.dirOf(g.Span), couldHideServer(g)})
	}
	if len(servers) == 0 {
		first := slices.IndexFunc(gaps, func(g gap) bool { return g.hidesCode })
		if first < 0 || j.broken != nil && j.Tree == nil {
			return nil
		}
		servers = []*model.Server{{Name: j.source.Name, Unnamed: true, Kind: model.KindSource, Span: gaps[first].Span, Dir: "."}}
	}
	nearest := map[string]*model.Server{}
	for _, server := range slices.Backward(servers) {
		nearest[server.Dir] = server
	}
	for _, g := range gaps {
		owner := servers[0]
		for dir := range ancestors(g.dir) {
			if server := nearest[dir]; server != nil {
				owner = server
				break
			}
		}
		owner.Gaps = append(owner.Gaps, g.Gap)
	}
	return servers
}

// dirOf returns the folder in the tree of a span's file.
func (j *joiner) dirOf(span model.Span) string {
	if span.IsZero() || j.source == nil {
		return "."
	}
	return path.Dir(strings.TrimPrefix(span.File.Path, j.source.Prefix()))
}

func couldHideServer(g model.Gap) bool {
	switch g.Kind {
	case model.GapHarmlessParseError:
		return false
	case model.GapParseError:
		return !g.Span.IsZero() && files.Source.Has(g.Span.File.Path) && strings.Contains(strings.ToLower(g.Span.File.Data), "mcp")
	default:
		return true
	}
}
