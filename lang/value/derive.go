package value

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/calls"
)

// Shadows returns the taints of a value that only depends on these.
func Shadows(taints []*Taint) []*Taint {
	mapped, _ := MapTaints(taints, func(t *Taint) *Taint {
		if t.Marks&Indirect != 0 && t.View == Derived && t.IsZero() {
			return t
		}
		return t.Shadow()
	})
	return mapped
}

// WithoutRoot returns a value with those origins of a path that its root lacks. Lying
// under a root that the caller chose confines the rest of the path, and not the root.
func WithoutRoot(path, root *Value) *Value {
	if !root.HasArgument() {
		return path
	}
	return Tainted(AString, slices.DeleteFunc(slices.Clone(path.Taints), func(t *Taint) bool {
		return slices.ContainsFunc(root.Taints, func(other *Taint) bool { return WholeOf(other.Source) == WholeOf(t.Source) })
	}))
}

// Provenance returns what was proved where a constant or a result object was made.
func Provenance(v *Value) *Facts {
	switch {
	case v.Is(Record) || v.Is(Dict):
		return v.Obj.Proof.Of(true).Facts
	case v.IsConstant():
		return v.Proof.Of(v.Truth).Facts
	}
	return nil
}

// WithProvenance returns what was read or computed from one choice of a value, with that choice's provenance.
func WithProvenance(choice, result *Value) *Value {
	learnt := Provenance(choice)
	if learnt == nil || result == nil {
		return result
	}
	return result.Map(func(one *Value) *Value {
		if one.Kind != Literal && !IsVerdict(one) {
			return one
		}
		return WithProof(one, Outcome{Facts: learnt})
	})
}

// WithProof returns a copy of v that proves something more, whichever way a test of it goes.
func WithProof(v *Value, learnt Outcome) *Value {
	sealed := v.Copy()
	sealed.Proof = &Proof{True: v.Proof.Of(true).And(learnt), False: v.Proof.Of(false).And(learnt)}
	return sealed
}

// ProvedBy marks an item that is there only where some facts hold.
func ProvedBy(item *Value, facts *Facts) *Value {
	if facts == nil {
		return item
	}
	return item.Map(func(choice *Value) *Value {
		if choice.Kind == Ref || choice.Kind == None {
			return choice
		}
		choice = choice.Copy()
		choice.Proof = &Proof{True: Outcome{Facts: facts}}
		return choice
	})
}

// MarkUsed notes that the code has read an argument.
func MarkUsed(v *Value) *Value {
	if v != nil {
		for _, t := range v.Taints {
			for s := t.Source; s.Parent != nil && !s.Used; s = s.Parent {
				s.Used = true
			}
		}
	}
	return v
}

// AsText returns v as a plain string.
func AsText(v *Value) *Value {
	return v.Map(func(choice *Value) *Value {
		switch {
		case choice.Kind == Unknown && (choice.Hint != AString || choice.Name != nil):
			text := Derive(AString, 0, choice).Copy()
			text.Usual = choice.Usual
			return text
		case choice.Kind == Literal || choice.Kind == Concat || choice.Kind == Unknown:
			return Named(choice, nil)
		}
		return Splice(choice)
	})
}

// MarkTested notes that the code has asked for the type of the arguments in v.
func MarkTested(v *Value) *Value {
	for _, t := range v.Taints {
		t.Source.Tested = true
	}
	return v
}

// Viewed returns an unknown value that is a view of the sources in v.
func Viewed(v *Value, hint Hint, view View, marks Marks) *Value {
	taints, _ := MapTaints(v.Taints, func(t *Taint) *Taint { return t.As(view, marks) })
	return &Value{Hint: hint, Taints: taints}
}

// Assure returns v with an assurance added to each argument in it.
func Assure(v *Value, assurance Assurance) *Value {
	return v.Retaint(func(t *Taint) *Taint {
		if !t.Source.IsArgument() || t.Implies(assurance) {
			return t
		}
		t = t.Copy()
		t.Assurance = t.And(assurance)
		return t
	})
}

// Measure returns an unknown length or position. Its truth is that of present,
// and least is its smallest value where present is true.
func Measure(present *Value, least float64, taints []*Taint) *Value {
	return &Value{Hint: ANumber, Num: least, Taints: taints, Proof: present.Proof}
}

// IsMeasure reports whether a value was made by Measure.
func IsMeasure(v *Value) bool {
	return v.Kind == Unknown && v.Hint == ANumber && v.Proof != nil
}

// ParseNumber returns the number that a text spells, or an unknown one.
func ParseNumber(text string) *Value {
	if n, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return OfNumber(n)
	}
	return AnyNumber
}

// Named returns a string that stands for a library's object, or with nil for none.
func Named(v *Value, name *calls.Name) *Value {
	return v.Map(func(choice *Value) *Value {
		if choice.Name == name || choice.Kind != Literal && choice.Kind != Concat && choice.Kind != Unknown {
			return choice
		}
		choice = choice.Copy()
		choice.Name, choice.Made = name, nil
		return choice
	})
}

// WithView returns text in which each argument is seen in another way. A base name stays one.
func WithView(v *Value, view View) *Value {
	return AsText(v).Retaint(func(t *Taint) *Taint {
		if !t.Direct() {
			return t
		}
		return t.As(view, 0)
	})
}

// Verdict returns the unknown result of a test of the operands.
func Verdict(proof *Proof, operands ...*Value) *Value {
	var taints []*Taint
	for _, operand := range operands {
		taints = MergeTaints(taints, Shadows(operand.Taints))
	}
	if len(taints) == 0 && proof == nil {
		return AnyBool
	}
	return &Value{Hint: ABool, Taints: taints, Proof: proof}
}
