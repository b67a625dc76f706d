package target

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang"
)

// mostSwept bounds the source of all the dependencies of one audit, in bytes.
const mostSwept = 512 << 20

// A sweep studies the dependencies of all the servers of one audit, each once.
type sweep struct {
	*opener
	studied map[string]*model.Dependency
	left    int
}

// sweepDependencies gives each server those that ship in its archive and, if they were asked for, all that it can load.
func (o *opener) sweepDependencies(ctx context.Context, targets []*Target) error {
	s := sweep{o, map[string]*model.Dependency{}, mostSwept}
	for _, t := range targets {
		for _, server := range t.Servers {
			if server.Program == nil {
				continue
			}
			if err := s.server(ctx, server, o.origins[server.Program]); err != nil {
				return err
			}
		}
	}
	return nil
}

// An origin is where a server's source lies, which a joined entry no longer shows.
type origin struct {
	*Target
	dir string
}

func (s *sweep) server(ctx context.Context, server *model.Server, from origin) error {
	var shipped []*installed.Package
	if from.files.IsArchive() {
		shipped = from.files.Store().All()
	}
	packages, absent := shipped, []string(nil)
	if s.Dependencies {
		server.Dependencies = []*model.Dependency{}
		packages, absent = s.closure(server, from, shipped)
	}
	var beyond []string
	for i, pkg := range packages {
		if server.Core != nil && pkg.Release == *server.Core {
			continue // It was audited whole.
		}
		s.Progress(fmt.Sprintf("sweeping %d of %d: %s", i+1, len(packages), pkg.Release))
		dependency, err := s.study(ctx, pkg, i < len(shipped))
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			beyond = append(beyond, pkg.Name)
		default:
			server.Dependencies = append(server.Dependencies, dependency)
		}
	}
	admit := func(names []string, reason string) {
		const mostNamed = 8
		if len(names) > mostNamed {
			names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
		}
		if len(names) > 0 {
			server.Gaps = append(slices.Clip(server.Gaps), model.NewGap(model.GapDependency, server.Span, reason+": %s", strings.Join(names, ", ")))
		}
	}
	admit(absent, "not installed")
	admit(beyond, "unreadable, or past the limit of 512 MB of source")
	return nil
}

// closure adds to the known packages all that a server can load, nearest first, and names the required ones that are absent.
func (s *sweep) closure(server *model.Server, from origin, known []*installed.Package) (packages []*installed.Package, absent []string) {
	seen := map[string]bool{}
	add := func(pkg *installed.Package, needed model.Requirement) {
		switch {
		case pkg != nil && !seen[pkg.Path()]:
			seen[pkg.Path()], packages = true, append(packages, pkg)
		case pkg == nil && !needed.Optional && !slices.Contains(absent, needed.Name):
			absent = append(absent, needed.Name)
		}
	}
	for _, pkg := range known {
		add(pkg, model.Requirement{})
	}
	if manifest := from.files.Manifest(from.dir); manifest != nil {
		for _, needed := range manifest.Requires {
			add(s.resolve(from.Target, from.dir, manifest.Ecosystem, needed), needed)
		}
	}
	// Code can load whatever is installed around it, declared or not.
	for _, imported := range importsOf(server) {
		needed := model.Requirement{Name: imported.Name, Optional: true}
		add(s.resolve(from.Target, from.dir, imported.Ecosystem, needed), needed)
	}
	for i := 0; i < len(packages); i++ { //nolint:intrange // the list grows meanwhile
		for _, needed := range packages[i].Requires {
			add(packages[i].Needs(needed.Name), needed)
		}
	}
	return packages, absent
}

// study reads a dependency as if it were a server.
func (s *sweep) study(ctx context.Context, pkg *installed.Package, isShipped bool) (*model.Dependency, error) {
	if known := s.studied[pkg.Path()]; known != nil {
		return known, nil
	}
	set, err := pkg.Files(ctx)
	if err != nil {
		return nil, err
	}
	dependency, all := &model.Dependency{Release: pkg.Release, Shipped: isShipped}, sha256.New()
	for _, name := range set.Files {
		if !files.IsCode(name) && !load.IsScript(name, "") && path.Base(name) != "package.json" {
			continue
		}
		if s.left < 0 {
			return nil, files.ErrTooLarge
		}
		file, _ := set.Peek(name) // What is legible stands for the file.
		if s.left -= len(file.Data); isShipped {
			fmt.Fprintf(all, "%x  %s\n", sha256.Sum256([]byte(file.Data)), name)
		}
	}
	if isShipped {
		dependency.Digest = fmt.Sprintf("sha256:%x", all.Sum(nil))
	}
	source, err := lang.Understand(ctx, &model.Tree{Name: pkg.Name, Files: set.Files, Read: set.Read, AssumeServers: true, IsDependency: true, Taught: s.Policies.Libraries()})
	dependency.Parts, s.studied[pkg.Path()] = source.Servers, dependency
	return dependency, err
}
