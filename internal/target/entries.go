package target

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/shell/runner"
)

// An entry is a server of a config or a manifest whose source was not in its own target.
type entry struct {
	*model.Server
	home     *Target
	requests []runner.Request
	// misfits say what was found under a requested name, and is not what the entry starts.
	misfits []string
}

// joinEntries makes one server of each entry and its package, where that is on disk.
func (o *opener) joinEntries(ctx context.Context, targets []*Target) error {
	// The lists are taken first, since a joined entry is source too.
	others := map[*Target][]*model.Server{}
	for _, t := range targets {
		others[t] = slices.DeleteFunc(slices.Clone(t.Servers), func(s *model.Server) bool { return s.Program == nil && s.Kind != model.KindListing })
	}
	taken := map[*model.Server]bool{}
	for _, t := range targets {
		for i, server := range t.Servers {
			if server.Kind != model.KindConfig && server.Kind != model.KindManifest {
				continue
			}
			e := &entry{Server: server, home: t, requests: runner.Started(server)}
			if source := e.among(targets, others); source != nil {
				t.Servers[i], taken[source] = e.joined(source, source.Launches), true
				continue
			}
			source, err := o.installedFor(ctx, e)
			if err != nil {
				return err
			}
			if source != nil {
				t.Servers[i] = e.joined(source, nil) // A package's own samples are not how it is started.
			} else {
				e.admitMissing()
			}
		}
	}
	for _, t := range targets {
		t.Servers = slices.DeleteFunc(t.Servers, func(server *model.Server) bool { return taken[server] })
	}
	return nil
}

// fits reports whether a release is one that the entry may start.
func (e *entry) fits(request runner.Request, found model.Release, place string) bool {
	if !found.Is(request.Release) {
		return false
	}
	fits := installed.Satisfies(found, request.Range, request.Version != "")
	if !fits {
		e.misfits = append(e.misfits, fmt.Sprintf("it asks for %s %s, and %s holds %s", request.Name, request.Range, place, found))
	}
	return fits
}

// among returns the server of another target that is the entry's package or its saved tool list, or nil.
func (e *entry) among(targets []*Target, servers map[*Target][]*model.Server) *model.Server {
	for _, t := range targets {
		for _, server := range servers[t] {
			isPackage := server.Package != nil && slices.ContainsFunc(e.requests, func(r runner.Request) bool { return e.fits(r, *server.Package, t.Path) })
			isList := server.Kind == model.KindListing && server.Unnamed && server.Name == listName(e.Server)
			if t != e.home && (isPackage || isList || t.isSource && len(servers[t]) == 1 && e.startsFileIn(t)) {
				return server
			}
		}
	}
	return nil
}

// startsFileIn reports whether the entry runs a path in a target, and fetches nothing.
func (e *entry) startsFileIn(t *Target) bool {
	if fetched, all := runner.Requests(e.Launches); len(fetched) > 0 || !all {
		return false
	}
	return slices.ContainsFunc(e.home.files.StartedBy(e.Server), func(name string) bool { return t.Holds(load.Shown(name)) })
}

// installedFor returns the server of the newest fitting release in the first store that has one, or nil.
func (o *opener) installedFor(ctx context.Context, e *entry) (*model.Server, error) {
	stores := o.stores
	if e.Requested && len(e.requests) > 0 {
		stores = slices.Concat(e.home.files.StoresBeside(), stores)
	}
	for _, store := range stores {
		for _, request := range e.requests {
			found := slices.DeleteFunc(store.Find(request.Release), func(pkg *installed.Package) bool {
				return !e.fits(request, pkg.Release, pkg.Path()) || !e.runsProgramOf(request, pkg)
			})
			if len(found) == 0 {
				continue
			}
			t, err := o.openInstalled(ctx, slices.MaxFunc(found, func(a, b *installed.Package) int {
				order, _ := installed.Compare(a.Ecosystem, a.Version, b.Version)
				return order
			}), false)
			if err != nil {
				return nil, err
			}
			if o.list(t); t.server != nil {
				return t.server, nil
			}
			e.misfits = append(e.misfits, t.Path+" holds no source")
		}
	}
	return nil, nil
}

func (e *entry) runsProgramOf(request runner.Request, pkg *installed.Package) bool {
	runs := request.Program == "" || slices.Contains(pkg.Programs, request.Program)
	if !runs {
		e.misfits = append(e.misfits, fmt.Sprintf("it runs `%s`, which is no command of %s", request.Program, pkg.Release))
	}
	return runs
}

// joined returns the source under the entry's name and at its place. Several entries may share one source.
func (e *entry) joined(source *model.Server, launches []*model.Launch) *model.Server {
	server := *source
	server.Name, server.Unnamed, server.Span, server.Dir = e.Name, e.Unnamed, e.Span, e.Dir
	server.Config, server.Requested, server.Launches = e.Config, e.Requested, slices.Concat(e.Launches, launches)
	server.Gaps = slices.Concat(source.Gaps, slices.DeleteFunc(slices.Clone(e.Gaps), func(gap model.Gap) bool { return gap.Kind == model.GapNoSource }))
	if e.Kind != model.KindConfig || len(e.Tools) > 0 {
		declared := *e.Server
		declared.Launches, declared.Gaps, declared.Declared = nil, nil, nil
		server.Declared = slices.Concat(source.Declared, e.Declared, []*model.Server{&declared})
	}
	if server.Package == nil && len(e.requests) > 0 {
		server.Package = &e.requests[0].Release
	}
	return &server
}

// admitMissing says what was found in the place of the entry's package, and how to get what is missing.
func (e *entry) admitMissing() {
	const mostNamed = 3
	fix := saveList(e.Server)
	if len(e.requests) > 0 {
		e.Package = &e.requests[0].Release
		if command := download(*e.Package, e.requests[0].Range); command != "" && (fix == "" || e.Kind != model.KindConfig) {
			fix = "Name its source with --source. Or download it without running it, and add --installed " + downloads + ": `" + command + "`"
		}
	}
	e.misfits = slices.Compact(e.misfits)
	for i := range e.Gaps {
		if gap := &e.Gaps[i]; gap.Kind == model.GapNoSource {
			gap.Reason, gap.Fix = strings.Join(append([]string{gap.Reason}, e.misfits[:min(len(e.misfits), mostNamed)]...), "; "), fix
		}
	}
}

// noteScripts finds the files of its package that a server has other programs run.
func (t *Target) noteScripts(server *model.Server) {
	const mostWords, longestPath = 4, 256
	tree, seen := t.files.Tree, map[string]bool{}
	for _, behavior := range server.Behaviors() {
		for _, effect := range behavior.Effects {
			if effect.Kind != model.Process || effect.Call.Span.IsZero() {
				continue
			}
			caller := t.Inner(effect.Call.Span.File.Path)
			words := strings.Fields(strings.Join(effect.Target.Spellings(), " "))
			for _, word := range words[:min(len(words), mostWords)] {
				// What is computed before a path is the folder of the package or of the calling file.
				parts := strings.Split(strings.Trim(filepath.ToSlash(word), `"';`), model.HoleMark)
				for _, base := range []string{server.Dir, path.Dir(caller)} {
					name := path.Join(base, parts[len(parts)-1])
					if _, ships := slices.BinarySearch(tree.Files, name); !ships || seen[name] || name == caller || len(name) > longestPath {
						continue
					}
					seen[name] = true
					if file, _ := tree.Read(name); load.IsScript(name, file.Data) {
						server.Scripts = append(server.Scripts, model.Script{Name: strings.TrimPrefix(name, server.Dir+"/"), File: file})
						t.Read = append(t.Read, file)
					}
				}
			}
		}
	}
}
