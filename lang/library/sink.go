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
	if !m.Ledger.Traces {
		return
	}
	r.Redirects = followsRedirects(m, r)
	for _, flag := range r.Row.Switches {
		// A word in place of the flag names a mode between on and off.
		if _, isWord := valueAt(m, r.Site, flag.Flag).Str(); !isWord && mayBe(m, flag.When, r, flag.Flag) {
			m.Ledger.Sink(r, flag.Class, valueAt(m, r.Site, r.Row.Target))
		}
	}
	sinks := r.Row.Sinks
	if len(sinks) > 0 && isSafeCall(m, r) {
		sinks = sinks[1:]
	}
	for _, sink := range sinks {
		for _, v := range valuesAt(m, r.Site, sink.At) {
			switch {
			case sink.Class == model.ClassURL:
				v = guardedByClient(m, r, withBase(m, r, v.Map(requested)))
			case sink.Class == model.ClassArchive:
				v = extracted(m, r.Site, v).Or(value.Any)
			case sink.Class == model.ClassOperator:
				v = untypedFields(v).Or(value.Any)
			case v.Is(value.List) && sink.Class == model.ClassPath:
				v = m.AnyItem(v).Or(v)
			case sink.Class == model.ClassPath:
				v = withoutEntries(m, r, v)
				recordBareName(m, r, v)
			}
			if r.Site.Tagged && v.Is(value.List) {
				continue // a tag function gets the values apart from the text, and binds them
			}
			m.Ledger.Sink(r, sink.Class, v.Filter(func(choice *Value) bool { return choice.Kind != value.Ref || sink.Class == model.ClassSize }))
		}
	}
}

// untypedFields returns the values of a filter's fields that the caller can make an object, or nil.
func untypedFields(filter *Value) (untyped *Value) {
	for _, choice := range filter.Choices() {
		if choice.Kind != value.Ref || choice.Obj.Kind > value.Dict {
			continue
		}
		for _, field := range choice.Obj.Fields {
			for _, v := range field.V.Choices() {
				if !strings.HasPrefix(field.Name, "$") && v.Kind == value.Unknown && v.Hint == value.Anything && !v.IsLibrary() && slices.ContainsFunc(v.Taints, isUntyped) {
					untyped = value.Join(untyped, v)
				}
			}
		}
	}
	return untyped
}

// isUntyped reports whether an argument, or what was parsed from it, is of whatever type the caller likes.
func isUntyped(t *value.Taint) bool {
	isDeclared := t.Schema.Is(model.Unknown) || slices.ContainsFunc([]string{"type", "anyOf", "oneOf", "allOf", "enum", "const", "$ref"}, func(key string) bool { return t.Schema.Get(key) != nil })
	return t.Direct() && t.Marks&value.Uncertain == 0 && !t.Source.Tested && (t.View == value.Whole && !isDeclared || t.Source.Key() == parsedKey)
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
	words, negated := strings.CutPrefix(r.Row.SafeWord, "!")
	return slices.ContainsFunc(strings.Split(words, "/"), func(word string) bool { return strings.Contains(name, word) }) != negated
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
