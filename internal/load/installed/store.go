// Package installed reads what packages say of themselves, and finds them where
// a package manager has put them. It opens no package that was not asked for.
package installed

import (
	"context"
	"encoding/csv"
	"errors"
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

// A Package is one that is installed.
type Package struct {
	*Manifest
	store *Store
	// dir is its own folder for npm, and its site for Python, where record is its .dist-info.
	dir, record string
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
		for _, dir := range s.set.List(queue[0]) {
			if strings.HasPrefix(path.Base(dir), "@") && !strings.HasPrefix(path.Base(queue[0]), "@") || path.Base(dir) == ".pnpm" {
				queue = append(queue, dir)
			} else if p := s.module(dir); p != nil && !seen[p.dir] && path.Base(dir) != ".bin" {
				seen[p.dir], all, queue = true, append(all, p), append(queue, path.Join(p.dir, "node_modules"))
			}
		}
	}
	for _, site := range s.sites {
		for _, record := range recordsIn(s.set, site) {
			if p := s.recorded(record); p != nil {
				all = append(all, p)
			}
		}
	}
	return all
}

// Path is where reports say that it lies. No two packages have the same.
func (p *Package) Path() string {
	if p.record != "" {
		return p.store.set.Path(p.record)
	}
	return p.store.set.Path(p.dir)
}

// Files lists the package. In a site that is all below the top-level names of its record, but
// for what only others claim: a record that leaves a file out must not hide it.
func (p *Package) Files(ctx context.Context) (*files.Set, error) {
	s := p.store
	if p.record == "" {
		return s.set.Sub(ctx, p.dir, nil)
	}
	if s.claimed[p.dir] == nil {
		s.claimed[p.dir] = map[string]bool{}
		for _, record := range recordsIn(s.set, p.dir) {
			for _, name := range s.listedBy(record) {
				s.claimed[p.dir][name] = true
			}
		}
	}
	module := strings.ReplaceAll(model.PackageKey(p.Ecosystem, p.Name), "-", "_")
	own, tops := map[string]bool{}, map[string]bool{path.Base(p.record): true, module: true, module + ".py": true}
	for _, name := range s.listedBy(p.record) {
		top, _, _ := strings.Cut(name, "/")
		own[name], tops[top] = true, true
	}
	return s.set.Sub(ctx, p.dir, func(name string) bool {
		top, _, _ := strings.Cut(name, "/")
		return own[name] || tops[top] && !s.claimed[p.dir][name]
	})
}

// listedBy returns the files of a RECORD, as far as it can be read.
func (s *Store) listedBy(record string) []string {
	file, _ := s.set.Peek(path.Join(record, "RECORD"))
	rows := csv.NewReader(strings.NewReader(file.Data))
	rows.FieldsPerRecord, rows.LazyQuotes = -1, true
	var names []string
	for row, err := rows.Read(); err == nil; row, err = rows.Read() {
		names = append(names, path.Clean(row[0]))
	}
	return names
}

// IsFramework reports whether a package is one that servers are built with.
func IsFramework(name string) bool { return slices.Contains(places()["frameworks"], name) }

// MayHoldServer reports whether the package is worth a study, by its name or by the words in its source.
func (p *Package) MayHoldServer(ctx context.Context) bool {
	set, err := p.Files(ctx)
	return strings.Contains(p.Name, "mcp") || err == nil && slices.ContainsFunc(set.Files, func(name string) bool {
		if !files.Source.Has(name) {
			return false
		}
		file, _ := set.Peek(name)
		text := strings.ToLower(file.Data)
		return slices.ContainsFunc(places()["server-words"], func(word string) bool { return strings.Contains(text, word) })
	})
}
