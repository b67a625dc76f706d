package shape

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// A use is what one function does with a value.
type use struct {
	model.Use
	// returned is true where the function hands the value, or what it has made of it, to its caller.
	returned bool
	// calls are those that it enters.
	calls []*node
}

// A tracer follows a value forwards, to everything that is made from it.
type tracer struct {
	*program
	use
	seen map[*node]bool
}

// result returns what becomes of a call's result, in its own function and in those that it is returned to.
func (p *program) result(call *node, via []model.Span) model.Use {
	u := p.use(call)
	for ; u.returned; via = via[:len(via)-1] {
		// A handler returns to the client, and a callback to a library.
		if len(via) == 0 || p.ownCallee(p.innermost(via[len(via)-1])) == nil {
			u.Dropped = false
			break
		}
		outer := p.use(p.innermost(via[len(via)-1]))
		u.Dropped, u.returned = u.Dropped && outer.Dropped, outer.returned
		u.Operations, u.Tests = append(slices.Clip(u.Operations), outer.Operations...), append(slices.Clip(u.Tests), outer.Tests...)
	}
	return u.Use
}

func (p *program) use(n *node) use {
	u, known := p.uses[n]
	if n != nil && !known {
		t := tracer{program: p, use: use{Use: model.Use{Dropped: true, Picked: true}}, seen: map[*node]bool{}}
		t.follow(n, true)
		t.followCallbacks(n)
		u, p.uses[n] = t.use, t.use
	}
	return u
}

func (t *tracer) note(operation string) {
	if t.Dropped = false; operation != "" && !slices.Contains(t.Operations, operation) {
		t.Operations = append(t.Operations, operation)
	}
}

// follow notes what takes the value of a node. whole is false for a value that is only made from the traced one.
func (t *tracer) follow(n *node, whole bool) {
	const mostNodes = 200
	if n.role == statement || t.seen[n] {
		return
	}
	if t.seen[n] = true; len(t.seen) > mostNodes {
		t.Dropped = false
		return
	}
	parent := n.parent
	isFirst := parent.children[0] == n
	if parameter := t.parameterFor(n); parameter != nil {
		t.bind(parameter, whole)
		t.follow(parent, false)
		return
	}
	t.Picked = t.Picked && (!whole || is[*ir.Assign](parent) || isFirst && takesOneKey(parent))
	switch e := parent.Node.(type) {
	case *ir.Return:
		t.returned = true
	case *ir.Primitive:
		if !e.Passes {
			t.note("")
		}
		t.follow(parent, whole && e.Passes)
	case *ir.Enter, *ir.Seq:
		t.follow(parent, whole)
	case *ir.Assign:
		if !isFirst {
			t.bind(parent.children[0], whole)
			t.follow(parent, whole)
		}
	case *ir.ForEach:
		t.note("")
		t.bind(parent.children[1], false)
	case *ir.Attr, *ir.Index:
		name := fieldName(e)
		// A promise with a handler for its failure is still the same promise.
		if (name == "catch" || name == "finally") && is[*ir.Call](parent.parent) {
			t.follow(parent.parent, whole)
			return
		}
		if !isFirst {
			name = ""
		}
		t.note(name)
		t.follow(parent, false)
	case *ir.Call:
		if t.calls = append(t.calls, parent); isFirst {
			t.note("")
			t.followCallbacks(parent)
		} else {
			t.note(model.LastSegment(t.calleeName(parent)))
		}
		t.follow(parent, false)
	case *ir.Binary:
		if _, isTest := testOps[e.Op]; isTest {
			t.Tests = append(t.Tests, t.expr(parent))
		}
		t.note("")
		t.follow(parent, false)
	case *ir.Unary, *ir.Cond, *ir.Template, *ir.Slice, *ir.Spread:
		t.note("")
		t.follow(parent, false)
	default:
		t.note("")
	}
}

// takesOneKey reports whether a node looks up a single key: by a subscript, as a field, or by "get".
func takesOneKey(n *node) bool {
	isCalled := is[*ir.Call](n.parent) && n.parent.children[0] == n
	return fieldName(n.Node) != "" && (!isCalled || fieldName(n.Node) == "get")
}

// parameterFor returns the parameter that takes a positional argument of one of the program's
// plain functions, or nil. Languages differ in whether a method's receiver is a parameter.
func (p *program) parameterFor(argument *node) *node {
	call, _ := argument.parent.Node.(*ir.Call)
	function := p.ownCallee(argument.parent)
	if function == nil || is[*ir.Class](function.decorated().parent) {
		return nil
	}
	code := function.Node.(*ir.Func).Code()
	for i, arg := range call.Args {
		if code.Arguments != nil || i >= len(code.Params) || arg.Name != "" || arg.Spread || arg.SpreadDict || code.Params[i].Kind != ir.Positional {
			break
		}
		if arg.Value == argument.Node {
			return function.child(code.Params[i].Target)
		}
	}
	return nil
}

// followCallbacks goes on into the functions that a call is given, which get what it yields.
func (t *tracer) followCallbacks(call *node) {
	if !is[*ir.Call](call) {
		return
	}
	for _, arg := range call.children[1:] {
		for _, parameter := range arg.children {
			if is[*ir.Func](arg) && parameter.role == target {
				t.bind(parameter, false)
			}
		}
	}
}

// bind follows a value into the target that it is assigned to.
func (t *tracer) bind(to *node, whole bool) {
	switch to.Node.(type) {
	case *ir.Name:
		t.Dropped = t.Dropped && !to.variable.isGlobal
		t.Picked = t.Picked && (!whole || !to.variable.isGlobal || len(to.variable.reads) > 0)
		for _, read := range to.variable.reads {
			t.follow(read, whole)
		}
	case *ir.List, *ir.Dict, *ir.Default, *ir.Spread:
		for _, part := range to.children {
			if part.role == target {
				t.note(part.patternKey())
				t.bind(part, whole && part.patternKey() == model.AnyKey)
			}
		}
	default:
		t.note("")
		t.Picked = t.Picked && !whole
	}
}

// readsParameter reports whether a function reads its parameter of a name, or what a pattern takes by that key.
func (n *node) readsParameter(name string) bool {
	if n == nil {
		return false
	}
	return slices.ContainsFunc(n.children, func(part *node) bool {
		variable, isName := part.Node.(*ir.Name)
		switch {
		case part.role != target:
			return false
		case isName:
			return (variable.Name == name || part.patternKey() == name) && len(part.variable.reads) > 0
		}
		return part.readsParameter(name)
	})
}
