package interp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// unresolved reports something that a handler runs and that source does not show.
func (m *Machine) unresolved(span model.Span, reason string, names ...string) {
	if m.run.owner != "" && m.exit == running && !m.run.muted {
		m.gap(model.GapUnresolved, span, reason, names...)
	}
}

// computedMember is the last segment of a library member's name where code works it out.
const computedMember = "…"

// isPowerful reports whether a module has members that run code or change files, so that it matters which one is called.
func isPowerful(module *Value) bool {
	switch module.Name.Text {
	case "os", "posix", "subprocess", "shutil", "builtins", "__builtins__", "child_process", "fs", "fs.promises", "vm":
		return true
	}
	return false
}

// importersOfOS are well-known standard modules that import os, sorted.
var importersOfOS = []string{"glob", "logging", "os", "pathlib", "platform", "posixpath", "shutil", "subprocess", "tempfile"}

// isLost reports whether a shell or an interpreter is given a text of which nothing is known:
// neither a word of it nor where it comes from. It may well be an argument.
func (m *Machine) isLost(r *recording) bool {
	return slices.ContainsFunc(r.row.Sinks, func(sink calls.Sink) bool {
		if !runsText(sink) {
			return false
		}
		text := m.first(r.site, sink.At)
		if code, constant := text.Str(); constant && sink.Class == model.ClassCode {
			return strings.Contains(code, "(") // source in a string is not followed
		}
		return text != nil && text.Kind == value.Unknown && text.Usual == nil && !slices.ContainsFunc(text.Taints, func(t *value.Taint) bool {
			return t.Marks&value.Indirect == 0 && (t.Source.Origin == nil || t.Source.Origin.Kind != model.FromError)
		})
	})
}

// absentModule names what a relative import gives where the tree lacks the file.
const absentModule = "?.(absent)…"

// noteUnread reports code from a file that is not source, which start-up code evaluates.
func (m *Machine) noteUnread(code *Value, span model.Span) {
	if code == nil || m.run.muted {
		return
	}
	name := ""
	if code.Kind == value.Literal && !code.Text.Span.IsZero() {
		name = code.Text.Span.File.Path
	}
	for _, t := range code.Taints {
		if origin := t.Source.Origin; origin != nil && origin.Kind == model.FromFile && t.Marks&value.Indirect == 0 {
			name = origin.Name
		}
	}
	if !span.IsZero() && name != span.File.Path && !slices.Contains([]string{"", ".py", ".js", ".cjs", ".mjs"}, filepath.Ext(name)) {
		m.gap(model.GapUnreadableCode, span, "the text of %s is run as code", filepath.Base(name))
	}
}

// isBorrowed reports whether a relative import leads to a dependency, whose code is not audited in any case.
func isBorrowed(specifier string) bool {
	return slices.ContainsFunc(strings.Split(specifier, "/"), func(folder string) bool {
		return folder == "node_modules" || folder == "third_party" || folder == "vendor"
	})
}

func runsText(sink calls.Sink) bool {
	return sink.Class == model.ClassShell || sink.Class == model.ClassCode
}

// runsIncoming reports whether a middleware, a route or a worker gives a shell or an interpreter
// a whole text that is a request's, a kept argument, or of no known origin.
func (m *Machine) runsIncoming(r *recording, e *effect) bool {
	if e.kind != model.Process && e.kind != model.Code || e.target == nil {
		return false
	}
	if flag := m.first(r.site, r.row.ShellIf); e.shell == "" && !slices.ContainsFunc(r.row.Sinks, runsText) && (flag == nil || flag.Kind != value.Bool || !flag.Truth) {
		return false
	}
	return slices.ContainsFunc(e.target.Choices(), func(text *Value) bool {
		return text.Kind == value.Unknown && text.Usual == nil && (len(text.Taints) == 0 || text.HasArgument() || hasOrigin(text, model.FromRequest))
	})
}
