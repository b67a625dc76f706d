// Package load reads whatever a reviewer is handed: a saved list, a manifest, a
// client config, a source file, a folder or an archive. It finds the servers
// that documents describe and the source that goes with them, and once the
// source is understood it joins the two.
package load

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// ErrNothingToAudit is wrapped by the errors about a target that has nothing to
// do with MCP, as opposed to one that could not be read.
var ErrNothingToAudit = errors.New("nothing to audit")

// Options say how to open a target.
type Options struct {
	// Stdin is read for the target "-".
	Stdin io.Reader
	// Source is the folder, archive or file that holds a definition's source.
	Source string
	// IfPresent judges a named file as it would be judged in a folder, without
	// the benefit of the doubt.
	IfPresent bool
	// OnlyConfigs takes nothing from a named file but a client's entries.
	OnlyConfigs bool
	// Starters, unless nil, collects by folder the named configs that start the package around them.
	Starters map[string]*Target
}

// A Target is one opened target.
type Target struct {
	// Tree is the source to understand, and nil where there is none.
	Tree *model.Tree
	// Root is the folder on disk that Tree was read from, and "" if it was not one.
	Root string
	// Documents are the files that servers were read from.
	Documents []*model.File
	Skipped   []model.Skip
	// Into is set on a config that only starts the same package as one of the Starters, to that one.
	// It has taken this one's entries, so that the package is audited once.
	Into *Target

	opts        Options
	shown       string
	definitions []*definition
	gaps        []gap
	// broken is the first error about a file in a folder.
	broken error
	// home holds the target's own files, and source those of Tree. They may be the same.
	home, source *files.Set
	// borrowed is true where the source was found around a named document, and
	// pointed where the user said where it is.
	borrowed, pointed bool
	// whole is true for a folder or an archive.
	whole bool
	// entry is the one source file that was named.
	entry string
	// place is the named document on disk, or "".
	place string

	// These are worked out when they are first asked for.
	manifests map[string]*installed.Manifest
	store     *installed.Store
	beside    []*installed.Store
}

// Open lists a target: a path, or "-". Read then does the rest. The errors of both
// are one line that names the file, the position where there is one, and the cause.
func Open(ctx context.Context, target string, opts Options) (*Target, error) {
	t := &Target{opts: opts, shown: files.Shown(target)}
	if err := t.open(ctx, target, opts); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// OpenFS lists a folder that is built into the program, and shows it under the name.
func OpenFS(fsys fs.FS, name string) (*Target, error) {
	set, err := files.FromFS(fsys, name)
	return &Target{shown: name, home: set, source: set, whole: true}, err
}

// Read finds the documents of a folder or archive, and makes the Tree. Exclude
// leaves out a file, by its path within the target; it is asked in order of those.
func (t *Target) Read(ctx context.Context, exclude func(name string) bool) error {
	if t.whole {
		t.home.Exclude(exclude)
		if err := t.readSet(ctx, t.home); err != nil {
			return err
		}
	}
	set := t.source
	if set == nil {
		return nil
	}
	t.includeNamedFiles()
	set.Exclude(func(name string) bool { return name != t.entry && exclude(name) })
	t.Skipped = append(t.Skipped, set.Skipped...)
	if t.entry == "" {
		t.noteRefusals(set)
	}
	if slices.ContainsFunc(set.Files, set.CanRun) {
		t.Tree = &model.Tree{Name: set.Name, Files: set.Files, Excluded: set.Excluded, Entry: t.entry, Commands: t.commands(), Read: set.Read}
	}
	return nil
}

// Close releases an archive. The Tree cannot be read afterwards.
func (t *Target) Close() error {
	var err error
	for _, set := range slices.Compact([]*files.Set{t.home, t.source}) {
		if set != nil {
			err = errors.Join(err, set.Close())
		}
	}
	return err
}

// Nothing is the error to give where Join returns no server. It wraps
// ErrNothingToAudit, unless a file that might have held one is broken.
func (t *Target) Nothing() error {
	if t.broken != nil {
		return t.broken
	}
	return unrelated(t.shown, "found no MCP server in Python, JavaScript, TypeScript or Go source, and no tool list, manifest or client config")
}

func unrelated(shown, cause string) error {
	return fmt.Errorf("%s: %w: %s", shown, ErrNothingToAudit, cause)
}

func (t *Target) open(ctx context.Context, target string, opts Options) error {
	if target == "-" || target == "/dev/stdin" && opts.Stdin != nil {
		if opts.Stdin == nil {
			return errors.New("-: there is no standard input")
		}
		t.shown = "-"
		content, err := files.OpenStream(ctx, opts.Stdin, t.shown, 0)
		if err != nil {
			return err
		}
		return t.openContent(ctx, content, "", opts)
	}
	info, err := os.Stat(target)
	switch {
	case err != nil && strings.Contains(target, "://"):
		return fmt.Errorf("%s: a URL is not fetched; save the server's tools/list reply or download its package, and name the file", target)
	case err != nil:
		return files.NewError(t.shown, err)
	case info.IsDir():
		set, err := files.Folder(ctx, target, files.Walk{})
		if err != nil {
			return err
		}
		t.Root, t.home, t.source, t.whole = target, set, set, true
		return nil
	}
	content, err := files.OpenFile(ctx, target, info)
	if errors.Is(err, files.ErrTooLarge) && opts.IfPresent && !files.Source.Has(target) && !files.Document.Has(target) {
		return unrelated(t.shown, "it is neither source nor a document")
	} else if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		target = ""
	}
	return t.openContent(ctx, content, target, opts)
}

// openContent goes on from the bytes of a file. Its place on disk is "" for a stream.
func (t *Target) openContent(ctx context.Context, content files.Content, place string, opts Options) error {
	if content.Archive != nil {
		t.home, t.source, t.whole = content.Archive, content.Archive, true
		return nil
	}
	name := cmp.Or(strings.TrimPrefix(path.Base(t.shown), "-"), "stdin")
	t.home = files.Single(name, t.shown, content.Raw)
	file, undecoded := t.home.Read(name)
	if place != "" {
		t.home = files.At(filepath.Dir(place))
	}
	if undecoded != nil && files.Source.Has(name) {
		return undecoded
	}
	// Source that merely begins with JSON must not pass for a document with log lines after it.
	if files.Source.Has(name) && place != "" && !json.Valid([]byte(file.Data)) {
		return t.openSourceFile(ctx, place, opts)
	}
	if extension := scriptExtension(name, file.Data); extension != "" {
		t.source = files.Single(strings.TrimSuffix(name, extension)+extension, t.shown, content.Raw)
		return nil
	}
	if err := t.readNamed(name, file, undecoded, opts); err != nil {
		return err
	}
	switch t.place = place; {
	case opts.Source != "":
		return t.openSource(ctx, opts)
	case place != "":
		return t.findSource(ctx, place)
	}
	return nil
}

// readSet goes on from the files of a folder or archive.
func (t *Target) readSet(ctx context.Context, set *files.Set) error {
	opts := t.opts
	if err := t.sniff(ctx, set); err != nil {
		return err
	}
	if opts.Source == "" {
		return nil
	}
	if t.Root != "" {
		if inside, found := below(t.Root, opts.Source); found {
			for _, d := range t.definitions {
				d.pointedTo = inside
			}
			return nil
		}
	}
	t.noteRefusals(set)
	if i := slices.IndexFunc(set.Files, files.Source.Has); i >= 0 {
		t.addGap(set, set.Files[i], "the target's own source was not audited, because --source names another")
	}
	return t.openSource(ctx, opts)
}

// openSource opens what --source names.
func (t *Target) openSource(ctx context.Context, opts Options) error {
	t.pointed, t.Root = true, ""
	info, err := os.Stat(opts.Source)
	switch {
	case err != nil:
		return fmt.Errorf("--source %w", files.NewError(files.Shown(opts.Source), err))
	case info.IsDir():
		t.Root = opts.Source
		t.source, err = files.Folder(ctx, opts.Source, files.Walk{})
		return err
	case files.Source.Has(opts.Source):
		return t.openSourceFile(ctx, opts.Source, Options{})
	}
	content, err := files.OpenFile(ctx, opts.Source, info)
	if err == nil && content.Archive == nil {
		return fmt.Errorf("--source %s: not a folder, an archive or a source file", files.Shown(opts.Source))
	}
	t.source = content.Archive
	return err
}
