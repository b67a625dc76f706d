// Package target takes what the reviewer named to the servers in it. Each target
// goes one way: it is listed, its own settings are read, and then its documents
// and source, as far as those settings admit them.
package target

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang"
)

// A Target is one named file, folder or archive, understood.
type Target struct {
	// Path is its name in the report.
	Path    string
	Servers []*model.Server
	// Bystanders are the servers of a stand-in that have nothing to do with what was named.
	Bystanders []*model.Server
	// Folder is the folder of packages in which this archive was found, or nil.
	Folder *Target
	// Read is sorted by path.
	Read    []*model.File
	Skipped []model.Skip

	// Policies are the reviewer's, followed by the target's own if it is trusted.
	Policies config.Stack
	// Locks and Comments are the target's own, and empty unless it is trusted.
	Locks    []Lock
	Comments []*config.Comment
	// Unheeded has a finding for each setting of its own that was not obeyed.
	Unheeded []model.Finding

	files *load.Target
	// standsFor is set on a folder that stands in for files, to all that was named.
	standsFor []string
	// excluded has paths within the target.
	excluded []model.Skip
	// isSource marks one of several sources, as opposed to a target in its own right.
	isSource bool
	// installed is set on a package that an entry or a wrapper led to. Its server is theirs, and not among Servers.
	installed *installed.Package
	server    *model.Server
	// unread has the sums of the files that can run and are not among Read.
	unread map[string][sha256.Size]byte
}

// understand finds the target's servers. With assume, its root package counts as one whatever it holds.
func (t *Target) understand(ctx context.Context, assume bool) (err error) {
	var source lang.Result
	tree := t.files.Tree
	if tree != nil {
		tree.AssumeServers, tree.Taught = assume, t.Policies.Libraries()
		if source, err = lang.Understand(ctx, tree); err != nil {
			return err
		}
	}
	source.Servers = slices.DeleteFunc(source.Servers, func(server *model.Server) bool { return server.Assumed && server.Dir != "." })
	t.Servers, t.Bystanders = nil, nil
	for _, server := range source.Servers {
		t.noteScripts(server)
	}
	for _, server := range load.Join(t.files, source.Servers, source.Packages, source.Gaps) {
		server.Archive = t.files.ArchiveOf(server)
		if t.standsFor == nil || t.concerns(server) {
			t.Servers = append(t.Servers, server)
		} else {
			t.Bystanders = append(t.Bystanders, server)
		}
	}

	t.Read = append(t.Read, t.files.Documents...)
	for _, name := range source.Read {
		_, excluded := slices.BinarySearch(tree.Excluded, name)
		if file, err := tree.Read(name); (err == nil || file.Data != "") && !excluded {
			t.Read = append(t.Read, file)
		}
	}
	slices.SortFunc(t.Read, func(a, b *model.File) int { return strings.Compare(a.Path, b.Path) })
	t.Read = slices.Compact(t.Read)
	t.unread = t.files.Sums(func(shown string) bool {
		_, read := slices.BinarySearchFunc(t.Read, shown, func(file *model.File, path string) int { return strings.Compare(file.Path, path) })
		return read
	})
	t.Skipped = slices.Clone(t.files.Skipped)
	for _, skip := range slices.Concat(source.Skipped, t.excluded) {
		t.Skipped = append(t.Skipped, model.Skip{Path: t.files.Prefix() + skip.Path, Reason: skip.Reason})
	}
	return nil
}

// Inner returns a file's name within the target, which does not depend on where the target lies.
func (t *Target) Inner(shown string) string {
	if name, inside := strings.CutPrefix(shown, t.files.Prefix()); inside && !strings.HasPrefix(name, "../") {
		return name
	}
	return path.Base(shown)
}

// IsWhole reports whether the target is a folder or an archive, and not one file with what it needs.
func (t *Target) IsWhole() bool { return t.files.IsWhole() }

// IsInstalled reports whether the target was not named, but is the package of an entry or a wrapper.
func (t *Target) IsInstalled() bool { return t.installed != nil }

// Holds reports whether a path, as reports spell it, lies in the target's folder.
func (t *Target) Holds(shown string) bool { return isWithin(shown, t.Path) }

// Digest hashes the lines that sha256sum would print for the files that were
// read or can run, run in the target's folder.
func (t *Target) Digest() string {
	sums := map[string][sha256.Size]byte{}
	maps.Copy(sums, t.unread)
	var chunk [32 << 10]byte // spares a copy of each whole file
	for _, file := range t.Read {
		one := sha256.New()
		for text := file.Data; text != ""; {
			n := copy(chunk[:], text)
			one.Write(chunk[:n])
			text = text[n:]
		}
		sums[file.Path] = [sha256.Size]byte(one.Sum(nil))
	}
	all := sha256.New()
	for _, shown := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(all, "%x  %s\n", sums[shown], t.Inner(shown))
	}
	return fmt.Sprintf("sha256:%x", all.Sum(nil))
}
