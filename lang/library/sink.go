package library

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// recordSinks records the arguments that stand in a call's dangerous positions.
func recordSinks(m *eval.Machine, r *ledger.Recording) {
	if !m.Ledger.Traces || isSafeCall(m, r) {
		return
	}
	r.Redirects = followsRedirects(m, r)
	if mayBe(m, true, r, r.Row.LoadsIf) || mayBe(m, false, r, r.Row.LoadsUnless) {
		m.Ledger.Sink(r, model.ClassDeserialize, valueAt(m, r.Site, r.Row.Target))
	}
	for _, sink := range r.Row.Sinks {
		for _, v := range valuesAt(m, r.Site, sink.At) {
			switch {
			case sink.Class == model.ClassURL:
				v = guardedByClient(m, r, withBase(m, r, v.Map(requested)))
			case sink.Class == model.ClassArchive:
				v = extracted(m, r.Site, v).Or(value.Any)
			case v.Is(value.List) && sink.Class == model.ClassPath:
				v = m.AnyItem(v).Or(v)
			case sink.Class == model.ClassPath:
				v = withoutEntries(m, r, v)
			}
			if r.Site.Tagged && v.Is(value.List) {
				continue // a tag function gets the values apart from the text, and binds them
			}
			m.Ledger.Sink(r, sink.Class, v.Filter(func(choice *Value) bool { return choice.Kind != value.Ref || sink.Class == model.ClassSize }))
		}
	}
}

// mayBe reports whether a call is given a flag, and by default that can have the truth.
func mayBe(m *eval.Machine, truth bool, r *ledger.Recording, flag calls.Positions) bool {
	v := valueAt(m, r.Site, flag)
	if v == nil {
		return false
	}
	canHold, canFail := m.Truth(v.Typical().Or(v))
	return truth && canHold || !truth && canFail
}

func isSafeCall(m *eval.Machine, r *ledger.Recording) bool {
	v := valueAt(m, r.Site, r.Row.SafeIf)
	switch {
	case v == nil:
		return false
	case r.Row.SafeWord == "":
		canHold, _ := m.Truth(v)
		return canHold
	}
	name := v.Render().Value
	if bases := eval.ForeignBases(v); len(bases) > 0 {
		name = bases[0].Name.Text
	} else if v.Name != nil {
		name = v.Name.Text
	}
	return slices.ContainsFunc(strings.Split(r.Row.SafeWord, "/"), func(word string) bool { return strings.Contains(name, word) })
}

func followsRedirects(m *eval.Machine, r *ledger.Recording) bool {
	v := valueAt(m, r.Site, r.Row.RedirectsAt)
	if v == nil {
		return r.Row.Redirects == "always" || r.Row.Redirects == "unless"
	}
	text, _ := v.Str()
	canHold, _ := m.Truth(v)
	return canHold && text != "manual" && text != "error"
}
