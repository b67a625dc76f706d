// Package value is the interpreter's picture of run-time values: what each may
// be, where it came from, and what checks have proved about it.
package value

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
)

// Kind is the shape of a Value.
type Kind uint8

// The kinds of Value.
const (
	// Unknown is anything that source does not determine. With a Name it is a
	// library's value: a module, a function, or what one returned.
	Unknown Kind = iota
	None
	Bool
	Number
	// Literal is a constant string, and Concat a string of Parts, not all constant.
	Literal
	Concat
	// Ref is an object, list, function, class or module of the audited program.
	Ref
	// Union is one of its Parts, none of which is a Union.
	Union
	// Link and Getter stand only in fields, and are followed on reading. A Link
	// is the attribute Text of Parts[0]; a Getter is the result of calling Parts[0].
	Link
	Getter
)

// Hint is the type of an Unknown, where that much is known.
type Hint uint8

// The hints.
const (
	Anything Hint = iota
	AString
	ANumber
	ABool
	// AnObject is never None and never false.
	AnObject
)

// A Value is immutable, apart from the objects that it refers to.
type Value struct {
	Kind Kind
	// Truth is that of a Bool. In an Unknown or a list, it says that a test has found it not to be empty.
	Truth bool
	Hint  Hint
	// Absence tells the kinds of None apart.
	Absence Absence
	// weight counts the nodes of a Concat or Union, to bound their size.
	weight int32
	Num    float64
	Text   *model.Text
	Parts  []*Value
	Obj    *Object

	// Name is the library name. A string has one where it stands for a path or URL object.
	Name *calls.Name
	// Made is how a library value came about. For a method it holds the receiver.
	Made *Made
	// Taints are the outside values in it. A Concat or Union holds those of its
	// parts; those inside an object are found by DeepTaints.
	Taints []*Taint
	Proof  *Proof
	// Usual is what a value that depends on the operator's settings is when none is given.
	Usual *Value
}

// Absence is the kind of a None.
type Absence uint8

// The kinds of None.
const (
	IsNull Absence = iota
	IsUndefined
	// IsFalsy is the left side of an "and" that failed. It says nothing of the right side.
	IsFalsy
	// IsMissing is a field that only some paths set.
	IsMissing
	// IsUnset is a None in the server's state, as a handler sees it: code that
	// was not followed may have set it, so no test on it is certain.
	IsUnset
)

// The values that need no allocation.
var (
	Any       = &Value{}
	AnyString = &Value{Hint: AString}
	AnyNumber = &Value{Hint: ANumber}
	AnyBool   = &Value{Hint: ABool}
	Null      = &Value{Kind: None}
	Undefined = &Value{Kind: None, Absence: IsUndefined}
	Falsy     = &Value{Kind: None, Absence: IsFalsy}
	Missing   = &Value{Kind: None, Absence: IsMissing}
	Unset     = &Value{Kind: None, Absence: IsUnset}
	True      = &Value{Kind: Bool, Truth: true}
	False     = &Value{Kind: Bool}
	Empty     = &Value{Kind: Literal, Text: &model.Text{}}
)

// Made records the attribute access, subscript or call that gave a library value.
type Made struct {
	// From is the value whose attribute it is, or that was called or subscripted.
	From *Value
	Args Args
	Span model.Span
	// Call and Subscript are both false for an attribute.
	Call, Subscript bool
	// Fields holds what the program stored on the value, or nil.
	Fields *Object
}

// Args are the arguments of a call.
type Args struct {
	List     []*Value
	Keywords []Keyword
	// More and MoreKeywords are spread values of unknown shape, or nil.
	More, MoreKeywords *Value
}

// A Keyword is a named argument.
type Keyword struct {
	Name  string
	Span  model.Span
	Value *Value
}

// Positional returns arguments with no keywords.
func Positional(list ...*Value) Args { return Args{List: list} }

// At returns a positional argument, or nil.
func (a Args) At(i int) *Value {
	if i < 0 || i >= len(a.List) {
		return nil
	}
	return a.List[i]
}

// Keyword returns a named argument, or nil.
func (a Args) Keyword(name string) *Value {
	for _, keyword := range slices.Backward(a.Keywords) {
		if keyword.Name == name {
			return keyword.Value
		}
	}
	return nil
}

// Either returns an argument given by name or by position, or nil.
func (a Args) Either(i int, name string) *Value {
	if v := a.Keyword(name); v != nil {
		return v
	}
	return a.At(i)
}

// Values returns every argument.
func (a Args) Values() []*Value {
	all := slices.Clip(a.List)
	for _, keyword := range a.Keywords {
		all = append(all, keyword.Value)
	}
	for _, more := range [...]*Value{a.More, a.MoreKeywords} {
		if more != nil {
			all = append(all, more)
		}
	}
	return all
}

// OfBool returns True or False.
func OfBool(truth bool) *Value {
	if truth {
		return True
	}
	return False
}

// OfNumber returns a constant number.
func OfNumber(n float64) *Value {
	if i := int(n); i >= 0 && i < len(smallNumbers) && float64(i) == n {
		return &smallNumbers[i]
	}
	return &Value{Kind: Number, Num: n}
}

var smallNumbers = func() (numbers [32]Value) {
	for i := range numbers {
		numbers[i].Kind, numbers[i].Num = Number, float64(i)
	}
	return numbers
}()

// OfText returns a constant string.
func OfText(text model.Text) *Value { return &Value{Kind: Literal, Text: &text} }

// OfString returns a constant string that was computed at span.
func OfString(s string, span model.Span) *Value { return OfText(model.Text{Value: s, Span: span}) }

// Tainted returns an unknown value made of the taints.
func Tainted(hint Hint, taints []*Taint) *Value {
	if len(taints) == 0 && hint == Anything {
		return Any
	}
	return &Value{Hint: hint, Taints: taints}
}

// Copy returns a value that may be changed until it is handed on.
func (v *Value) Copy() *Value {
	fresh := *v
	return &fresh
}

// Str returns a constant string, and whether v is one. v may be nil.
func (v *Value) Str() (string, bool) {
	if v == nil || v.Kind != Literal {
		return "", false
	}
	return v.Text.Value, true
}

// Int returns a constant integer, and whether v is one. v may be nil.
func (v *Value) Int() (int, bool) {
	const largest = 1 << 40
	if v == nil || v.Kind != Number || !(v.Num > -largest && v.Num < largest) || v.Num != float64(int(v.Num)) {
		return 0, false
	}
	return int(v.Num), true
}

// Is reports whether v, which may be nil, refers to an object of the kind.
func (v *Value) Is(kind ObjectKind) bool { return v != nil && v.Kind == Ref && v.Obj.Kind == kind }

// IsConstant reports whether v is one known string, number, boolean or None.
func (v *Value) IsConstant() bool {
	return v.Kind >= None && v.Kind <= Literal && v.Absence != IsUnset
}

// IsText reports whether v is certainly a string.
func (v *Value) IsText() bool {
	if v.Kind == Union {
		return !slices.ContainsFunc(v.Parts, func(part *Value) bool { return part.Kind != None && !part.IsText() })
	}
	return v.Kind == Literal || v.Kind == Concat || v.Kind == Unknown && v.Hint == AString
}

// IsLibrary reports whether v, which may be nil, is a value of a known library.
func (v *Value) IsLibrary() bool { return v != nil && v.Kind == Unknown && v.Name.Resolved() }

// Absent reports whether v is nil or None.
func (v *Value) Absent() bool { return v == nil || v.Kind == None }

// Choices returns what v, which may be nil, can be.
func (v *Value) Choices() []*Value {
	switch {
	case v == nil:
		return nil
	case v.Kind == Union:
		return v.Parts
	}
	return []*Value{v}
}

// Present returns v without its None choices, and nil if nothing else is left.
func (v *Value) Present() *Value {
	if v.Absent() {
		return nil
	}
	return v.Filter(func(choice *Value) bool { return choice.Kind != None })
}

// Filter returns the choices of v that pass, and nil if none does.
func (v *Value) Filter(keep func(*Value) bool) *Value {
	if v.Kind != Union {
		if keep(v) {
			return v
		}
		return nil
	}
	if !slices.ContainsFunc(v.Parts, func(part *Value) bool { return !keep(part) }) {
		return v
	}
	return unionOf(slices.DeleteFunc(slices.Clone(v.Parts), func(part *Value) bool { return !keep(part) }))
}

// Map joins the results of f, which may be nil, for each choice of v.
func (v *Value) Map(f func(*Value) *Value) *Value {
	if v.Kind != Union {
		return f(v)
	}
	var j joiner
	changed := false
	for i, choice := range v.Parts {
		next := f(choice)
		if !changed && next != choice {
			if changed = true; i > 1 {
				j.choices = append(make([]*Value, 0, len(v.Parts)), v.Parts[:i]...)
			} else if i == 1 {
				j.joined = v.Parts[0]
			}
		}
		if changed {
			j.add(next)
		}
	}
	if !changed {
		return v
	}
	return j.result()
}

// WithChoices returns a Union with each choice replaced by one that has the same taints.
func (v *Value) WithChoices(replace func(*Value) *Value) *Value {
	fresh := v.Copy()
	fresh.Parts = make([]*Value, len(v.Parts))
	for i, choice := range v.Parts {
		fresh.Parts[i] = replace(choice)
	}
	return fresh
}

// Or returns v, or fallback where v is nil.
func (v *Value) Or(fallback *Value) *Value {
	if v == nil {
		return fallback
	}
	return v
}

// Typical returns what v is under default settings, or nil where that is not known.
func (v *Value) Typical() *Value {
	if v.IsConstant() {
		return v
	}
	return v.Usual
}
