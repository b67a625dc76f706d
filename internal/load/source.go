package load

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A folder that the user did not name may be a home folder, so its walk is bounded. In entries.
const (
	packageLimit = 100_000
	folderLimit  = 5_000
)

// below returns the path of name within root, where it lies there.
func below(root, name string) (string, bool) {
	root, rootErr := filepath.Abs(root)
	name, nameErr := filepath.Abs(name)
	relative, err := filepath.Rel(root, name)
	if rootErr != nil || nameErr != nil || err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	_, err = os.Lstat(name)
	return filepath.ToSlash(relative), err == nil
}

func holds(dir string, match func(name string) bool) bool {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed holds nothing that we can use.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return match(entry.Name()) })
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// enclosing returns the nearest folder from dir upwards that matches. It looks
// no further than the repository, and never at the folders that everything is in.
func enclosing(dir string, match func(dir string) bool) (string, bool) {
	current, err := filepath.Abs(dir)
	home, _ := os.UserHomeDir()
	for err == nil && current != home && current != filepath.Clean(os.TempDir()) && current != filepath.Dir(current) {
		if match(current) {
			return current, true
		}
		if exists(current, ".git") {
			break
		}
		current = filepath.Dir(current)
	}
	return "", false
}

func isPackage(dir string) bool { return holds(dir, files.PackageFile.Has) }

// RootOf returns the folder that a source file's imports start from, and whether
// that is a package. It returns "" for anything but a source file. Source is that of Options.
func RootOf(place, source string) (root string, isWhole bool) {
	if info, err := os.Stat(place); err != nil || !info.Mode().IsRegular() || !files.Source.Has(place) {
		return "", false
	}
	if _, inside := below(source, place); source != "" && inside {
		return source, true
	}
	if root, found := enclosing(filepath.Dir(place), isPackage); found {
		return root, true
	}
	root, _ = enclosing(filepath.Dir(place), func(dir string) bool { return !exists(dir, "__init__.py") })
	return cmp.Or(root, filepath.Dir(place)), false
}

// openSourceFile makes a named file the entry of its package, or of the files beside it.
func (t *Target) openSourceFile(ctx context.Context, place string, opts Options) error {
	walk := files.Walk{Limit: packageLimit}
	root, isWhole := RootOf(place, opts.Source)
	if root = cmp.Or(root, filepath.Dir(place)); !isWhole {
		entry, _ := below(root, place)
		walk.Admit = admitMentioned(root, entry)
	}
	set, err := files.Folder(ctx, root, walk)
	if err != nil {
		return err
	}
	t.Root, t.home, t.source = root, set, set
	t.entry, _ = below(root, place)
	if _, err := set.Read(t.entry); err != nil {
		// The user named a link out of the folder. That file is read, and nothing beside it.
		return t.openLinkedFile(ctx, place, err, opts)
	}
	set.Include([]string{t.entry})
	set.Skipped = nil
	if set.Truncated {
		t.addGap(set, t.entry, "the folder of "+t.shown+" is too large to list, so some imports were not followed")
	}
	return nil
}

func (t *Target) openLinkedFile(ctx context.Context, place string, cause error, opts Options) error {
	info, statErr := os.Lstat(place)
	resolved, err := filepath.EvalSymlinks(place)
	if statErr != nil || err != nil || info.Mode().IsRegular() || opts.IfPresent || !files.Source.Has(resolved) {
		return cause
	}
	return t.openSourceFile(ctx, resolved, opts)
}

// mentionedBy returns the entries of root that the files could import, directly
// or through others: those whose name is among their words. It spares a
// script in a download folder the walk through everything else there.
func mentionedBy(root string, names []string) map[string]bool {
	const mostFiles = 2000
	byWord := map[string][]os.DirEntry{}
	siblings, _ := os.ReadDir(root) // The walk reports the error.
	for _, sibling := range siblings {
		if stem := strings.FieldsFunc(sibling.Name(), isSeparator); len(stem) > 0 {
			byWord[stem[0]] = append(byWord[stem[0]], sibling)
		}
	}
	mentioned := map[string]bool{"requirements.txt": true, "tsconfig.json": true}
	for _, name := range names {
		top, _, _ := strings.Cut(name, "/")
		mentioned[top] = true
	}
	reader, queue := files.At(root), slices.Clone(names)
	for i := 0; i < len(queue) && i < mostFiles; i++ {
		file, _ := reader.Peek(queue[i]) // An unreadable file mentions nothing.
		for word := range strings.FieldsFuncSeq(file.Data, isSeparator) {
			for _, sibling := range byWord[word] {
				mentioned[sibling.Name()] = true
				queue = append(queue, sourceIn(root, sibling)...)
			}
			delete(byWord, word)
		}
	}
	return mentioned
}

func isSeparator(c rune) bool {
	return c != '_' && c != '-' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
}

// sourceIn returns a source file's own name, or the source files directly in a folder.
func sourceIn(root string, entry os.DirEntry) []string {
	names := []string{entry.Name()}
	if entry.IsDir() {
		children, _ := os.ReadDir(filepath.Join(root, entry.Name())) // The walk reports the error.
		for _, child := range children {
			names = append(names, path.Join(entry.Name(), child.Name()))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !files.Source.Has(name) })
}

// findSource looks around a named manifest or config for its source.
func (t *Target) findSource(ctx context.Context, place string) error {
	dir, root := filepath.Dir(place), ""
	walk := files.Walk{Limit: packageLimit}
	switch first := t.definitions[0]; {
	case first.Kind == model.KindManifest && len(t.definitions) == 1:
		if root = manifestRoot(dir, first); root != "" && !isPackage(root) {
			walk.Limit = folderLimit
		}
	case first.Kind == model.KindConfig:
		root, walk.Admit = t.configRoot(dir)
	}
	if root == "" {
		return nil
	}
	placeDefinitions := func() {
		t.Root = root
		if inside, found := below(root, dir); found {
			for _, d := range t.definitions {
				d.Dir = inside
			}
		}
	}
	startsPackage := t.opts.Starters != nil && t.definitions[0].Kind == model.KindConfig && walk.Admit == nil
	if first := t.opts.Starters[dir]; startsPackage && first != nil && first.Tree != nil && t.onlyStarts(first.source, root) {
		placeDefinitions()
		first.definitions, first.Documents = append(first.definitions, t.definitions...), append(first.Documents, t.Documents...)
		first.Tree.Commands, t.Into = append(first.Tree.Commands, t.commands()...), first
		return nil
	}
	set, err := files.Folder(ctx, root, walk)
	if err != nil || set.Truncated {
		return ctx.Err() // The finding about the missing source says how to name it.
	}
	t.source, t.borrowed = set, true
	if placeDefinitions(); startsPackage {
		t.opts.Starters[dir] = t
	}
	return nil
}

// onlyStarts reports whether a config has one entry, which starts a file of the set. Several entries are each other's peers.
func (t *Target) onlyStarts(set *files.Set, root string) bool {
	return len(t.definitions) == 1 && len(t.gaps) == 0 &&
		slices.ContainsFunc(t.definitions[0].Paths, func(lead string) bool { return set.Has(relativeLead(lead, root)) })
}

// manifestRoot returns the folder that holds a manifest's source, or "".
func manifestRoot(dir string, manifest *definition) string {
	if subfolder := filepath.FromSlash(strings.Trim(manifest.Subfolder, "/")); filepath.IsLocal(subfolder) {
		repository, _ := enclosing(dir, func(dir string) bool { return exists(dir, ".git") })
		for _, base := range []string{dir, repository} {
			if base != "" && isFolderBelow(base, subfolder) {
				return filepath.Join(base, subfolder)
			}
		}
	}
	beside := func(name string) bool {
		return files.PackageFile.Has(name) || files.IsCode(name) || files.SourceFolder.Has(name)
	}
	named := func(lead string) bool {
		name := relativeLead(lead, "")
		return filepath.IsLocal(name) && exists(dir, name)
	}
	if holds(dir, beside) || slices.ContainsFunc(manifest.Paths, named) {
		return dir
	}
	root, _ := enclosing(dir, isPackage)
	return root
}

// isFolderBelow is false for a path that leaves base through a link.
func isFolderBelow(base, name string) bool {
	root, err := os.OpenRoot(base)
	if err != nil {
		return false
	}
	defer root.Close()
	info, err := root.Stat(name)
	return err == nil && info.IsDir()
}

// configRoot returns the project of a named config, and admits only the parts of
// it that the entries start. The root is "" where they start nothing there.
func (t *Target) configRoot(dir string) (string, func(string) bool) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return "", nil
	}
	root = filepath.FromSlash(projectOf(filepath.ToSlash(root)))
	if home, _ := os.UserHomeDir(); root == home {
		return "", nil
	}
	started := map[string]bool{}
	for _, d := range t.definitions {
		for _, lead := range d.Paths {
			started[relativeLead(lead, root)] = true
		}
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(started)), func(name string) bool {
		isSource := files.Source.Has(name) && filepath.IsLocal(name) && exists(root, name)
		isProgram := func(file string) bool { return files.PackageFile.Has(file) || path.Ext(file) == ".go" }
		return !isSource && (!isFolderBelow(root, name) || !holds(filepath.Join(root, name), isProgram))
	})
	switch {
	case len(names) == 0:
		return "", nil
	case isPackage(root):
		return root, nil
	}
	return root, admitMentioned(root, names...)
}

// admitMentioned admits the entries of root that the named files may need.
func admitMentioned(root string, names ...string) func(string) bool {
	mentioned := mentionedBy(root, names)
	return func(name string) bool {
		top, _, _ := strings.Cut(name, "/")
		return mentioned[top]
	}
}
