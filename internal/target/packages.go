package target

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// openStores finds the places with installed packages that the reviewer named.
func (o *opener) openStores() error {
	dirs := o.Installed
	if o.ThisMachine {
		dirs = slices.Concat(dirs, installed.Caches())
	}
	for _, dir := range dirs {
		store, err := installed.Open(dir)
		if err != nil {
			return err
		}
		o.stores = append(o.stores, store)
	}
	return nil
}

// openInstalled understands an installed package, once. Its own settings are nobody's to
// trust, and a policy's paths speak of the reviewer's targets, so neither has a say.
func (o *opener) openInstalled(ctx context.Context, pkg *installed.Package, isCore bool) (*Target, error) {
	if t := o.opened[pkg.Path()]; t != nil {
		return t, nil
	}
	set, err := pkg.Files(ctx)
	if err != nil {
		return nil, err
	}
	t := &Target{Path: pkg.Path(), Policies: o.Policies, files: load.OpenSet(set, pkg.Path()), installed: pkg}
	o.opened[t.Path] = t
	o.Progress("reading " + pkg.String())
	if err := t.files.Read(ctx, t.exclude); err != nil {
		return nil, err
	}
	if t.files.Tree != nil {
		t.files.Tree.IsDependency = isCore
	}
	if err := o.study(ctx, t, true); err != nil {
		return nil, err
	}
	if err := o.followWrapper(ctx, t); err != nil {
		return nil, err
	}
	// Its samples and its nested packages are not what is started.
	t.server, t.Servers = t.root(), nil
	return t, nil
}

// list puts an installed package among the audit's targets, for the record of what was read.
func (o *opener) list(t *Target) {
	if !slices.Contains(o.packages, t) {
		o.packages = append(o.packages, t)
	}
}

// root returns the server of the target's outermost package, or nil.
func (t *Target) root() *model.Server {
	for _, server := range t.Servers {
		if server.Program != nil && server.Dir == "." {
			return server
		}
	}
	return nil
}

// resolve returns the installed package that a server of the target gets for a requirement, or nil.
func (o *opener) resolve(t *Target, dir, ecosystem string, needed model.Requirement) *installed.Package {
	if t.installed != nil {
		if pkg := t.installed.Needs(needed.Name); pkg != nil {
			return pkg
		}
	} else if pkg := t.files.Store().Resolve(ecosystem, dir, needed.Name); pkg != nil {
		return pkg
	}
	// A target that is itself installed has its dependencies around it.
	if root, err := filepath.Abs(t.files.Root); err == nil && t.files.Root != "" {
		if project, inner, found := strings.Cut(filepath.ToSlash(root), "/node_modules/"); found {
			if pkg := installed.Beside(project).Resolve(ecosystem, "node_modules/"+inner, needed.Name); pkg != nil {
				return pkg
			}
		}
	}
	for _, store := range o.stores {
		for _, pkg := range store.Find(model.Release{Ecosystem: ecosystem, Name: needed.Name}) {
			if installed.Satisfies(pkg.Release, needed.Range, false) {
				return pkg
			}
		}
	}
	return nil
}

// importShapes match the package after the keyword of an import. They only choose what is worth a look, so a comment may match too.
var importShapes = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		model.RegistryNPM:  regexp.MustCompile(`^(?:\.resolve)?[\s(]*["'\x60]((?:@[\w.-]+/)?\w[\w.-]*)["'\x60/]`),
		model.RegistryPyPI: regexp.MustCompile(`^\s+(\w+)`),
	}
})

// importsOf returns the packages that a server's code names in its imports, without versions.
func importsOf(server *model.Server) []model.Release {
	const longestImport = 256 // bytes
	var found []model.Release
	seen := map[model.Release]bool{}
	for _, file := range server.Program.Sources {
		ecosystem := model.RegistryNPM
		if strings.HasSuffix(file.Path, ".py") {
			ecosystem = model.RegistryPyPI
		}
		for _, keyword := range []string{"from", "import", "require"} {
			for _, rest, more := strings.Cut(file.Data, keyword); more; _, rest, more = strings.Cut(rest, keyword) {
				match := importShapes()[ecosystem].FindStringSubmatch(rest[:min(len(rest), longestImport)])
				if match == nil {
					continue
				}
				if imported := (model.Release{Ecosystem: ecosystem, Name: model.PackageKey(ecosystem, match[1])}); !seen[imported] {
					seen[imported], found = true, append(found, imported)
				}
			}
		}
	}
	return found
}
