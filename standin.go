package mcpaudit

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A hook names the files that changed, which are often helpers with no tool of
// their own. A folder then stands in for them, so that their server is audited
// whole, and once.

// wholeOf returns the folder to audit in place of a named source file, or "".
func wholeOf(t *target, ifPresent, several bool) string {
	home, _ := os.UserHomeDir()
	root, _ := filepath.Abs(t.Root)
	_, noCheckout := os.Lstat(".git")
	switch {
	case isPackage(t.Tree) && (ifPresent || several):
		return t.Root
	case !ifPresent:
		return ""
	case noCheckout == nil && filepath.IsLocal(t.path):
		return "." // Without a package file, the server may lie anywhere above.
	case root == home || root == filepath.Clean(os.TempDir()) || root == filepath.Dir(root):
		return "" // These hold much besides.
	}
	return t.Root
}

func isPackage(tree *model.Tree) bool {
	return tree != nil && slices.ContainsFunc([]string{"package.json", "pyproject.toml", "setup.py"}, func(name string) bool {
		_, found := slices.BinarySearch(tree.Files, name)
		return found
	})
}

// holds reports whether a folder's audit covers a named source file or document.
func (t *target) holds(shown string) bool {
	if slices.ContainsFunc(t.Documents, func(file *model.File) bool { return file.Path == shown }) {
		return true
	}
	inner, err := filepath.Rel(t.path, shown)
	if err != nil || t.Tree == nil {
		return false
	}
	_, listed := slices.BinarySearch(t.Tree.Files, filepath.ToSlash(inner))
	return listed && slices.Contains([]string{".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(shown))
}

// absorb closes the targets that a folder's audit covers, and returns the others.
func (t *target) absorb(targets []*target) []*target {
	return slices.DeleteFunc(targets, func(other *target) bool {
		covered := t.holds(other.path) || other.standsFor != nil && isWithin(other.path, t.path) || other.path == t.path
		if covered {
			other.Close()
		}
		return covered
	})
}

func isWithin(name, folder string) bool {
	inner, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(inner)
}

// concerns reports whether a server in a stand-in has to do with what was named.
func (t *target) concerns(server *model.Server) bool {
	isSource, folder := server.Kind == model.KindSource, path.Join(t.path, server.Dir)
	if isSource && isPackage(t.Tree) {
		return true // Its packages may share the code of the one around them.
	}
	return slices.ContainsFunc(t.standsFor, func(named string) bool {
		return isSource && isWithin(named, folder) || isWithin(folder, named) || !server.Span.IsZero() && server.Span.File.Path == named
	})
}
