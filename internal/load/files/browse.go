package files

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A browser reaches the folders of a set that its walk left out. It never leaves the set's root.
type browser interface {
	list(dir string) []string
	resolve(dir string) string
	sub(ctx context.Context, dir string, admit func(string) bool) (*Set, error)
}

// List returns the sorted paths of what lies directly in a folder, whether or not it is among Files.
func (s *Set) List(dir string) []string {
	if s.browser == nil {
		return nil
	}
	names := s.browser.list(dir)
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	slices.Sort(names)
	return names
}

// Resolve returns the folder that a name leads to through links, and "." where that is none of the set's.
func (s *Set) Resolve(dir string) string {
	if s.browser == nil {
		return "."
	}
	return s.browser.resolve(dir)
}

// Sub lists a folder that List shows to be there, as a set of its own. Admit is that of a Walk.
func (s *Set) Sub(ctx context.Context, dir string, admit func(name string) bool) (*Set, error) {
	if s.browser == nil {
		return nil, NewError(s.Path(dir), fs.ErrNotExist)
	}
	return s.browser.sub(ctx, dir, admit)
}

// A disk is the root of a set that is a folder.
type disk string

func (d disk) list(dir string) []string {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return nil
	}
	defer root.Close()
	folder, err := root.OpenFile(filepath.FromSlash(dir), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // What is no folder holds nothing.
	return names
}

func (d disk) resolve(dir string) string {
	root, err := filepath.Abs(string(d))
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	resolved, resolveErr := filepath.EvalSymlinks(filepath.Join(root, dir))
	inner, innerErr := filepath.Rel(root, resolved)
	if err != nil || resolveErr != nil || innerErr != nil || !filepath.IsLocal(inner) {
		return "."
	}
	return filepath.ToSlash(inner)
}

func (d disk) sub(ctx context.Context, dir string, admit func(string) bool) (*Set, error) {
	return Folder(ctx, filepath.Join(string(d), dir), Walk{Admit: admit})
}

// An archiveFolder is the root of a set within an archive.
type archiveFolder struct {
	*index
	shown string
	// top is "", or ends in a slash. Names are all the entries below it, sorted.
	top   string
	names []string
}

func (a archiveFolder) below(dir string) archiveFolder {
	if dir != "." {
		a.top += dir + "/"
		from, _ := slices.BinarySearch(a.names, a.top)
		to, _ := slices.BinarySearch(a.names, a.top[:len(a.top)-1]+"0") // "0" follows "/"
		a.names = a.names[from:to]
	}
	return a
}

func (a archiveFolder) list(dir string) []string {
	folder := a.below(dir)
	var names []string
	for _, stored := range folder.names {
		if name, _, _ := strings.Cut(strings.TrimPrefix(stored, folder.top), "/"); len(names) == 0 || names[len(names)-1] != name {
			names = append(names, name)
		}
	}
	return names
}

func (a archiveFolder) resolve(dir string) string {
	link := a.entries[a.top+dir].link
	if link == "" {
		return dir
	}
	if inner, inside := strings.CutPrefix(link, a.top); inside {
		return inner
	}
	return "."
}

func (a archiveFolder) sub(_ context.Context, dir string, admit func(string) bool) (*Set, error) {
	folder := a.below(dir)
	if admit != nil {
		folder.names = slices.DeleteFunc(slices.Clone(folder.names), func(stored string) bool { return !admit(strings.TrimPrefix(stored, folder.top)) })
	}
	return folder.set(path.Base(dir)), nil
}
