package target

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Options are the reviewer's choices.
type Options struct {
	load.Options
	// Sources take the place of Source where there are several. Each joins the definitions that name it.
	Sources []string
	// Installed are folders with installed packages.
	Installed []string
	// ThisMachine adds the current user's client configs as targets, and their caches to Installed.
	ThisMachine bool
	// Dependencies sweeps all that the servers can load, and not only what ships in their archives.
	Dependencies bool
	Policies     config.Stack
	// Lock is the path of the reviewer's lock, which takes the place of a target's own.
	Lock string
	// Approved is the content of that lock, or nil.
	Approved *lock.File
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

	stores []*installed.Store
	// opened holds the installed packages that were understood, and packages those of them that a server came from.
	opened   map[string]*Target
	packages []*Target
	origins  map[*model.Program]origin
}

// Open reads and understands the named targets, each once. It also returns those that IfPresent skipped.
func Open(ctx context.Context, names []string, options Options) ([]*Target, []model.Skip, error) {
	o := &opener{Options: options, opened: map[string]*Target{}, origins: map[*model.Program]origin{}}
	defer func() {
		for _, t := range o.targets {
			t.files.Close()
		}
	}()
	if err := o.openStores(); err != nil {
		return nil, nil, fmt.Errorf("--installed %w", err)
	}
	if err := o.readAll(ctx, names); err != nil {
		return nil, nil, err
	}
	if err := o.readBesides(ctx); err != nil {
		return nil, nil, err
	}
	if len(o.targets) == 0 && !o.IfPresent {
		return nil, nil, fmt.Errorf("%w: no target was named", load.ErrNothingToAudit)
	}
	var kept []*Target
	for _, t := range o.targets {
		o.Progress("reading " + t.Path)
		if err := o.understand(ctx, t); err != nil {
			return nil, nil, err
		}
		packed, err := o.unpack(ctx, t)
		if err != nil {
			return nil, nil, err
		}
		if len(t.Servers)+len(packed) == 0 {
			if err := o.passOver(t.Path, t.files.Nothing()); err != nil {
				return nil, nil, err
			}
			// A lock says that there should be a server, so its absence is for the audit to report.
			if len(t.Locks) == 0 && (o.Lock == "" || !t.IsWhole() || !t.Holds(load.Shown(o.Lock))) {
				continue
			}
		}
		o.heedComments(t)
		kept = append(append(kept, t), packed...)
	}
	if err := o.joinEntries(ctx, kept); err != nil {
		return nil, nil, err
	}
	if err := o.sweepDependencies(ctx, kept); err != nil {
		return nil, nil, err
	}
	return append(kept, o.packages...), o.passedOver, nil
}

// understand finds a named target's servers, in a dependency too if it is only a wrapper.
func (o *opener) understand(ctx context.Context, t *Target) error {
	if err := o.study(ctx, t, false); err != nil {
		return err
	}
	// A hook comes upon all kinds of project, and has not been told that this one is a server.
	if !o.IfPresent && t.mayWrap() || len(t.Servers) == 0 && o.isRegistered(t) {
		if err := o.study(ctx, t, true); err != nil {
			return err
		}
	}
	return o.followWrapper(ctx, t)
}

func (o *opener) study(ctx context.Context, t *Target, assume bool) error {
	err := t.understand(ctx, assume)
	for _, server := range t.Servers {
		if server.Program != nil {
			o.origins[server.Program] = origin{t, server.Dir}
		}
	}
	return err
}

// readBesides reads the targets that options stand for.
func (o *opener) readBesides(ctx context.Context) error {
	open := func(name string, isSource bool) (err error) {
		t := &Target{Path: load.Shown(name), isSource: isSource}
		if slices.ContainsFunc(o.targets, func(other *Target) bool { return other.Path == t.Path }) {
			return nil
		}
		if t.files, err = load.Open(ctx, name, load.Options{OnlyConfigs: !isSource}); err != nil {
			return err
		}
		return o.read(ctx, t)
	}
	for _, name := range o.Sources {
		if err := open(name, true); err != nil {
			return fmt.Errorf("--source %w", err)
		}
	}
	if !o.ThisMachine {
		return nil
	}
	for _, name := range installed.Configs() {
		// A client's settings need not list a server.
		if err := open(name, false); errors.Is(err, load.ErrNothingToAudit) {
			o.passedOver = append(o.passedOver, model.Skip{Path: load.Shown(name), Reason: "no MCP server"})
		} else if err != nil {
			return err
		}
	}
	if len(o.targets) == 0 && !o.IfPresent {
		return fmt.Errorf("%w: no MCP client of this user has a config that lists a server", load.ErrNothingToAudit)
	}
	return nil
}

// passOver returns the error, unless it only means that IfPresent skips the target.
func (o *opener) passOver(shown string, err error) error {
	if !o.IfPresent {
		return err
	}
	return o.skipUnrelated(shown, err)
}

// skipUnrelated returns the error, unless it only means that there is no server.
func (o *opener) skipUnrelated(shown string, err error) error {
	if !errors.Is(err, load.ErrNothingToAudit) {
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
	folders, how := o.standIns(names), o.Options.Options
	how.Starters = map[string]*load.Target{}
	for i, name := range slices.Concat(folders, names) {
		t := &Target{Path: load.Shown(name)}
		if seen[t.Path] || slices.ContainsFunc(standIns, func(folder *Target) bool { return folder.files.Covers(t.Path) }) {
			continue
		}
		seen[t.Path] = true
		var err error
		if t.files, err = load.Open(ctx, name, how); err == nil && t.files.Into != nil {
			continue
		} else if err == nil {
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
