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

// noteRun looks at a text that a shell or an interpreter is given, and admits where it was not followed.
func noteRun(m *eval.Machine, r *ledger.Recording, e *ledger.Effect) {
	text, isCode := e.Target, e.Kind == model.Code
	switch code, constant := text.Str(); {
	case text == nil || r.Row.Tag != "" || e.Shell == "" && !slices.ContainsFunc(r.Row.Sinks, runsText) && !mayBe(m, true, r, r.Row.ShellIf):
	case constant && isCode && m.InHandler() && strings.Contains(code, "("): // Source in a string is not followed.
		m.Ledger.Unresolved(r.Site.Span, "the text that is run here could not be worked out")
	case m.Deferred() && slices.ContainsFunc(text.Choices(), isIncoming):
		if !m.Ledger.Muted && m.Running() {
			m.Ledger.Gap(model.GapLost, r.Site.Span, "code outside the tools' handlers runs a text that may come from a caller")
		}
	case m.InHandler() && slices.ContainsFunc(text.Taints, isFromRequest), isLost(text, m.InHandler()) && (m.InHandler() || !eval.IsBundle(r.Site.Span.File)):
		m.Ledger.Lost(r.Site, isCode)
	case isCode && !m.InHandler():
		noteUnread(m, text, r.Site.Span)
	}
}

// isLost reports whether nothing is known of a text: neither a word of it nor
// where it comes from. In a handler, that goes for any part of it too.
func isLost(text *Value, inHandler bool) bool {
	return slices.ContainsFunc(text.Choices(), func(choice *Value) bool {
		if choice.Kind == value.Concat && len(choice.Parts) == 1 {
			return isLost(choice.Parts[0], inHandler)
		}
		if choice.Kind == value.Concat && inHandler {
			return slices.ContainsFunc(choice.Parts, func(part *Value) bool { return mayBeAnything(part) && isLost(part, false) })
		}
		return choice.Kind == value.Unknown && choice.Usual == nil && !slices.ContainsFunc(choice.Taints, func(t *value.Taint) bool {
			origin := t.Source.Origin
			return t.Marks&value.Indirect == 0 && (origin == nil || origin.Kind != model.FromError) || !inHandler && !t.Source.IsArgument()
		})
	})
}

// mayBeAnything reports whether a value has no type and no library that says what it is: one that a library's object kept may be an argument.
func mayBeAnything(v *Value) bool {
	if !v.IsLibrary() {
		return len(v.Taints) == 0 && v.Hint == value.Anything
	}
	return v.Made != nil && v.Made.Call && v.Made.From.IsLibrary() && v.Made.From.Name.Instance && !v.Made.From.Name.Listed()
}

// isFromRequest reports whether a taint is a part of the caller's request, or of what is kept for one, and no argument that can be traced.
func isFromRequest(t *value.Taint) bool {
	return t.Source.Origin != nil && t.Source.Origin.Kind == model.FromRequest && t.Marks&value.Indirect == 0
}

// isIncoming reports whether a text is, whole, a request's, a kept argument, or of no known origin.
func isIncoming(text *Value) bool {
	return text.Kind == value.Unknown && text.Usual == nil && (len(text.Taints) == 0 || text.HasArgument() || value.HasOrigin(text, model.FromRequest))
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

func isPowerful(module *Value) bool { return eval.IsListed("powerful-modules", module.Name.Text) }
