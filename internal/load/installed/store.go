// Package installed reads what packages say of themselves, and finds them where
// a package manager has put them. It opens no package that was not asked for.
package installed

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var places = sync.OnceValue(func() map[string][]string { return table.Sections("installed.txt") })

// A Store is a folder or an archive with installed packages. No link leads out of it.
type Store struct {
	set *files.Set
	// modules are its node_modules folders, and sites those with Python's records.
	modules, sites []string
	// claimed holds, for a site, the files that its records list.
	claimed map[string]map[string]bool
}

// Open returns the store in a folder that the user named.
func Open(dir string) (*Store, error) {
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		err = errors.New("not a folder")
	}
	if err != nil {
		return nil, files.NewError(files.Shown(dir), err)
	}
	if filepath.Base(dir) == "node_modules" {
		return &Store{set: files.At(filepath.Dir(filepath.Clean(dir))), modules: []string{"node_modules"}}, nil
	}
	return newStore(files.At(dir), "project", "cache"), nil
}

// Beside returns the store of a project's own folder, which may be empty.
func Beside(dir string) *Store { return newStore(files.At(dir), "project") }

// Within returns the store of the dependencies that lie in a listed folder or archive.
func Within(set *files.Set) *Store {
	s := newStore(set, "project")
	records := map[string]int{}
	for _, name := range set.Files {
		if record := path.Dir(name); path.Base(name) == "METADATA" && path.Ext(record) == ".dist-info" {
			// One record at the root is the package's own.
			if records[path.Dir(record)]++; path.Dir(record) != "." || records["."] > 1 {
				s.sites = append(s.sites, path.Dir(record))
			}
		}
	}
	for _, dir := range set.Vendored {
		if path.Base(dir) == "node_modules" {
			s.modules = append(s.modules, dir)
		} else {
			s.sites = append(s.sites, dir)
		}
	}
	s.modules, s.sites = slices.Compact(slices.Sorted(slices.Values(s.modules))), slices.Compact(slices.Sorted(slices.Values(s.sites)))
	return s
}

func newStore(set *files.Set, kinds ...string) *Store {
	s := &Store{set: set, claimed: map[string]map[string]bool{}}
	for _, kind := range kinds {
		for _, pattern := range places()[kind+"-modules"] {
			s.modules = append(s.modules, s.glob(pattern)...)
		}
		for _, pattern := range places()[kind+"-sites"] {
			s.sites = append(s.sites, s.glob(pattern)...)
		}
	}
	return s
}

// glob returns the folders that match, and are not empty.
func (s *Store) glob(pattern string) []string {
	found := []string{"."}
	for part := range strings.SplitSeq(pattern, "/") {
		var next []string
		for _, dir := range found {
			if part == "*" {
				next = append(next, s.set.List(dir)...)
			} else {
				next = append(next, path.Join(dir, part))
			}
		}
		found = next
	}
	return slices.DeleteFunc(found, func(dir string) bool { return len(s.set.List(dir)) == 0 })
}

// Find returns every installed release of a package.
func (s *Store) Find(wanted model.Release) []*Package {
	var found []*Package
	switch wanted.Ecosystem {
	case model.RegistryNPM:
		for _, dir := range s.modules {
			found = append(found, s.module(path.Join(dir, wanted.Name)))
		}
	case model.RegistryPyPI:
		for _, site := range s.sites {
			found = append(found, s.distribution(site, wanted.Name))
		}
	}
	// An alias installs one package under the name of another.
	return slices.DeleteFunc(found, func(p *Package) bool { return p == nil || !p.Is(wanted) })
}

// module returns the npm package in a folder, or nil.
func (s *Store) module(dir string) *Package {
	dir = s.set.Resolve(dir)
	if len(s.set.List(dir)) == 0 || dir == "." {
		return nil
	}
	manifest := nodeManifest(s.set, dir)
	if manifest == nil || manifest.Name == "" { // Node loads it all the same.
		manifest = newManifest(model.RegistryNPM, model.Text{Value: path.Base(dir)}, "")
	}
	return &Package{Manifest: manifest, store: s, dir: dir}
}

// distribution returns the Python package of a name in a site, or nil.
func (s *Store) distribution(site, name string) *Package {
	key := model.PackageKey(model.RegistryPyPI, name)
	for _, record := range recordsIn(s.set, site) {
		if spelled, _, _ := strings.Cut(path.Base(record), "-"); model.PackageKey(model.RegistryPyPI, spelled) == key {
			return s.recorded(record)
		}
	}
	return nil
}

func (s *Store) recorded(record string) *Package {
	if manifest := recordManifest(s.set, record); manifest != nil {
		return &Package{Manifest: manifest, store: s, dir: path.Dir(record), record: record}
	}
	return nil
}

// Resolve returns what code in a folder of the store gets when it loads a package, or nil.
func (s *Store) Resolve(ecosystem, from, name string) *Package {
	switch ecosystem {
	case model.RegistryNPM:
		for dir := from; filepath.IsLocal(name); dir = path.Dir(dir) {
			if found := s.module(path.Join(dir, "node_modules", name)); found != nil || dir == "." {
				return found
			}
		}
	case model.RegistryPyPI:
		for _, site := range append([]string{from}, s.sites...) {
			if found := s.distribution(site, name); found != nil {
				return found
			}
		}
	}
	return nil
}

// Needs returns the package that this one gets under a name, or nil.
func (p *Package) Needs(name string) *Package { return p.store.Resolve(p.Ecosystem, p.dir, name) }

// All returns every package of the store, with those that are nested in others.
func (s *Store) All() []*Package {
	var all []*Package
	seen := map[string]bool{}
	for queue := slices.Clone(s.modules); len(queue) > 0; queue = queue[1:] {
		listed := s.set.List(queue[0])
		all = append(all, s.loose(model.RegistryNPM, queue[0], slices.DeleteFunc(slices.Clone(listed), func(name string) bool {
			return !files.Source.Has(name) || len(s.set.List(name)) > 0
		}))...)
		for _, dir := range listed {
			if strings.HasPrefix(path.Base(dir), "@") && !strings.HasPrefix(path.Base(queue[0]), "@") || path.Base(dir) == ".pnpm" {
				queue = append(queue, dir)
			} else if p := s.module(dir); p != nil && !seen[p.dir] && path.Base(dir) != ".bin" {
				seen[p.dir], all, queue = true, append(all, p), append(queue, path.Join(p.dir, "node_modules"))
			}
		}
	}
	for _, site := range s.sites {
		owned := map[string]bool{}
		for _, record := range recordsIn(s.set, site) {
			if p := s.recorded(record); p != nil {
				all = append(all, p)
				maps.Copy(owned, p.tops())
			}
		}
		if site != "." { // There the rest is the server's own.
			all = append(all, s.loose(model.RegistryPyPI, site, slices.DeleteFunc(s.set.List(site), func(name string) bool { return owned[path.Base(name)] }))...)
		}
	}
	return all
}

// loose returns one package for the paths in a folder that none accounts for, if there are any. They can be imported all the same.
func (s *Store) loose(ecosystem, dir string, paths []string) []*Package {
	if len(paths) == 0 {
		return nil
	}
	for i := range paths {
		paths[i] = path.Base(paths[i])
	}
	return []*Package{{Manifest: newManifest(ecosystem, model.Text{Value: dir + "/*"}, ""), store: s, dir: dir, loose: paths}}
}
