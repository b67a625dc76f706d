package load

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Packed returns the paths on disk of the wheels, tarballs and bundles in a folder that is
// no package itself, and with deep in the folders below it.
func (t *Target) Packed(deep bool) ([]string, error) {
	if !t.whole || t.pointed || t.Root == "" || t.IsPackage() {
		return nil, nil
	}
	isPacked := func(name string) bool {
		return files.IsPacked(name) && (path.Dir(name) == "." || deep && !files.Tests.Encloses(name))
	}
	for _, unread := range t.home.Unread {
		if isPacked(unread.Name) && (deep || !MayBeData(unread.Name)) {
			return nil, fmt.Errorf("%s %s; name the archive itself", t.home.Path(unread.Name), unread.Reason)
		}
	}
	var places []string
	for _, name := range t.home.Files {
		if isPacked(name) {
			places = append(places, filepath.Join(t.Root, name))
		}
	}
	return places, nil
}

// MayBeData reports whether the name of a packed file is as common for data as for a package.
func MayBeData(name string) bool { return strings.Contains(strings.ToLower(path.Base(name)), ".tar.") }

// ArchiveOf returns the one that a server came in, or nil. An entry of a config that lies in an archive did not.
func (t *Target) ArchiveOf(server *model.Server) *model.Archive {
	set := t.home
	if server.Program != nil {
		set = t.source
	}
	if set == nil || set.SHA256 == "" || server.Kind == model.KindConfig {
		return nil
	}
	archive := &model.Archive{SHA256: set.SHA256}
	if file, err := set.Read("manifest.json"); err == nil {
		manifest, _ := document.Parse(file) // A broken one is a gap already.
		archive.Version = strings.TrimSpace(manifest.Get("version").Str())
	}
	return archive
}
