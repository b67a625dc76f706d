package library

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// computedMember is the last segment of a library member's name where code works it out.
const computedMember = "…"

// isLost reports whether a shell or an interpreter is given a text of which nothing is known:
// neither a word of it nor where it comes from. It may well be an argument.
func isLost(m *eval.Machine, r *ledger.Recording) bool {
	return slices.ContainsFunc(r.Row.Sinks, func(sink calls.Sink) bool {
		if !runsText(sink) {
			return false
		}
		text := valueAt(m, r.Site, sink.At)
		if code, constant := text.Str(); constant && sink.Class == model.ClassCode {
			return strings.Contains(code, "(") // source in a string is not followed
		}
		return text != nil && text.Kind == value.Unknown && text.Usual == nil && !slices.ContainsFunc(text.Taints, func(t *value.Taint) bool {
			return t.Marks&value.Indirect == 0 && (t.Source.Origin == nil || t.Source.Origin.Kind != model.FromError)
		})
	})
}

// noteUnread reports code from a file that is not source, which start-up code evaluates.
func noteUnread(m *eval.Machine, code *Value, span model.Span) {
	if code == nil || m.Ledger.Muted {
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
		m.Ledger.Gap(model.GapUnreadableCode, span, "the text of %s is run as code", filepath.Base(name))
	}
}

func runsText(sink calls.Sink) bool {
	return sink.Class == model.ClassShell || sink.Class == model.ClassCode
}

// runsIncoming reports whether a middleware, a route or a worker gives a shell or an interpreter
// a whole text that is a request's, a kept argument, or of no known origin.
func runsIncoming(m *eval.Machine, r *ledger.Recording, e *ledger.Effect) bool {
	if e.Kind != model.Process && e.Kind != model.Code || e.Target == nil {
		return false
	}
	if flag := valueAt(m, r.Site, r.Row.ShellIf); e.Shell == "" && !slices.ContainsFunc(r.Row.Sinks, runsText) && (flag == nil || flag.Kind != value.Bool || !flag.Truth) {
		return false
	}
	return slices.ContainsFunc(e.Target.Choices(), func(text *Value) bool {
		return text.Kind == value.Unknown && text.Usual == nil && (len(text.Taints) == 0 || text.HasArgument() || value.HasOrigin(text, model.FromRequest))
	})
}

func isPowerful(module *Value) bool { return eval.IsListed("powerful-modules", module.Name.Text) }
