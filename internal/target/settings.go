package target

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Lock is an approved state, with the file that it was read from.
type Lock struct {
	*lock.File
	Source *model.File
	// Dir is the folder of the target that it governs.
	Dir string
}

// heedFiles obeys a trusted target's own configurations and locks, the outermost
// first, and otherwise says that they are there.
func (o *opener) heedFiles(t *Target) error {
	for _, name := range t.files.Own(append(slices.Clone(config.DefaultNames), lock.DefaultName)) {
		file, err := t.files.ReadOwn(name)
		isLock := path.Base(name) == lock.DefaultName
		switch {
		case o.isGiven(file.Path) || path.Dir(name) != "." && t.Policies.Excluding(name, file.Path) != "":
			continue
		case !o.Trust:
			t.unheeded(model.Span{File: &model.File{Path: file.Path}}, "`"+path.Base(name)+"` was found and not obeyed")
			continue
		case isLock && o.Lock != "":
			continue
		case err != nil:
		case isLock:
			var approved *lock.File
			approved, err = lock.Parse(file)
			t.Locks = append(t.Locks, Lock{approved, file, path.Dir(name)})
		default:
			var own config.Config
			if own, err = config.Parse(file); err == nil && own.Baseline != "" {
				if own.BaselineFile, err = t.files.ReadOwn(path.Join(path.Dir(name), own.Baseline)); err != nil {
					err = fmt.Errorf("the baseline of %s: %w", file.Path, err)
				}
			}
			t.Policies = t.Policies.Push(own, path.Dir(name))
		}
		if err != nil {
			return err
		}
		t.Read = append(t.Read, file)
	}
	return nil
}

// isGiven reports whether the reviewer named a file as their own.
func (o *opener) isGiven(shown string) bool {
	return o.Lock != "" && load.Shown(o.Lock) == shown ||
		slices.ContainsFunc(o.Policies, func(layer config.Layer) bool { return layer.File != nil && layer.File.Path == shown })
}

// heedComments does the same for the ignores in the files that were read.
func (o *opener) heedComments(t *Target) {
	for _, file := range t.Read {
		for _, comment := range config.Comments(file) {
			if o.Trust {
				t.Comments = append(t.Comments, comment)
			} else {
				t.unheeded(comment.Span, "this ignore was found and not obeyed")
			}
		}
	}
}

func (t *Target) unheeded(span model.Span, message string) {
	t.Unheeded = append(t.Unheeded, model.Finding{Rule: "policy/untrusted-settings", Span: span, Message: message})
}

// exclude reports whether a policy leaves out a file. It records the outermost folder that is left out with it.
func (t *Target) exclude(name string) bool {
	excluding := func(name string) string { return t.Policies.Excluding(name, t.files.Prefix()+name) }
	pattern := excluding(name)
	if pattern == "" {
		return false
	}
	for dir := path.Dir(name); dir != "." && excluding(dir) != ""; dir = path.Dir(dir) {
		name = dir
	}
	if n := len(t.excluded); n == 0 || t.excluded[n-1].Path != name {
		t.excluded = append(t.excluded, model.Skip{Path: name, Reason: "excluded by " + pattern})
	}
	return true
}

// Contains reports whether a server lies in a folder of the target, by its package or by its own file.
func (t *Target) Contains(dir string, server *model.Server) bool {
	below := func(name string) bool { return strings.HasPrefix(name+"/", dir+"/") }
	return dir == "." || below(server.Dir) || !server.Span.IsZero() && below(t.Inner(server.Span.File.Path))
}

// Governing returns the policies that hold for all the servers, or for a file,
// which is given as reports spell it and may be "".
func (t *Target) Governing(shown string, servers ...*model.Server) config.Stack {
	return slices.DeleteFunc(slices.Clone(t.Policies), func(layer config.Layer) bool {
		outside := func(server *model.Server) bool { return !t.Contains(layer.Dir, server) }
		return slices.ContainsFunc(servers, outside) && (shown == "" || !layer.Governs(t.Inner(shown)))
	})
}
