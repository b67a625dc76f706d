package calls

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// IsSensitive reports whether a row, which may be nil, has an effect on the world or a dangerous position.
func (r *Row) IsSensitive() bool {
	if r == nil {
		return false
	}
	return r.Effect != "" && r.Effect != "none" && r.Effect != "env" || slices.ContainsFunc(r.Sinks, func(sink Sink) bool { return sink.Class&(model.ClassSize|model.ClassPattern) == 0 })
}

// Methods are the last segments of the sensitive rows of some libraries.
type Methods struct {
	names map[string]bool
	globs []string
	// Any is true where a row covers every method of a library.
	Any bool
}

// Has reports whether a row spells out a method's name, or a part of it.
func (m *Methods) Has(name string) bool {
	return m.names[name] || slices.ContainsFunc(m.globs, func(glob string) bool { return match(glob, name) })
}

// SensitiveMethods returns those of the libraries and globals that have been
// named below a root, and of the libraries whose values they return.
func (n *Name) SensitiveMethods() *Methods {
	methods := &Methods{names: map[string]bool{}}
	byHead := indexOf(n.language).byHead()
	heads, seen := []string{"?"}, map[string]bool{}
	for head := range n.children {
		heads = append(heads, head)
	}
	for len(heads) > 0 {
		head := heads[0]
		if heads = heads[1:]; seen[head] {
			continue
		}
		seen[head] = true
		patterns := slices.Clip(byHead[head])
		for _, x := range n.taught {
			patterns = append(patterns, x.byHead()[head]...)
		}
		for _, p := range patterns {
			if p.row.once.Do(p.row.parse); p.row.Returns != "" {
				heads = append(heads, firstSegment(p.row.Returns))
			}
			if p.row.IsSensitive() {
				methods.add(strings.TrimRight(lastSegment(p.glob), "()"))
			}
		}
	}
	return methods
}

func (m *Methods) add(last string) {
	switch {
	case !strings.Contains(last, "*"):
		m.names[last] = true
	case strings.Trim(last, "*") == "":
		m.Any = true
	case !slices.Contains(m.globs, last):
		m.globs = append(m.globs, last)
	}
}

// groupByHead files every pattern under its first segment.
func (x *index) groupByHead() map[string][]pattern {
	byHead := map[string][]pattern{}
	for _, filed := range [...]map[string][]pattern{x.byLast, x.byFirst} {
		for _, patterns := range filed {
			for _, p := range patterns {
				head := firstSegment(p.glob)
				if strings.Contains(head, "*") {
					head = "?"
				}
				byHead[head] = append(byHead[head], p)
			}
		}
	}
	return byHead
}
