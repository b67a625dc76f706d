package mcpaudit

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/glob"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

const exampleFolder = "examples/notes"

//go:embed examples/notes
var example embed.FS

// openAll fills in the audit's targets.
func (a *audit) openAll(ctx context.Context, paths []string) error {
	opened, err := a.loadAll(ctx, paths)
	defer func() {
		for _, t := range opened {
			t.Close()
		}
	}()
	if err != nil {
		return err
	}
	if len(opened) == 0 && !a.options.IfPresent {
		return fmt.Errorf("%w: no target was named", ErrNothingToAudit)
	}
	for _, t := range opened {
		a.options.progress("reading " + t.path)
		if err := t.understand(ctx); err == nil {
			a.targets = append(a.targets, t)
			a.heedComments(t)
		} else if !a.passOver(t.path, err) {
			return err
		}
	}
	return nil
}

// passOver reports whether the error only means that IfPresent skips the target.
func (a *audit) passOver(shown string, err error) bool {
	if !a.options.IfPresent || !errors.Is(err, ErrNothingToAudit) {
		return false
	}
	a.passedOver = append(a.passedOver, model.Skip{Path: shown, Reason: "no MCP server"})
	return true
}

// loadAll opens each target once. Where source files stand for their package,
// its folder takes the place of all that was named in it. What it returns must
// be closed, even with an error.
func (a *audit) loadAll(ctx context.Context, paths []string) (opened []*target, err error) {
	if a.options.Example {
		t, err := a.loadExample(ctx)
		if err != nil {
			return nil, err
		}
		opened = append(opened, t)
	}
	seen, sourceFiles := map[string]bool{}, map[string]int{}
	var standIns []*target
	for _, name := range paths {
		shown := shownPath(name)
		if seen[shown] || slices.ContainsFunc(standIns, func(t *target) bool { return t.holds(shown) }) {
			continue
		}
		seen[shown] = true
		t, err := a.load(ctx, name)
		if err == nil && t.Tree != nil && t.Tree.Entry != "" {
			sourceFiles[t.Root]++
			if folder := wholeOf(t, a.options.IfPresent, sourceFiles[t.Root] > 1); folder != "" {
				t.Close()
				if t, err = a.load(ctx, folder); err == nil {
					t.standsFor, seen[t.path] = convert(paths, shownPath), true
					opened, standIns = t.absorb(opened), append(standIns, t)
				}
			}
		}
		if err == nil {
			opened = append(opened, t)
		} else if !a.passOver(shown, err) {
			return opened, err
		}
	}
	return opened, nil
}

func (a *audit) loadExample(ctx context.Context) (*target, error) {
	folder, err := fs.Sub(example, exampleFolder)
	if err != nil {
		return nil, err
	}
	loaded, err := load.OpenFS(ctx, folder, exampleFolder)
	return &target{Target: loaded, path: exampleFolder, config: a.config}, err
}

// load opens one target, with its own settings.
func (a *audit) load(ctx context.Context, name string) (*target, error) {
	t := &target{path: shownPath(name), config: a.config}
	if err := t.open(ctx, name, a.options); err != nil {
		return nil, err
	}
	err := a.heedFiles(t)
	if len(t.config.Exclude) > len(a.config.Exclude) && err == nil && canReopen(name) {
		// Only now is it known what the target's own configuration excludes.
		t.Close()
		return t, t.open(ctx, name, a.options)
	}
	if err != nil {
		t.Close()
	}
	return t, err
}

func canReopen(name string) bool {
	info, err := os.Stat(name)
	return name != "-" && err == nil && (info.IsDir() || info.Mode().IsRegular())
}

func (t *target) open(ctx context.Context, name string, options Options) (err error) {
	how := load.Options{Stdin: options.Stdin, Source: options.Source, IfPresent: options.IfPresent}
	if len(t.config.Exclude) > 0 {
		how.Exclude = t.excluder(t.config)
	}
	t.Target, err = load.Open(ctx, name, how)
	return err
}

// excluder returns the test for a path within the target, which also records what it leaves out.
func (t *target) excluder(c config.Config) func(string) bool {
	var mutex sync.Mutex
	t.excluded = nil
	return func(name string) bool {
		i := slices.IndexFunc(c.Exclude, func(pattern string) bool {
			return glob.Path(pattern, name) || glob.Path(pattern, path.Join(t.path, name))
		})
		if i >= 0 {
			mutex.Lock()
			defer mutex.Unlock()
			t.excluded = append(t.excluded, model.Skip{Path: name, Reason: "excluded by " + c.Exclude[i]})
		}
		return i >= 0
	}
}
