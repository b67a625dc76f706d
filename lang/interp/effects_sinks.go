package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// tracesArguments reports whether the running code can come upon an argument. A timer may find one in the server's state.
func (m *Machine) tracesArguments() bool { return m.run.handler || m.run.afterHandlers }

// recordSinks records the arguments that stand in a call's dangerous positions.
func (m *Machine) recordSinks(r *recording) {
	if !m.tracesArguments() || m.isSafeCall(r) {
		return
	}
	r.redirects = m.followsRedirects(r)
	if m.mayBe(true, r, r.row.LoadsIf) || m.mayBe(false, r, r.row.LoadsUnless) {
		m.recordSink(r, model.ClassDeserialize, m.first(r.site, r.row.Target))
	}
	for _, sink := range r.row.Sinks {
		for _, v := range m.at(r.site, sink.At) {
			switch {
			case sink.Class == model.ClassURL:
				v = m.guardedByClient(r, m.withBase(r, v.Map(requested)))
			case sink.Class == model.ClassArchive:
				v = m.extracted(r.site, v).Or(value.Any)
			case v.Is(value.List) && sink.Class == model.ClassPath:
				v = m.anyItem(v).Or(v)
			case sink.Class == model.ClassPath:
				v = m.withoutEntries(r, v)
			}
			if r.site.Tagged && v.Is(value.List) {
				continue // a tag function gets the values apart from the text, and binds them
			}
			m.recordSink(r, sink.Class, v.Filter(func(choice *Value) bool { return choice.Kind != value.Ref || sink.Class == model.ClassSize }))
		}
	}
}

// mayBe reports whether a call is given a flag, and by default that can have the truth.
func (m *Machine) mayBe(truth bool, r *recording, flag calls.Positions) bool {
	v := m.first(r.site, flag)
	if v == nil {
		return false
	}
	canHold, canFail := m.truth(v.Typical().Or(v))
	return truth && canHold || !truth && canFail
}

func (m *Machine) isSafeCall(r *recording) bool {
	v := m.first(r.site, r.row.SafeIf)
	switch {
	case v == nil:
		return false
	case r.row.SafeWord == "":
		canHold, _ := m.truth(v)
		return canHold
	case v.Name != nil:
		return strings.Contains(v.Name.Text, r.row.SafeWord)
	}
	return strings.Contains(v.Render().Value, r.row.SafeWord)
}

func (m *Machine) followsRedirects(r *recording) bool {
	v := m.first(r.site, r.row.RedirectsAt)
	if v == nil {
		return r.row.Redirects == "always" || r.row.Redirects == "unless"
	}
	text, _ := v.Str()
	canHold, _ := m.truth(v)
	return canHold && text != "manual" && text != "error"
}

func (m *Machine) recordSink(r *recording, class model.Class, v *Value) {
	if v == nil || !m.tracesArguments() {
		return
	}
	taints, _ := value.MapTaints(value.DeepTaints(v), m.proved)
	if !slices.ContainsFunc(taints, (*value.Taint).Direct) {
		return
	}
	key := recordKey{recordSite{span: r.site.Span, class: class, what: v.Render().Value}, digest(taints)}
	if class == model.ClassArgv {
		key.what = value.Splice(v.Obj.Items...).Render().Value
	}
	if m.isNew(key, len(m.run.behavior.Sinks)) {
		sink := &model.Sink{Class: class, Call: m.exportCall(r), Guessed: r.guessed, Program: r.program, Redirects: r.redirects}
		sink.Value = m.exportSink(v, r.redirects)
		m.run.addSink(key, sink)
	}
}
