package value

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// maxTaints bounds the origins that one value keeps. Arguments displace the others.
const maxTaints = 20

// peers returns how many taints like t one value keeps. Every argument of the
// running handler counts; of the rest, a few show as much as many would.
func (t *Taint) peers() int {
	switch origin := t.Source.Origin; {
	case t.Marks&Indirect != 0 && t.Source.IsArgument():
		return 4
	case t.Marks&Indirect != 0 || origin != nil && origin.Kind == model.FromError:
		return 2
	case t.Source.isDeep():
		return 4
	case t.Source.IsArgument() && !t.Source.stored:
		return maxTaints
	case origin == nil || origin.Kind == model.FromEnvironment || origin.Kind == model.FromFile || origin.Kind == model.FromRequest:
		return 8
	}
	return 3
}

// View says what a value is in relation to its source. A check proves only
// what its view allows: a test of the extension says nothing of the folder.
type View uint8

// The views.
const (
	// Whole is the source itself, whose fields are sources of their own.
	Whole View = iota
	// Derived is text that holds all of the source.
	Derived
	// Fragment is text that holds some of it.
	Fragment
	// Canonical is a path with ".." resolved, and Relative that path as seen from a root.
	Canonical
	Relative
	// Ancestor is the common prefix of a canonical path and a root, or one of its parents.
	Ancestor
	// Stem is the text that a canonical path and a root start with, which may end inside a name.
	Stem
	Extension
	Scheme
	Host
	// Address is the IP address that the host resolves to.
	Address
	Length
	TypeName
	// Listing is what a database's catalogue has under that name.
	Listing
)

// Marks are what happened to a value on its way.
type Marks uint8

// The marks, as in model.Flow.
const (
	Indirect Marks = 1 << iota
	Uncertain
	Encoded
	Decoded
	// Rebased marks a path joined in a way that drops the base if it is absolute.
	Rebased
	// Rooted marks a canonical path that was resolved against a folder, so that no ".." is left to find.
	Rooted
	// Quoted marks text with quotation marks of its own, which others around it undo.
	Quoted
	// LookedUp marks what the name service gave for a host.
	LookedUp
)

// A Taint is one source in a value. It is immutable.
type Taint struct {
	Source *Source
	View   View
	Marks  Marks
	Assurance
	// Schema is the JSON Schema that was enforced on a Whole value, or nil.
	Schema *model.Value
	Trail  *Step
}

// A Step is a place that a value passed, or a call on the stack. Steps form lists that share their tails.
type Step struct {
	Span    model.Span
	Message string
	Prev    *Step
	// Stack is the call stack at the time, for a step of a value.
	Stack *Step
	trace []model.Step
}

// Trace returns the calls that led to a step of a value, outermost first, and then the step.
func (s *Step) Trace() []model.Step {
	if s.trace == nil {
		s.trace = []model.Step{{Span: s.Span, Message: s.Message}}
		for call := s.Stack; call != nil; call = call.Prev {
			s.trace = append(s.trace, model.Step{Span: call.Span, Message: "goes into this call"})
		}
		slices.Reverse(s.trace)
	}
	return slices.Clip(s.trace)
}

// Direct reports whether the taint is an argument that can be injected through.
func (t *Taint) Direct() bool { return t.Marks&Indirect == 0 && t.Source.IsArgument() }

// Copy returns a taint that may be changed until it is handed on.
func (t *Taint) Copy() *Taint {
	fresh := *t
	return &fresh
}

// Shadow returns the taint of a value that only depends on t.
func (t *Taint) Shadow() *Taint {
	s, marks := t.Source, t.Marks|Indirect
	if s.shadow == nil || s.shadow.Marks != marks {
		s.shadow = &Taint{Source: s, View: Derived, Marks: marks}
	}
	return s.shadow
}

// As returns the taint with another view and further marks.
func (t *Taint) As(view View, marks Marks) *Taint {
	if t.View == view && t.Marks&marks == marks {
		return t
	}
	fresh := *t
	fresh.View, fresh.Marks, fresh.Schema = view, t.Marks|marks, nil
	if s := t.Source; s.viewed == nil || *s.viewed != fresh {
		s.viewed = fresh.Copy()
	}
	return t.Source.viewed
}

// MergeTaints returns the taints of both, and a itself where b adds nothing.
func MergeTaints(a, b []*Taint) []*Taint {
	if len(a) == 0 {
		return b
	}
	if len(b) == len(a) && &a[0] == &b[0] {
		return a
	}
	owned := false
	for n, t := range b {
		if n < len(a) && a[n] == t || slices.Contains(a, t) {
			continue
		}
		i := slices.IndexFunc(a, func(known *Taint) bool {
			return known.Source == t.Source && known.View == t.View && known.Marks == t.Marks
		})
		switch {
		case i >= 0 && a[i].Safe&^t.Safe == 0 && a[i].Lacks&^t.Lacks == 0 && a[i].Escaped&^t.Escaped == 0:
			continue
		case i >= 0:
			merged := a[i].Copy()
			merged.Assurance = a[i].Meet(t.Assurance)
			t = merged
		case isCrowded(a, t):
			continue
		case len(a) >= maxTaints:
			if i = slices.IndexFunc(a, func(known *Taint) bool { return !known.Direct() }); i < 0 || !t.Direct() {
				continue
			}
		}
		if !owned {
			a, owned = append(make([]*Taint, 0, len(a)+len(b)), a...), true
		}
		if i >= 0 {
			a[i] = t
		} else {
			a = append(a, t)
		}
	}
	return a
}

// isCrowded reports whether there are enough taints of the same sort as t, and no safer.
func isCrowded(taints []*Taint, t *Taint) bool {
	room := t.peers()
	if len(taints) < room {
		return false
	}
	group := t.Source.group()
	for _, known := range taints {
		if (known.Marks^t.Marks)&^Uncertain == 0 && known.Safe&^t.Safe == 0 && known.Source.group() == group {
			room--
		}
	}
	return room <= 0
}

// MapTaints applies f to each taint, and returns the same slice where none changes.
func MapTaints(taints []*Taint, f func(*Taint) *Taint) (mapped []*Taint, changed bool) {
	for i, t := range taints {
		next := f(t)
		if next != t && !changed {
			mapped, changed = append(make([]*Taint, 0, len(taints)), taints[:i]...), true
		}
		if changed {
			mapped = append(mapped, next)
		}
	}
	if !changed {
		return taints, false
	}
	return mapped, true
}

// Retaint returns v with f applied to its taints, keeping the structure of its text.
func (v *Value) Retaint(f func(*Taint) *Taint) *Value {
	if len(v.Taints) == 0 {
		return v
	}
	if v.Kind != Concat && v.Kind != Union {
		taints, changed := MapTaints(v.Taints, f)
		if !changed {
			return v
		}
		fresh := v.Copy()
		fresh.Taints = taints
		return fresh
	}
	fresh := v
	for i, part := range v.Parts {
		if next := part.Retaint(f); next != part {
			if fresh == v {
				fresh = v.Copy()
				fresh.Parts = slices.Clone(v.Parts)
			}
			fresh.Parts[i] = next
		}
	}
	if fresh != v {
		fresh.gather()
	}
	return fresh
}

// gather sets the taints and the weight of a Concat or Union from its parts.
func (v *Value) gather() {
	v.Taints, v.weight = nil, 0
	for _, part := range v.Parts {
		v.Taints = MergeTaints(v.Taints, part.Taints)
		v.weight += part.weight + 1
	}
}

// HasArgument reports whether v itself holds an argument that can be injected through.
func (v *Value) HasArgument() bool { return slices.ContainsFunc(v.Taints, (*Taint).Direct) }

// Derive returns an unknown value computed from the given ones, which may be nil.
func Derive(hint Hint, marks Marks, from ...*Value) *Value {
	taints, _ := MapTaints(DeepTaints(from...), func(t *Taint) *Taint {
		t.Escape()
		if t.View == Whole {
			return t.As(Derived, marks)
		}
		return t.As(t.View, marks)
	})
	return Tainted(hint, taints)
}

// Escape notes that a value left the code that can be followed. If it is the
// arguments object, any argument may be in use.
func (t *Taint) Escape() {
	if t.Source.Origin == nil && t.View == Whole {
		t.Source.Escaped = true
	}
}
