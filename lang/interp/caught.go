package interp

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
	return m.outside(model.FromError, "", m.span(handler.Pos))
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

// exportCatches returns the handlers around the code being run, innermost first.
func (m *Machine) exportCatches() []model.Catch {
	var all []model.Catch
	for _, enclosing := range slices.Backward(m.catches[m.run.catchesBefore:]) {
		for i := range enclosing.try.Catches {
			handler := &enclosing.try.Catches[i]
			span := func(pos ir.Pos) model.Span {
				return model.Span{File: enclosing.file, Start: int(pos.Start), End: int(pos.End)}
			}
			catch := model.Catch{Span: span(handler.Pos), Rethrows: rethrows(handler.Body, handler.Target)}
			if handler.Type != nil {
				catch.Type = span(handler.Type.Range()).Source()
			}
			all = append(all, catch)
		}
	}
	return all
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
	return verdict(&value.Proof{True: value.Outcome{Matches: []*Value{class}}}, v)
}

// narrowError returns a variable's value. Where the path has shown a caught
// exception to be of the program's own class, it is no outside value.
func (m *Machine) narrowError(v *Value) *Value {
	if m.catching == 0 || v == nil || v.Kind != value.Unknown || !hasOrigin(v, model.FromError) {
		return v
	}
	for c := m.conditions; c != nil; c = c.outer {
		if slices.ContainsFunc(c.matches, func(match *Value) bool { return match.Is(value.Class) }) {
			return value.Any
		}
	}
	return v
}

// errorLabels are the fields of an exception that classify it and hold none of its text.
var errorLabels = []string{"name", "code", "status", "statusCode", "status_code", "errno", "sqlstate", "pgcode", "constructor", "__class__", "__name__"}

// ignoresRejection reports whether a statement ends in a ".catch" whose handler goes on.
func (m *Machine) ignoresRejection(statement ir.Node) bool {
	call, _ := statement.(*ir.Call)
	if call == nil || len(call.Args) != 1 {
		return false
	}
	method, _ := call.Fn.(*ir.Attr)
	if _, isNamed := call.Args[0].Value.(*ir.Name); method == nil || method.Name != "catch" || isNamed {
		return false
	}
	handler := m.span(call.Args[0].Value.Range()).Source()
	return !strings.Contains(handler, "throw") && !strings.Contains(handler, "reject") && (strings.Contains(handler, "console.") || strings.HasSuffix(handler, "{}"))
}

// swallowsAll reports whether a handler catches every exception, and has no way to leave.
func (m *Machine) swallowsAll(handler *ir.Catch) bool {
	if handler.Type != nil && !strings.HasSuffix(m.span(handler.Type.Range()).Source(), "Exception") {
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
