package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

var errNotRegular = errors.New("not a regular file")

// A Walk says how much of a folder to list.
type Walk struct {
	// Limit is the number of entries after which the walk stops; 0 is no limit.
	// The walk goes level by level, so what it leaves out is what lies deepest.
	Limit int
	// Admit says whether to look at a file or folder. Nil admits all.
	Admit func(name string) bool
}

type walker struct {
	*Set
	Walk
	// root is absolute and free of links.
	root  string
	queue []string
	// cached are the files of bytecode that were passed.
	cached      []string
	folderLinks map[string]string
}

// Shown returns a path as reports show it: relative to the working directory, with "/".
func Shown(name string) string {
	if filepath.IsAbs(name) {
		if here, err := os.Getwd(); err == nil {
			if relative, err := filepath.Rel(here, name); err == nil {
				name = relative
			}
		}
	}
	return filepath.ToSlash(filepath.Clean(name))
}

// At returns a set that lists nothing, and can read any file below dir.
func At(dir string) *Set {
	shown := Shown(dir)
	set := &Set{
		browser: disk(dir),
		show:    func(name string) string { return path.Join(shown, name) },
		fetch:   func(name string) (string, error) { return readBelow(dir, name) },
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		set.Name = filepath.Base(absolute)
	}
	return set
}

// Folder lists the files below dir.
func Folder(ctx context.Context, dir string, walk Walk) (*Set, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, NewError(Shown(dir), err)
	}
	w := walker{Set: At(dir), Walk: walk, root: root, queue: []string{"."}, folderLinks: map[string]string{}}
	for seen := 0; len(w.queue) > 0 && !w.Truncated; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		folder := w.queue[0]
		w.queue = w.queue[1:]
		entries, err := os.ReadDir(filepath.Join(root, folder))
		if err != nil && folder == "." {
			return nil, NewError(Shown(dir), err)
		} else if err != nil {
			w.refuse(folder, "is a folder that cannot be listed")
		}
		w.visit(folder, entries)
		seen += len(entries)
		w.Truncated = walk.Limit > 0 && seen > walk.Limit && len(w.queue) > 0
	}
	w.sort()
	w.noteBytecode(w.cached)
	w.judgeFolderLinks(w.folderLinks)
	return w.Set, nil
}

func (w *walker) visit(folder string, entries []fs.DirEntry) {
	if folder != "." && isVirtualEnvironment(folder, entries) {
		w.skip(folder, "a Python virtual environment")
		return
	}
	for _, entry := range entries {
		name, mode := path.Join(folder, entry.Name()), entry.Type()
		switch {
		case !mode.IsRegular() && bookkeeping.Has(name):
			w.listBytecode(name)
		case !mode.IsRegular() && dependencies.Has(name):
			w.skip(name, "dependencies")
		case w.Admit != nil && !w.Admit(name):
		case mode.IsDir():
			w.queue = append(w.queue, name)
		case mode.IsRegular():
			w.addFile(name)
		case mode&fs.ModeSymlink != 0:
			w.link(name)
		default:
			w.refuse(name, "is a pipe, socket or device")
		}
	}
}

func (w *walker) listBytecode(folder string) {
	if path.Base(folder) != "__pycache__" {
		return
	}
	root, err := os.OpenRoot(w.root)
	if err != nil {
		return
	}
	defer root.Close()
	if info, err := root.Stat(folder); err != nil || !info.IsDir() {
		return
	}
	entries, _ := fs.ReadDir(root.FS(), folder) // Python could not list it either.
	for _, entry := range entries {
		w.cached = append(w.cached, path.Join(folder, entry.Name()))
	}
}

// isVirtualEnvironment wants the name as well as the marker, so that dropping a
// pyvenv.cfg into a source folder hides nothing.
func isVirtualEnvironment(folder string, entries []fs.DirEntry) bool {
	named := strings.Contains(strings.ToLower(path.Base(folder)), "env") || path.Base(path.Dir(folder)) == ".tox"
	return named && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "pyvenv.cfg" }) &&
		!slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return Source.Has(entry.Name()) })
}

func (w *walker) link(name string) {
	resolved, err := filepath.EvalSymlinks(filepath.Join(w.root, name))
	if err != nil {
		w.refuse(name, linkToNothing)
		return
	}
	target, err := filepath.Rel(w.root, resolved)
	if err != nil || !filepath.IsLocal(target) {
		w.refuse(name, linkOut)
		return
	}
	switch info, err := os.Lstat(resolved); {
	case err == nil && info.IsDir():
		w.folderLinks[name] = filepath.ToSlash(target)
	case err == nil && info.Mode().IsRegular():
		w.addLink(name, filepath.ToSlash(target))
	default:
		w.refuse(name, "is a link to a pipe, socket or device")
	}
}

const (
	linkOut       = "is a link that leads out of the target"
	linkToNothing = "is a link that leads nowhere"
)

// fewLinks is the most links for which the source is searched.
const fewLinks = 16

// importable returns the links for which some source has the words that an import
// needs: the link's name, and from outside its folder the name of that too.
func (s *Set) importable(links []string) []string {
	if len(links) > fewLinks {
		return links
	}
	var found []string
	for i := 0; i < len(s.Files) && len(links) > 0; i++ {
		file := s.Files[i]
		if !Source.Has(file) {
			continue
		}
		text, err := s.fetch(file)
		links = slices.DeleteFunc(links, func(link string) bool {
			dir := path.Dir(link)
			named := err != nil || (Within(file, dir) || strings.Contains(text, path.Base(dir))) && strings.Contains(text, path.Base(link))
			if named {
				found = append(found, link)
			}
			return named
		})
	}
	return found
}

// judgeFolderLinks reports the links through which source could be imported
// under a name that the set does not list. Files must be sorted.
func (s *Set) judgeFolderLinks(links map[string]string) {
	if len(links) == 0 {
		return
	}
	holdsSource := map[string]bool{}
	for _, file := range s.Files {
		for dir := path.Dir(file); Source.Has(file) && !holdsSource[dir]; dir = path.Dir(dir) {
			holdsSource[dir] = true
		}
	}
	var toSource []string
	for name, target := range links {
		if !Within(name, target) && (holdsSource[target] || dependencies.Encloses(target)) {
			toSource = append(toSource, name)
		}
	}
	for _, name := range s.importable(toSource) {
		s.refuse(name, "is a link to a folder of source, and imports through it are not followed")
	}
	slices.SortStableFunc(s.Unread, func(a, b Unread) int { return strings.Compare(a.Name, b.Name) })
}

// readBelow reads a regular file. The system keeps the path inside dir, and the
// open does not wait, even if the file was swapped since the walk.
func readBelow(dir, name string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	file, err := root.OpenFile(filepath.FromSlash(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errNotRegular
	}
	return ReadAll(file, info.Size())
}
