package eval

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// caught returns the exception that a handler receives. One of the program's
// own classes holds words that the program chose, so it is no outside value.
func (m *Machine) caught(handler *ir.Catch) *Value {
	if m.catchesOwn(handler) {
		return value.Any
	}
	return m.ExternalValue(model.FromError, "", m.Span(handler.Pos))
}

func (m *Machine) catchesOwn(handler *ir.Catch) bool {
	if handler.Type == nil {
		return false
	}
	class := m.eval(handler.Type)
	if class.Is(value.List) {
		return !slices.ContainsFunc(class.Obj.Items, func(one *Value) bool { return !one.Is(value.Class) })
	}
	return class.Is(value.Class)
}

// An enclosingTry is a try statement whose body is being run.
type enclosingTry struct {
	try  *ir.Try
	file *model.File
}

// rethrows reports whether a handler ends by throwing what it caught.
func rethrows(body []ir.Node, target ir.Node) bool {
	if len(body) == 0 {
		return false
	}
	switch last := body[len(body)-1].(type) {
	case *ir.Block:
		return rethrows(last.Body, target)
	case *ir.Throw:
		thrown, _ := last.X.(*ir.Name)
		bound, _ := target.(*ir.Name)
		return last.X == nil || thrown != nil && bound != nil && thrown.Name == bound.Name
	}
	return false
}

// keepMessage stores the text that an exception of the program's own class is made with, as its library base would.
func (m *Machine) keepMessage(class *Value, instance *value.Object, args value.Args) {
	text := args.At(0)
	if !m.run.handler || text == nil || len(text.Taints) == 0 || !text.IsText() && text.Hint != value.AString {
		return
	}
	if slices.ContainsFunc(ForeignBases(class), func(base *Value) bool {
		return strings.HasSuffix(base.Name.Last, "Error") || strings.HasSuffix(base.Name.Last, "Exception")
	}) {
		instance.Put("message", text)
	}
}

// ownError is the verdict of testing a caught exception for a class of the program.
func ownError(v, class *Value) *Value {
	return value.Verdict(&value.Proof{True: value.Outcome{Matches: []*Value{class}}}, v)
}

// narrowError returns a variable's value. Where the path has shown a caught
// exception to be of the program's own class, it is no outside value.
func (m *Machine) narrowError(v *Value) *Value {
	if m.catching == 0 || v == nil || v.Kind != value.Unknown || !value.HasOrigin(v, model.FromError) {
		return v
	}
	for c := m.conditions; c != nil; c = c.outer {
		if slices.ContainsFunc(c.matches, func(match *Value) bool { return match.Is(value.Class) }) {
			return value.Any
		}
	}
	return v
}

// swallowsAll reports whether a handler catches every exception, and has no way to leave.
func (m *Machine) swallowsAll(handler *ir.Catch) bool {
	if handler.Type != nil && !strings.HasSuffix(m.Span(handler.Type.Range()).Source(), m.Traits().BaseException) {
		return false
	}
	return !slices.ContainsFunc(handler.Body, mayLeave)
}

func mayLeave(node ir.Node) bool {
	switch s := node.(type) {
	case *ir.Block:
		return slices.ContainsFunc(s.Body, mayLeave)
	case *ir.Call:
		return false
	}
	return true
}

// Recover calls a function with an exception that may have been raised.
func (m *Machine) Recover(handler *Value, span model.Span) *Value {
	return m.Optionally(func() *Value {
		m.catching++
		defer func() { m.catching-- }()
		return m.Call(handler, value.Positional(m.ExternalValue(model.FromError, "", span)), span).Present()
	})
}
