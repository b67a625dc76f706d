package mcpaudit

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang"
)

// A target is one named file, folder or archive on its way through an audit.
type target struct {
	*load.Target
	// path is its name in the report, and root what the paths of its files begin with.
	path, root string
	// standsFor is set on a folder that stands in for files, to all that was named.
	standsFor []string
	// config is the reviewer's, with the target's own if that is trusted.
	config   config.Config
	approved *lock.File
	comments []*config.Comment

	servers []*model.Server
	// read is sorted by path.
	read []*model.File
	// excluded has paths within the target, and skipped paths as in the report.
	excluded, skipped []model.Skip
	// findings are those that concern the target and no single server.
	findings []model.Finding
}

// understand finds the target's servers. Having none is an error.
func (t *target) understand(ctx context.Context) (err error) {
	var source lang.Result
	if t.Tree != nil {
		if source, err = lang.Understand(ctx, t.Tree); err != nil {
			return err
		}
	}
	t.servers = load.Join(t.Target, source.Servers, source.Packages, source.Gaps)
	if t.standsFor != nil {
		t.servers = slices.DeleteFunc(t.servers, func(server *model.Server) bool { return !t.concerns(server) })
	}
	if len(t.servers) == 0 {
		return t.Nothing()
	}

	t.read, t.root = append(t.read, t.Documents...), t.guessRoot()
	for _, name := range source.Read {
		if file, err := t.Tree.Read(name); err == nil || file.Data != "" {
			t.read = append(t.read, file)
			if root, found := strings.CutSuffix(file.Path, name); found {
				t.root = root
			}
		}
	}
	slices.SortFunc(t.read, func(a, b *model.File) int { return strings.Compare(a.Path, b.Path) })
	t.read = slices.Compact(t.read)
	t.skipped = slices.Clone(t.Skipped)
	for _, skip := range slices.Concat(source.Skipped, t.excluded) {
		t.skipped = append(t.skipped, model.Skip{Path: t.root + skip.Path, Reason: skip.Reason})
	}
	return nil
}

// guessRoot serves a target of which no source was read.
func (t *target) guessRoot() string {
	folder := t.path
	switch {
	case t.Root != "":
		folder = shownPath(t.Root)
	case len(t.Documents) > 0 && strings.HasPrefix(t.Documents[0].Path, t.path+"!/"):
		folder += "!"
	case len(t.Documents) > 0 && t.Documents[0].Path == t.path:
		folder = path.Dir(t.path)
	}
	if folder == "." {
		return ""
	}
	return folder + "/"
}

// inner returns a file's name within the target, which does not depend on where the target lies.
func (t *target) inner(shown string) string {
	if name, inside := strings.CutPrefix(shown, t.root); inside && !strings.HasPrefix(name, "../") {
		return name
	}
	return path.Base(shown)
}
