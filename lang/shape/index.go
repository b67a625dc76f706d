package shape

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// A node is a node of the IR that knows its surroundings.
type node struct {
	ir.Node
	file     *model.File
	parent   *node
	children []*node
	// variable is set for a name.
	variable *variable
	expr     *model.Expr
	role     role
}

// A role is what a node is to its parent.
type role uint8

const (
	operand   role = iota
	statement      // nothing takes its value
	target         // it is assigned to
)

// A variable is one slot of a frame, or one global.
type variable struct {
	reads, writes []*node
	// isGlobal is true where other modules may read it too.
	isGlobal, isImported bool
	expr                 *model.Expr
}

// An index is the nodes of one module.
type index struct {
	file *model.File
	// at holds the outermost node at each position. A function is also at its name.
	at      map[ir.Pos]*node
	globals map[string]*variable
	frames  [][]variable
}

func newIndex(module *ir.Module) *index {
	x := &index{file: module.File, at: map[ir.Pos]*node{}, globals: map[string]*variable{}}
	x.add(&node{Node: &ir.Block{}}, statement, module.Body...)
	return x
}

func is[T ir.Node](n *node) bool {
	if n == nil {
		return false
	}
	_, ok := n.Node.(T)
	return ok
}

// child returns the node for a part of n, or nil.
func (n *node) child(part ir.Node) *node {
	for _, child := range n.children {
		if child.Node == part {
			return child
		}
	}
	return nil
}

// decorated returns a function with its decorators, and any other node as it is.
func (n *node) decorated() *node {
	for n != nil {
		call, _ := n.parent.Node.(*ir.Call)
		if call == nil || !call.Decorator {
			break
		}
		n = n.parent
	}
	return n
}

func (x *index) add(parent *node, as role, parts ...ir.Node) {
	for _, part := range parts {
		if part == nil {
			continue
		}
		name, isName := part.(*ir.Name)
		known := x.at[part.Range()]
		// Lowering uses some nodes twice, as the middle of "a < b < c". Nested, copies would double at each level.
		if known != nil && known.Node == part && !isName {
			parent.children = append(parent.children, known)
			continue
		}
		n := &node{Node: part, file: x.file, parent: parent, role: as}
		parent.children = append(parent.children, n)
		if known == nil {
			x.at[part.Range()] = n
		}
		if !isName {
			x.addParts(n)
		} else if n.variable = x.variable(name); as == target {
			n.variable.writes = append(n.variable.writes, n)
		} else {
			n.variable.reads = append(n.variable.reads, n)
		}
	}
}

func (x *index) variable(name *ir.Name) *variable {
	if level := len(x.frames) - 1 - int(name.Depth); name.Slot != ir.Global && level >= 0 && int(name.Slot) < len(x.frames[level]) {
		return &x.frames[level][name.Slot]
	}
	if x.globals[name.Name] == nil {
		x.globals[name.Name] = &variable{isGlobal: true}
	}
	return x.globals[name.Name]
}

// addParts adds the children of a node. Those of an expression are in the order of model.Expr's operands.
func (x *index) addParts(n *node) {
	switch e := n.Node.(type) {
	case *ir.Attr:
		x.add(n, operand, e.X)
	case *ir.Index:
		x.add(n, operand, e.X, e.Key)
	case *ir.Call:
		x.add(n, operand, e.Fn)
		for _, arg := range e.Args {
			x.add(n, operand, arg.Value)
		}
	case *ir.Binary:
		x.add(n, operand, e.X, e.Y)
	case *ir.Unary:
		x.add(n, operand, e.X)
	case *ir.Assign:
		x.add(n, target, e.Target)
		x.add(n, operand, e.Value)
	case *ir.Template:
		x.add(n, operand, e.Parts...)
	case *ir.Unknown:
		x.add(n, operand, e.Parts...)
	case *ir.Primitive:
		x.add(n, operand, e.Operands...)
	case *ir.List:
		x.add(n, n.partsRole(), e.Items...)
	case *ir.Dict:
		for _, entry := range e.Entries {
			x.add(n, operand, entry.Key)
			x.add(n, n.partsRole(), entry.Value)
		}
	case *ir.Spread:
		x.add(n, n.partsRole(), e.X)
	case *ir.Default:
		x.add(n, target, e.Target)
		x.add(n, operand, e.Value)
	case *ir.Slice:
		x.add(n, operand, e.X, e.Low, e.High, e.Step)
	case *ir.Cond:
		x.add(n, operand, e.Test, e.Then, e.Else)
	case *ir.Seq:
		last := max(len(e.Items)-1, 0)
		x.add(n, statement, e.Items[:last]...)
		x.add(n, operand, e.Items[last:]...)
	case *ir.Enter:
		x.add(n, operand, e.X)
	case *ir.Yield:
		x.add(n, operand, e.X)
	case *ir.Load:
		x.add(n, operand, e.Specifier)
	default:
		x.addStatements(n)
	}
}

// partsRole is target for the parts of a pattern.
func (n *node) partsRole() role {
	if n.role == target {
		return target
	}
	return operand
}

func (x *index) addStatements(n *node) {
	outer := len(x.frames)
	enter := func(slots int, always bool) {
		if always || slots > 0 {
			x.frames = append(x.frames, make([]variable, slots))
		}
	}
	run := func(bodies ...[]ir.Node) {
		for _, body := range bodies {
			x.add(n, statement, body...)
		}
	}
	switch s := n.Node.(type) {
	case *ir.If:
		x.add(n, operand, s.Test)
		run(s.Then, s.Else)
	case *ir.Return:
		x.add(n, operand, s.X)
	case *ir.Throw:
		x.add(n, operand, s.X)
	case *ir.Block:
		enter(s.Slots, false)
		run(s.Body)
	case *ir.Labeled:
		run(s.Body)
	case *ir.While:
		x.add(n, operand, s.Test)
		run(s.Body, s.Post, s.Else)
	case *ir.ForEach:
		x.add(n, operand, s.X)
		enter(s.Slots, false)
		x.add(n, target, s.Target)
		run(s.Body)
		x.frames = x.frames[:outer]
		run(s.Else)
	case *ir.Collect:
		enter(s.Slots, true)
		run(s.Body)
	case *ir.Switch:
		x.add(n, operand, s.Subject)
		for _, c := range s.Cases {
			x.add(n, operand, c.Test)
			run(c.Body)
		}
	case *ir.Try:
		run(s.Body, s.Else)
		for _, c := range s.Catches {
			x.add(n, target, c.Target)
			run(c.Body)
		}
		run(s.Finally)
	case *ir.Func:
		if s.NamePos != (ir.Pos{}) && x.at[s.NamePos] == nil || is[*ir.Name](x.at[s.NamePos]) {
			x.at[s.NamePos] = n
		}
		code := s.Code()
		enter(code.Slots, true)
		for _, parameter := range code.Params {
			x.add(n, target, parameter.Target)
		}
		run(code.Body)
	case *ir.Class:
		x.add(n, operand, s.Bases...)
		enter(s.Slots, true)
		for _, member := range s.Members {
			x.add(n, operand, member.Value)
		}
	case *ir.Import:
		for _, binding := range s.Names {
			x.variable(binding.Local).isImported = true
		}
	}
	x.frames = x.frames[:outer]
}
