package target

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Options are the reviewer's choices.
type Options struct {
	load.Options
	Policies config.Stack
	// Lock is the path of the reviewer's lock, which takes the place of a target's own.
	Lock string
	// Trust obeys the targets' own settings.
	Trust bool
	// Builtin, unless nil, is one more target, which is shown as BuiltinName.
	Builtin     fs.FS
	BuiltinName string
	Progress    func(activity string)
}

// An opener takes the targets of one audit.
type opener struct {
	Options
	targets []*Target
	// passedOver are the targets that IfPresent skipped.
	passedOver []model.Skip
}

// Open reads and understands the named targets, each once. It also returns those that IfPresent skipped.
func Open(ctx context.Context, names []string, options Options) ([]*Target, []model.Skip, error) {
	o := &opener{Options: options}
	defer func() {
		for _, t := range o.targets {
			t.files.Close()
		}
	}()
	if err := o.readAll(ctx, names); err != nil {
		return nil, nil, err
	}
	if len(o.targets) == 0 && !o.IfPresent {
		return nil, nil, fmt.Errorf("%w: no target was named", load.ErrNothingToAudit)
	}
	var kept []*Target
	for _, t := range o.targets {
		o.Progress("reading " + t.Path)
		if err := t.understand(ctx); err != nil {
			return nil, nil, err
		}
		if len(t.Servers) == 0 {
			if err := o.passOver(t.Path, t.files.Nothing()); err != nil {
				return nil, nil, err
			}
			// A lock says that there should be a server, so its absence is for the audit to report.
			if len(t.Locks) == 0 && (o.Lock == "" || !t.IsWhole() || !t.Holds(load.Shown(o.Lock))) {
				continue
			}
		}
		o.heedComments(t)
		kept = append(kept, t)
	}
	return kept, o.passedOver, nil
}

// passOver returns the error, unless it only means that IfPresent skips the target.
func (o *opener) passOver(shown string, err error) error {
	if !o.IfPresent || !errors.Is(err, load.ErrNothingToAudit) {
		return err
	}
	o.passedOver = append(o.passedOver, model.Skip{Path: shown, Reason: "no MCP server"})
	return nil
}

func (o *opener) readAll(ctx context.Context, names []string) error {
	if o.Builtin != nil {
		files, err := load.OpenFS(o.Builtin, o.BuiltinName)
		if err == nil {
			err = o.read(ctx, &Target{Path: o.BuiltinName, files: files})
		}
		if err != nil {
			return err
		}
	}
	var shown []string
	for _, name := range names {
		shown = append(shown, load.Shown(name))
	}
	var standIns []*Target
	seen := map[string]bool{}
	folders := o.standIns(names)
	for i, name := range slices.Concat(folders, names) {
		t := &Target{Path: load.Shown(name)}
		if seen[t.Path] || slices.ContainsFunc(standIns, func(folder *Target) bool { return folder.files.Covers(t.Path) }) {
			continue
		}
		seen[t.Path] = true
		var err error
		if t.files, err = load.Open(ctx, name, o.Options.Options); err == nil {
			err = o.read(ctx, t)
		}
		if err == nil && i < len(folders) {
			t.standsFor, standIns = shown, append(standIns, t)
		}
		if err = o.passOver(t.Path, err); err != nil {
			return err
		}
	}
	return nil
}

// read takes a listed target as far as its documents.
func (o *opener) read(ctx context.Context, t *Target) error {
	t.Policies = o.Policies
	err := o.heedFiles(t)
	if err == nil {
		err = t.files.Read(ctx, t.exclude)
	}
	if err != nil {
		t.files.Close()
		return err
	}
	o.targets = append(o.targets, t)
	return nil
}
