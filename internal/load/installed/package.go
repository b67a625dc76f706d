package installed

import (
	"context"
	"encoding/csv"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Package is one that is installed.
type Package struct {
	*Manifest
	store *Store
	// dir is its own folder for npm, and its site for Python, where record is its .dist-info.
	dir, record string
	// loose, unless nil, makes it stand for these names in dir, which belong to no package.
	loose []string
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
	if p.loose != nil {
		return s.set.Sub(ctx, p.dir, func(name string) bool {
			top, _, _ := strings.Cut(name, "/")
			_, isLoose := slices.BinarySearch(p.loose, top)
			return isLoose
		})
	}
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
	own, tops := map[string]bool{}, p.tops()
	for _, name := range s.listedBy(p.record) {
		own[name] = true
	}
	return s.set.Sub(ctx, p.dir, func(name string) bool {
		top, _, _ := strings.Cut(name, "/")
		return own[name] || tops[top] && !s.claimed[p.dir][name]
	})
}

// tops returns the names in its site under which a Python package has files.
func (p *Package) tops() map[string]bool {
	module := strings.ReplaceAll(model.PackageKey(p.Ecosystem, p.Name), "-", "_")
	tops := map[string]bool{path.Base(p.record): true, module: true, module + ".py": true}
	for _, name := range p.store.listedBy(p.record) {
		top, _, _ := strings.Cut(name, "/")
		tops[top] = true
	}
	return tops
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
