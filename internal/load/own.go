package load

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Own returns the target's files that have one of the base names, the outermost
// first. They lie beside a named file, or anywhere outside the tests of a folder.
func (t *Target) Own(bases []string) []string {
	var names []string
	for _, name := range bases {
		if _, err := t.home.Read(name); !errors.Is(err, fs.ErrNotExist) {
			names = append(names, name)
		}
	}
	for _, name := range t.home.Files {
		governs := t.entry == "" || files.Within(t.entry, path.Dir(name))
		if strings.Contains(name, "/") && slices.Contains(bases, path.Base(name)) && !files.Tests.Encloses(name) && governs {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	return names
}

// ReadOwn reads a file that Own named. With an error the file still has its Path.
func (t *Target) ReadOwn(name string) (*model.File, error) { return t.home.Read(name) }

// Prefix is what reports put before the name of a file within the target.
func (t *Target) Prefix() string { return cmp.Or(t.source, t.home).Prefix() }

// IsWhole reports whether the target is a folder or an archive.
func (t *Target) IsWhole() bool { return t.whole }

// IsPackage reports whether the target's root holds a package file.
func (t *Target) IsPackage() bool {
	return slices.ContainsFunc(t.home.Files, func(name string) bool { return !strings.Contains(name, "/") && files.PackageFile.Has(name) })
}

// Covers reports whether a folder's audit covers a source file or a document, given as reports spell it.
func (t *Target) Covers(shown string) bool {
	if slices.ContainsFunc(t.Documents, func(file *model.File) bool { return file.Path == shown }) {
		return true
	}
	inner, err := filepath.Rel(t.shown, shown)
	if inner = filepath.ToSlash(inner); err != nil || t.Tree == nil || !files.Source.Has(inner) {
		return false
	}
	_, excluded := slices.BinarySearch(t.Tree.Excluded, inner)
	return excluded || t.home.Has(inner)
}

// Shown returns a path as reports spell it: relative to the working directory, with "/".
func Shown(name string) string { return files.Shown(name) }

// Sums returns the SHA-256 of each file that can run and is not known yet, by
// the name that reports show. A named source file has none beyond its imports.
func (t *Target) Sums(known func(shown string) bool) map[string][32]byte {
	if t.Tree == nil || t.entry != "" {
		return nil
	}
	return t.source.Sums(known)
}
