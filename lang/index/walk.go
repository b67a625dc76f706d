package index

import (
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// A walker goes through one module. It takes the inside of a function after
// the code around it, so that the variables which it sees have been bound.
type walker struct {
	index *Index
	unit  *Unit
	in    *Function
	frame *frame
	// waiting are the functions whose inside is still to come, with the frames around them.
	waiting []closure
	// seen holds the function's calls and operators. Lowering uses some nodes twice, and nested copies would double at each level.
	seen map[ir.Node]meaning
}

type closure struct {
	function *Function
	frame    *frame
}

type frame struct {
	parent *frame
	slots  []variable
}

// A meaning is what names alone say of an expression. Both fields may be nil.
type meaning struct {
	library *calls.Name
	own     *symbol
}

// A variable holds the last library value that was assigned to it, and a symbol for all the program's code that was.
type variable struct {
	meaning
	// isFree marks a global that the module does not bind, and isOpen a variable that may hold something else too.
	isFree, isOpen bool
}

func (w *walker) module() {
	w.unit.globals, w.seen = map[string]*variable{}, map[ir.Node]meaning{}
	for _, statement := range w.unit.Code.Body {
		w.in = &Function{Statement: statement, Unit: w.unit}
		w.index.Functions = append(w.index.Functions, w.in)
		w.statement(statement)
	}
	for i := 0; i < len(w.waiting); i++ { //nolint:intrange // the list grows meanwhile
		w.inside(w.waiting[i])
	}
}

func (w *walker) inside(c closure) {
	code := c.function.Code.Code()
	w.in, w.frame = c.function, &frame{c.frame, make([]variable, code.Slots)}
	if len(w.seen) > 64 {
		w.seen = map[ir.Node]meaning{} // Clearing takes as long as the map was ever large.
	}
	clear(w.seen)
	for i := range code.Params {
		w.value(code.Params[i].Default)
		w.annotation(code.Params[i].Type)
		w.assign(code.Params[i].Target, meaning{})
	}
	if w.annotation(code.Returns); len(w.in.Points) > 0 {
		// Some languages work these out where the function is defined.
		w.in.Parent.mention(&w.in.symbol)
	}
	w.statements(code.Body)
}

// annotation indexes the calls in a type. A class that it only names is not called.
func (w *walker) annotation(node ir.Node) {
	switch e := node.(type) {
	case nil, *ir.Name, *ir.Attr:
	case *ir.Index:
		w.annotation(e.Key)
	case *ir.Binary:
		w.annotation(e.X)
		w.annotation(e.Y)
	case *ir.List:
		for _, item := range e.Items {
			w.annotation(item)
		}
	default:
		w.value(node)
	}
}

func (w *walker) variable(name *ir.Name) *variable {
	if name.Slot != ir.Global {
		f := w.frame
		for depth := name.Depth; depth > 0 && f != nil; depth-- {
			f = f.parent
		}
		if f != nil && int(name.Slot) < len(f.slots) {
			return &f.slots[name.Slot]
		}
	}
	v := w.unit.globals[name.Name]
	if v == nil {
		v = &variable{isFree: true}
		w.unit.globals[name.Name] = v
	}
	return v
}

func (w *walker) inFrame(slots int, body func()) {
	outer := w.frame
	w.frame = &frame{outer, make([]variable, slots)}
	body()
	w.frame = outer
}

// inBlock is inFrame for the statements that make no frame of no slots.
func (w *walker) inBlock(slots int, body func()) {
	if slots == 0 {
		body()
	} else {
		w.inFrame(slots, body)
	}
}

func (w *walker) statements(bodies ...[]ir.Node) {
	for _, body := range bodies {
		for _, node := range body {
			w.statement(node)
		}
	}
}

func (w *walker) statement(node ir.Node) {
	switch s := node.(type) {
	case *ir.If:
		w.value(s.Test)
		w.statements(s.Then, s.Else)
	case *ir.Block:
		w.inBlock(s.Slots, func() { w.statements(s.Body) })
	case *ir.Return:
		w.value(s.X)
	case *ir.Throw:
		w.value(s.X)
	case *ir.Try:
		w.statements(s.Body, s.Else)
		for _, c := range s.Catches {
			w.assign(c.Target, meaning{})
			w.statements(c.Body)
		}
		w.statements(s.Finally)
	case *ir.Switch:
		w.value(s.Subject)
		for _, c := range s.Cases {
			w.value(c.Test)
			w.statements(c.Body)
		}
	case *ir.While:
		w.value(s.Test)
		w.statements(s.Body, s.Post, s.Else)
	case *ir.ForEach:
		w.value(s.X)
		w.inBlock(s.Slots, func() {
			w.assign(s.Target, meaning{})
			w.statements(s.Body)
		})
		w.statements(s.Else)
	case *ir.Labeled:
		w.statements(s.Body)
	case *ir.Import:
		w.bindImport(s)
	case *ir.Export:
		w.export(s)
	case *ir.Break, *ir.Continue:
	default:
		w.expr(node)
	}
}

func (w *walker) bindImport(s *ir.Import) {
	module := w.imported(s.Module)
	for _, binding := range s.Names {
		if binding.Name == "" || binding.Name == "default" && module.library != nil {
			w.assign(binding.Local, module)
		} else {
			w.assign(binding.Local, w.member(module, binding.Name))
		}
	}
}

func (w *walker) imported(specifier string) meaning {
	if w.unit.IsOwn(specifier) {
		// Code that calls a module calls its default export.
		return meaning{own: w.index.name("default")}
	}
	return meaning{library: w.unit.Root.Import(specifier)}
}

func (w *walker) export(s *ir.Export) {
	if s.From != "" {
		w.imported(s.From)
	}
	if s.Name != "" && s.Local != "" && s.Name != s.Local {
		w.index.name(s.Name).mention(w.index.name(s.Local))
	}
}

func (w *walker) assign(target ir.Node, m meaning) {
	switch t := target.(type) {
	case *ir.Name:
		w.bind(t, m)
	case *ir.Attr:
		w.expr(t.X)
		w.define(t.Name, m)
		w.use(t.Pos, m)
	case *ir.Index:
		w.expr(t.X)
		w.value(t.Key)
		w.use(t.Pos, m)
	case *ir.Default:
		w.value(t.Value)
		w.assign(t.Target, m)
	case *ir.Spread:
		w.assign(t.X, meaning{})
	case *ir.List:
		for _, item := range t.Items {
			w.assign(item, meaning{})
		}
	case *ir.Dict:
		for _, entry := range t.Entries {
			if key, constant := entry.Key.(*ir.Str); constant {
				w.assign(entry.Value, w.member(m, key.Text.Value))
			} else {
				w.value(entry.Key)
				w.assign(entry.Value, meaning{})
			}
		}
	}
}

func (w *walker) bind(name *ir.Name, m meaning) {
	v := w.variable(name)
	v.isFree = false
	switch {
	case m.library != nil:
		v.isOpen, v.library = v.isOpen || v.library != nil && v.library != m.library, m.library
	case m.own == nil:
		v.isOpen = true
	default:
		if v.own == nil {
			v.own = &symbol{}
		}
		if v.own.mention(m.own); name.Slot == ir.Global {
			w.define(name.Name, meaning{own: v.own})
			w.index.anyGlobal.mention(v.own)
		}
	}
}

// define notes that code is kept under an attribute's name, as a method, a field or a module's global.
func (w *walker) define(name string, m meaning) {
	if m.own != nil {
		s := w.index.name(name)
		s.mention(m.own)
		s.isDefined = true
	}
}
