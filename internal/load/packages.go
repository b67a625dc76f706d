package load

import (
	"path/filepath"

	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// OpenSet makes a target of a package that is already listed.
func OpenSet(set *files.Set, shown string) *Target {
	return &Target{shown: shown, home: set, source: set, whole: true}
}

// Manifest returns that of the package in a folder of the Tree, or nil.
func (t *Target) Manifest(dir string) *installed.Manifest {
	if t.source == nil {
		return nil
	}
	manifest, known := t.manifests[dir]
	if !known {
		if manifest = installed.ManifestIn(t.source, dir); t.manifests == nil {
			t.manifests = map[string]*installed.Manifest{}
		}
		t.manifests[dir] = manifest
	}
	return manifest
}

// Store returns the dependencies that lie among the source. The target must have some.
func (t *Target) Store() *installed.Store {
	if t.store == nil {
		t.store = installed.Within(t.source)
	}
	return t.store
}

// IsArchive reports whether the source is in an archive.
func (t *Target) IsArchive() bool { return t.source != nil && t.source.IsArchive() }

// StoresBeside returns the packages in the folder of a named document, and in its project.
func (t *Target) StoresBeside() []*installed.Store {
	if t.beside == nil && t.place != "" {
		t.beside = []*installed.Store{installed.Beside(filepath.Dir(t.place))}
		if project := t.project(); files.Shown(project) != files.Shown(filepath.Dir(t.place)) {
			t.beside = append(t.beside, installed.Beside(project))
		}
	}
	return t.beside
}

// project returns the folder on disk that the relative paths of a named document start from.
func (t *Target) project() string {
	dir, _ := filepath.Abs(filepath.Dir(t.place)) // It fails only without a working directory.
	return filepath.FromSlash(projectOf(filepath.ToSlash(dir)))
}

// StartedBy returns the paths on disk that a server of a named document is launched with.
func (t *Target) StartedBy(server *model.Server) []string {
	var names []string
	for _, d := range t.definitions {
		for _, lead := range d.Paths {
			if d.Server != server || t.place == "" {
				break
			}
			if lead = filepath.FromSlash(relativeLead(lead, "")); !filepath.IsAbs(lead) {
				lead = filepath.Join(t.project(), lead)
			}
			names = append(names, lead)
		}
	}
	return names
}

// IsScript reports whether a file is a program for some interpreter.
func IsScript(name, text string) bool {
	return files.IsCode(name) || files.Script.Has(filepath.Ext(name)) || len(text) > 2 && text[:2] == "#!"
}
