package lang

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// A loader gives one package's interpreter the files of the tree. It lives as
// long as the package is studied, which bounds the memory of a monorepo.
type loader struct {
	*project.Project
	tree *model.Tree
	pkg  *project.Package
	// lowered maps a file to a func() *ir.Module that does the work once.
	lowered sync.Map
}

// Lower implements eval.Loader. It is safe for concurrent use.
func (l *loader) Lower(name string) *ir.Module {
	entry, _ := l.lowered.LoadOrStore(name, sync.OnceValue(func() *ir.Module { return l.lower(name) }))
	once, _ := entry.(func() *ir.Module)
	return once()
}

func (l *loader) lower(name string) (module *ir.Module) {
	language, isSource := l.Language(name)
	if !isSource {
		language = frontEnds[0].Name
	}
	file, err := l.tree.Read(name)
	failed := func(kind model.GapKind, reason string, names ...string) *ir.Module {
		return &ir.Module{File: file, Language: language, Gaps: []model.Gap{model.NewGap(kind, model.Span{File: file}, reason, names...)}}
	}
	if _, excluded := slices.BinarySearch(l.tree.Excluded, name); excluded {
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
	file, err := l.tree.Read(name)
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
