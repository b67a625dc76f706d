package target

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A hook names the files that changed, which are often helpers with no tool of
// their own. A folder then stands in for them, so that their server is audited
// whole, and once.

// standIns returns the folders to audit in place of the named source files. None lies in another.
func (o *opener) standIns(names []string) []string {
	var folders []string
	firstIn := map[string]string{}
	for _, name := range names {
		root, isPackage := load.RootOf(name, o.Source)
		if root == "" {
			continue
		}
		if firstIn[root] == "" {
			firstIn[root] = load.Shown(name)
		}
		switch several := firstIn[root] != load.Shown(name); {
		case o.IfPresent:
			root = o.wholeOf(load.Shown(name), root, isPackage)
		case !isPackage || !several:
			root = ""
		}
		if root != "" && !slices.ContainsFunc(folders, func(folder string) bool { return isWithin(load.Shown(root), folder) }) {
			folders = slices.DeleteFunc(folders, func(folder string) bool { return isWithin(folder, load.Shown(root)) })
			folders = append(folders, load.Shown(root))
		}
	}
	return folders
}

// wholeOf returns the folder that a hook means by a file, or "". Root is where its imports start from.
func (o *opener) wholeOf(shown, root string, isPackage bool) string {
	home, _ := os.UserHomeDir()
	absolute, _ := filepath.Abs(root)
	inCheckout := exists(".git") && filepath.IsLocal(shown)
	switch {
	case inCheckout && (!isPackage || o.isGoverned()):
		return "." // The server, or the settings that govern it, may lie anywhere above.
	case !isPackage && (absolute == home || absolute == filepath.Clean(os.TempDir()) || absolute == filepath.Dir(absolute)):
		return "" // These hold much besides.
	}
	return root
}

// isGoverned reports whether the working directory holds settings that are obeyed.
func (o *opener) isGoverned() bool {
	return o.Lock != "" && path.Dir(load.Shown(o.Lock)) == "." || o.Trust && (exists(lock.DefaultName) || slices.ContainsFunc(config.DefaultNames, exists))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func isWithin(name, folder string) bool {
	inner, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(inner)
}

// concerns reports whether a server in a stand-in has to do with what was named.
func (t *Target) concerns(server *model.Server) bool {
	isSource, folder := server.Kind == model.KindSource, path.Join(t.Path, server.Dir)
	if isSource && t.files.IsPackage() {
		return true // Its packages may share the code of the one around them.
	}
	return slices.ContainsFunc(t.standsFor, func(named string) bool {
		return isSource && isWithin(named, folder) || isWithin(folder, named) || !server.Span.IsZero() && server.Span.File.Path == named
	})
}
