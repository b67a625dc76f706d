package value

import (
	"slices"
	"strings"
)

const (
	// maxChoices bounds a Union. Past it, constants and then objects become unknown.
	maxChoices = 96
	// maxTextChoices is lower, since every later splice copies them.
	maxTextChoices = 8
	// maxDataChoices bounds the objects that hold only data, since every later access visits each.
	maxDataChoices = 12
)

// Join returns a value that stands for both. Either may be nil, for a path
// that gives no value. It returns a itself where b adds nothing.
func Join(a, b *Value) *Value {
	switch {
	case a == nil:
		return b
	case b == nil || a == b:
		return a
	}
	if a.Kind == Concat || b.Kind == Concat {
		if factored := factor(a, b); factored != nil {
			return factored
		}
	}
	if a.Kind != Union && b.Kind != Union && alike(a, b) {
		return merge(a, b)
	}
	j := joiner{joined: a}
	j.addChoices(b)
	return j.result()
}

// JoinAll joins a list of values. It returns nil for none.
func JoinAll(values []*Value) *Value {
	var j joiner
	for _, v := range values {
		j.add(v)
	}
	return j.result()
}

// A joiner joins many values, and builds only the last of the unions on the way.
type joiner struct {
	joined *Value
	// choices is nil until they are no longer those of joined.
	choices []*Value
}

func (j *joiner) add(v *Value) {
	switch {
	case v == nil:
	case j.choices == nil && (j.joined == nil || j.joined.Kind != Union):
		j.joined = Join(j.joined, v)
	default:
		j.addChoices(v)
	}
}

func (j *joiner) addChoices(v *Value) {
	known := j.choices
	if known == nil {
		known = j.joined.Choices()
	}
	more := v.Choices()
	for n, choice := range more {
		i := indexAlike(known, choice, n)
		if i >= 0 {
			if choice = merge(known[i], choice); choice == known[i] {
				continue
			}
		}
		if j.choices == nil {
			known = append(make([]*Value, 0, len(known)+len(more)-n), known...)
		}
		if i >= 0 {
			known[i] = choice
		} else {
			known = append(known, choice)
		}
		j.choices = known
	}
	if len(j.choices) > 2*maxChoices {
		j.choices = shrink(j.choices)
	}
}

// indexAlike finds a choice that is alike. Two unions often share their order, so it tries a hint first.
func indexAlike(choices []*Value, v *Value, hint int) int {
	if hint < len(choices) && choices[hint] == v {
		return hint
	}
	for i, known := range choices {
		if known.Kind == v.Kind && known.Obj == v.Obj && alike(known, v) {
			return i
		}
	}
	return -1
}

func (j *joiner) result() *Value {
	if j.choices == nil {
		return j.joined
	}
	return unionOf(shrink(j.choices))
}

func unionOf(choices []*Value) *Value {
	switch len(choices) {
	case 0:
		return nil
	case 1:
		return choices[0]
	}
	union := &Value{Kind: Union, Parts: choices}
	union.gather()
	return union
}

// alike reports whether one choice can stand for both.
func alike(a, b *Value) bool {
	if a == b {
		return true
	}
	if a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case Unknown:
		if a.Name.Resolved() || b.Name.Resolved() {
			return a.Name == b.Name && (!a.Name.Defines || a.Made == nil || b.Made == nil || a.Made.Span == b.Made.Span)
		}
		return (a.Hint == ABool) == (b.Hint == ABool)
	case None:
		return a.Absence == b.Absence
	case Bool:
		return a.Truth == b.Truth
	case Number:
		return a.Num == b.Num
	case Literal:
		return a.Text.Value == b.Text.Value
	case Ref:
		return a.Obj == b.Obj && (a.Made == b.Made || a.Made != nil && b.Made != nil && a.Made.From == b.Made.From)
	case Concat, Union:
		return slices.EqualFunc(a.Parts, b.Parts, alike)
	default:
		return false
	}
}

// merge joins two values that are alike.
func merge(a, b *Value) *Value {
	if a == b {
		return a
	}
	merged := *a
	same := true
	if a.Kind == Concat || a.Kind == Union {
		for i, part := range a.Parts {
			if next := merge(part, b.Parts[i]); next != part {
				if same {
					merged.Parts, same = slices.Clone(a.Parts), false
				}
				merged.Parts[i] = next
			}
		}
		if !same {
			merged.gather()
		}
	} else {
		merged.Taints = MergeTaints(a.Taints, b.Taints)
		same = slices.Equal(merged.Taints, a.Taints)
	}
	if a.Proof != b.Proof {
		merged.Proof = a.Proof.meet(b.Proof)
	}
	merged.Truth = a.Truth && b.Truth
	if a.Hint != b.Hint {
		merged.Hint = Anything
	}
	if a.Usual != nil && (b.Usual == nil || !alike(a.Usual, b.Usual)) {
		merged.Usual = nil
	}
	if same && merged.Truth == a.Truth && merged.Proof == a.Proof && merged.Hint == a.Hint && merged.Usual == a.Usual {
		return a
	}
	return merged.Copy()
}

// factor joins two strings that start alike into that start and a choice of
// endings, so that a chain of "if … then append" grows linearly.
func factor(a, b *Value) *Value {
	x, y := a.Pieces(), b.Pieces()
	shared := 0
	for shared < len(x) && shared < len(y) && alike(x[shared], y[shared]) {
		shared++
	}
	if shared == 0 || shared == len(x) && shared == len(y) {
		return nil
	}
	parts := make([]*Value, shared, shared+1)
	for i := range parts {
		parts[i] = merge(x[i], y[i])
	}
	joined := Splice(append(parts, Join(Splice(x[shared:]...), Splice(y[shared:]...)))...)
	if a.Name == b.Name && a.Name != nil {
		joined = joined.Copy()
		joined.Name = a.Name
	}
	return joined
}

// shrink keeps a list of choices within its bounds.
func shrink(choices []*Value) []*Value {
	if len(choices) <= maxTextChoices {
		return choices
	}
	isConcat := func(v *Value) bool { return v.Kind == Concat }
	if count(choices, isConcat) > maxTextChoices {
		choices = collapse(choices, isConcat)
	}
	if isNumber := func(v *Value) bool { return v.Kind == Number }; count(choices, isNumber) > maxTextChoices {
		choices = collapse(choices, isNumber)
	}
	if len(choices) > maxDataChoices {
		choices = collapseData(choices)
	}
	if len(choices) > maxChoices {
		choices = collapse(choices, func(v *Value) bool { return v.Kind == Literal })
	}
	if len(choices) > maxChoices {
		return []*Value{Derive(Anything, 0, choices...)}
	}
	return choices
}

// collapseData replaces the objects past the bound by an unknown value with their origins.
// One with a name, or a list of such, is kept, since it may define something.
func collapseData(choices []*Value) []*Value {
	isData := func(v *Value) bool { return v.Kind == Ref && v.Obj.IsPlain(1) && !v.Obj.isNamed() }
	if count(choices, isData) <= maxDataChoices {
		return choices
	}
	var kept, dropped []*Value
	data := 0
	for _, choice := range choices {
		switch {
		case isData(choice) && data >= maxDataChoices/2, choice.Kind == Unknown && !choice.IsLibrary() && choice.Hint != ABool:
			dropped = append(dropped, choice)
			continue
		case isData(choice):
			data++
		}
		kept = append(kept, choice)
	}
	return append(kept, Derive(Anything, 0, dropped...))
}

func count(values []*Value, test func(*Value) bool) int {
	n := 0
	for _, v := range values {
		if test(v) {
			n++
		}
	}
	return n
}

// collapse replaces the chosen values by one, which keeps their common start.
func collapse(choices []*Value, chosen func(*Value) bool) []*Value {
	var kept []*Value
	var start *Value
	rest := &Value{Hint: AString}
	for _, choice := range choices {
		if !chosen(choice) {
			kept = append(kept, choice)
			continue
		}
		rest.Taints = MergeTaints(rest.Taints, choice.Taints)
		start = commonStart(start, choice.Pieces()[0])
		if choice.Kind == Number {
			rest.Hint = ANumber
		}
	}
	if start == nil {
		return choices
	}
	if start == Empty {
		return append(kept, rest)
	}
	return append(kept, Splice(start, rest))
}

func commonStart(start, next *Value) *Value {
	switch {
	case next.Kind != Literal:
		return Empty
	case start == nil:
		return next
	}
	n := len(start.Text.Value)
	for n > 0 && !strings.HasPrefix(next.Text.Value, start.Text.Value[:n]) {
		n = min(n-1, len(next.Text.Value))
	}
	if n == 0 {
		return Empty
	}
	return OfText(start.Text.Slice(0, n))
}
