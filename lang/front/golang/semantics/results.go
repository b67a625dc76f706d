package semantics

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Several results are a list. A function that fails returns only its error,
// which keeps the zero values beside it out of what the caller goes on with.
//
// An error guards as any verdict does: nil carries what was proved on the way
// to returning it, so a test of it proves the same, and dropping it nothing.

// tuple is the Data of a list of results.
type tuple struct{}

// The names of an error that is not nil, and of one that may be.
const failureName, errorName = "errors.New()", "error()"

func newTuple(m *eval.Machine, span model.Span, results ...*Value) *Value {
	list := m.NewList(span, results...)
	list.Obj.Data = tuple{}
	return list
}

func isTuple(v *Value) bool { return v.Is(value.List) && v.Obj.Data == tuple{} }

// newFailure returns an error with a message. It has no origins of its own, which would make a test of it one of a setting.
func newFailure(m *eval.Machine, message *Value, span model.Span) *Value {
	return &Value{Hint: value.AnObject, Name: m.ImportedName(failureName), Made: &value.Made{From: value.Any, Args: value.Positional(message), Span: span, Call: true}}
}

func isFailure(v *Value) bool { return v.Name != nil && v.Name.Text == failureName }

// possibleError returns the last result of a call of which the first is given: mostly an error, which may be nil.
func possibleError(m *eval.Machine, of *Value) *Value {
	return &Value{Name: m.Name(errorName), Taints: value.Shadows(of.Taints), Proof: &value.Proof{}}
}

// Failure is an error that a test has shown not to be nil.
func Failure(m *eval.Machine, operands []*Value, span model.Span) *Value {
	return operands[0].Present().Or(value.Any).Map(func(v *Value) *Value {
		if v.Kind == value.Ref || isFailure(v) {
			return v
		}
		return newFailure(m, v, span)
	})
}

// Error is an error that is returned. A library's variable, such as io.EOF, is not nil.
func Error(m *eval.Machine, operands []*Value, span model.Span) *Value {
	return operands[0].Map(func(v *Value) *Value {
		switch {
		case v.Kind != value.Unknown || isFailure(v) || v.Proof != nil:
			return v
		case v.IsLibrary() && !v.Name.Instance || v.Hint == value.AnObject:
			return newFailure(m, v, span)
		}
		return possibleError(m, v)
	})
}

// Results is the operand of a return. With placeholders, all but the last are zero values beside an error.
func Results(placeholders bool) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		last := operands[len(operands)-1]
		if !placeholders {
			return newTuple(m, span, operands...)
		}
		if !slices.ContainsFunc(last.Choices(), func(v *Value) bool { return !isFailure(v) }) {
			return last
		}
		return newTuple(m, span, append(slices.Repeat([]*Value{value.Missing}, len(operands)-1), last)...)
	}
}

// Unpack is the list of so many results of a call. A library's one value stands for its first.
func Unpack(count int) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		return m.NewList(span, unpack(m, operands[0], count)...)
	}
}

func unpack(m *eval.Machine, all *Value, count int) []*Value {
	results, last := make([]*Value, count), count-1
	add := func(i int, v *Value) {
		if v != value.Missing {
			results[i] = value.Join(results[i], v)
		}
	}
	for _, v := range all.Choices() {
		switch {
		case isTuple(v) && len(v.Obj.Items) == count:
			for i, item := range v.Obj.Items {
				add(i, item)
			}
		case isFailure(v):
			add(last, v)
		default:
			add(0, v)
			for i := 1; i < last; i++ {
				add(i, value.Derive(value.Anything, value.Uncertain, v))
			}
			add(last, possibleError(m, v))
		}
	}
	for i, v := range results {
		results[i] = v.Or(value.Any)
	}
	return results
}

// Spread is the list of all the results of a call that is another's one argument.
func Spread(m *eval.Machine, operands []*Value, span model.Span) *Value {
	if i := slices.IndexFunc(operands[0].Choices(), isTuple); i >= 0 {
		return m.NewList(span, unpack(m, operands[0], len(operands[0].Choices()[i].Obj.Items))...)
	}
	return m.NewList(span, operands[0])
}

// Reply returns what a handler's results hand to its caller, or nil. The arguments in it count as used.
func Reply(results *Value) (reply *Value) {
	for _, v := range results.Choices() {
		if !isTuple(v) {
			reply = value.Join(reply, v)
			continue
		}
		for _, item := range v.Obj.Items {
			reply = value.Join(reply, item.Present())
		}
	}
	markUsed(reply)
	return reply
}

// markUsed notes that the arguments inside some values have been handed on.
func markUsed(values ...*Value) {
	value.MarkUsed(value.Tainted(value.Anything, value.DeepTaints(values...)))
}
