package lang

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// maxNodes bounds one package, in nodes of syntax trees: about 20 MB of minified code,
// or 45 MB as people write it. The analysis keeps about 170 bytes for each. Only tests change it.
var maxNodes = 7_000_000

// largeNodes is the size that only one package at a time may exceed.
const largeNodes = 1_000_000

// A workspace is what the packages of a tree share.
type workspace struct {
	*project.Project
	// libraries holds the files that one package imports from another, which are parsed once for all.
	libraries modules
	// large is held while a large package is studied.
	large sync.Mutex
}

// modules maps a file to a func() *ir.Module that does the work once.
type modules struct{ sync.Map }

func (m *modules) get(name string, lower func(string) *ir.Module) *ir.Module {
	entry, _ := m.LoadOrStore(name, sync.OnceValue(func() *ir.Module { return lower(name) }))
	once, _ := entry.(func() *ir.Module)
	return once()
}

// A loader gives one package's interpreter the files of the tree. It lives as
// long as the package is studied, which bounds the memory of a monorepo.
type loader struct {
	*workspace
	pkg *project.Package
	// own holds the package's own files, parsed ahead.
	own modules
	// given are the modules that the interpreter has asked for, and nodes is their size.
	given map[string]*ir.Module
	nodes int
}

// parseAhead parses files on every core, as far as they can fit.
func (l *loader) parseAhead(ctx context.Context, names []string) {
	var nodes atomic.Int64
	inParallel(len(names), func(i int) {
		if ctx.Err() == nil && nodes.Load() < int64(maxNodes) {
			nodes.Add(int64(l.own.get(names[i], l.lower).Nodes))
		}
	})
}

// Lower implements eval.Loader. Which files are past the bound depends only on the order of its calls.
func (l *loader) Lower(name string) *ir.Module {
	module := l.given[name]
	if module != nil {
		return module
	}
	switch _, isOwn := l.own.Load(name); {
	case l.nodes > maxNodes:
		gap := l.Gap(model.GapLimit, name, "the package has more source than can be held in memory, so this file was not read")
		module = &ir.Module{File: gap.Span.File, Language: l.languageOf(name), Gaps: []model.Gap{gap}}
	case isOwn:
		module = l.own.get(name, l.lower)
	default:
		module = l.libraries.get(name, l.lower)
	}
	if l.nodes <= largeNodes && l.nodes+module.Nodes > largeNodes {
		l.large.Lock()
	}
	l.given[name], l.nodes = module, l.nodes+module.Nodes
	return module
}

// close lets the next large package in.
func (l *loader) close() {
	if l.nodes > largeNodes {
		l.large.Unlock()
	}
}

func (w *workspace) languageOf(name string) ir.Language {
	if language, isSource := w.Language(name); isSource {
		return language
	}
	return frontEnds[0].Name
}

func (w *workspace) lower(name string) (module *ir.Module) {
	language := w.languageOf(name)
	file, err := w.Tree.Read(name)
	failed := func(kind model.GapKind, reason string, names ...string) *ir.Module {
		return &ir.Module{File: file, Language: language, Gaps: []model.Gap{model.NewGap(kind, model.Span{File: file}, reason, names...)}}
	}
	if _, excluded := slices.BinarySearch(w.Tree.Excluded, name); excluded {
		return failed(model.GapUnreadFile, "the policy excludes it, and the server imports it")
	}
	if err != nil {
		unread := failed(model.GapUnreadFile, strings.TrimPrefix(err.Error(), file.Path+": "))
		if file.Data == "" {
			return unread
		}
		// What is legible is audited too, or one stray byte would turn a rejection into a review.
		defer func() { module.Gaps = append(module.Gaps, unread.Gaps...) }()
	}
	defer func() {
		if fault := recover(); fault != nil {
			module = failed(model.GapFault, "parsing it failed: %s", fmt.Sprint(fault))
		}
	}()
	return frontEndOf(language).lower(file)
}

// Plugins implements eval.Loader.
func (l *loader) Plugins() []string {
	return slices.DeleteFunc(slices.Clone(l.pkg.Sources), func(name string) bool {
		text := l.Lower(name).File.Data
		return l.pkg.Auxiliary[name] || strings.HasPrefix(text, "#!") || strings.Contains(text, "__main__")
	})
}

// Data implements eval.Loader.
func (l *loader) Data(name string) (*model.Value, error) {
	file, err := l.Tree.Read(name)
	if errors.Is(err, document.ErrNotText) && !strings.HasSuffix(name, ".json") && strings.Contains(file.Data, "\x00") {
		return nil, nil // An image or a font, which a bundler takes as it is.
	} else if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(name, ".json") {
		whole := model.Span{File: file, End: len(file.Data)}
		return &model.Value{Kind: model.String, Span: whole, Text: model.Verbatim(whole)}, nil
	}
	// A large file is data that the server works on, not part of a definition.
	const largest = 1 << 20
	if len(file.Data) > largest {
		return nil, nil
	}
	parsed, _ := document.Parse(file)
	return parsed, nil
}
