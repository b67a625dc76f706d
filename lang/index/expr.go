package index

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// value indexes an expression, which may be nil, whose value goes somewhere that names cannot follow.
func (w *walker) value(node ir.Node) {
	if node != nil {
		w.use(node.Range(), w.expr(node))
	}
}

func (w *walker) values(nodes ...ir.Node) {
	for _, node := range nodes {
		w.value(node)
	}
}

// use notes that a value is handed on: the program's code may then be called, and a sensitive function is a site.
func (w *walker) use(pos ir.Pos, m meaning) {
	if m.own != nil {
		w.in.mention(m.own)
	}
	if name := m.library; name != nil && !name.Instance && name.Listed() && name.Row().IsSensitive() && name.Text != name.Module {
		w.in.Points = append(w.in.Points, Point{Pos: pos, Kind: Site, Name: name.Text})
	}
}

func (w *walker) expr(node ir.Node) meaning {
	switch e := node.(type) {
	case *ir.Name:
		return w.read(e)
	case *ir.Attr:
		return w.member(w.receiver(e.X), e.Name)
	case *ir.Call:
		return w.call(e)
	case *ir.Assign:
		m := w.expr(e.Value)
		w.annotation(e.Type)
		if _, declares := e.Value.(*ir.None); !declares {
			w.assign(e.Target, m)
		} else if name, isName := e.Target.(*ir.Name); isName {
			w.variable(name).isFree = false
		}
		return m
	case *ir.Func:
		return meaning{own: w.function(e)}
	case *ir.Class:
		return meaning{own: w.class(e)}
	case *ir.Index:
		of := w.receiver(e.X)
		if key, constant := e.Key.(*ir.Str); constant {
			return w.member(of, key.Text.Value)
		}
		w.value(e.Key)
		if _, isNumber := e.Key.(*ir.Number); w.unit.KeysAreAttributes && !isNumber && w.mayHoldCode(e.X) {
			w.lookUp(e.X, e.Key)
		}
	case *ir.Load:
		return w.load(e.Pos, e.Specifier)
	case *ir.Seq:
		var last meaning
		for _, item := range e.Items {
			last = w.expr(item)
		}
		return last
	case *ir.Primitive:
		if e.Passes {
			w.values(e.Operands[1:]...)
			return w.expr(e.Operands[0])
		}
		w.values(e.Operands...)
	case *ir.Enter:
		return w.expr(e.X)
	case *ir.Str, *ir.Number, *ir.Bool, *ir.None, *ir.This, *ir.Super, *ir.Regex, nil:
	default:
		w.operands(node)
	}
	return meaning{}
}

func (w *walker) operands(node ir.Node) {
	switch e := node.(type) {
	case *ir.Binary:
		if _, again := w.seen[e]; !again {
			w.seen[e] = meaning{}
			w.values(e.X, e.Y)
		}
	case *ir.Unary:
		w.expr(e.X)
	case *ir.Cond:
		w.values(e.Test, e.Then, e.Else)
	case *ir.Template:
		w.values(e.Parts...)
	case *ir.Unknown:
		w.values(e.Parts...)
	case *ir.List:
		w.values(e.Items...)
	case *ir.Dict:
		for _, entry := range e.Entries {
			w.value(entry.Key)
			m := w.expr(entry.Value)
			if key, constant := entry.Key.(*ir.Str); constant {
				w.define(key.Text.Value, m)
			}
			w.use(entry.Value.Range(), m)
		}
	case *ir.Spread:
		w.value(e.X)
	case *ir.Default:
		w.value(e.Value)
	case *ir.Slice:
		w.values(e.X, e.Low, e.High, e.Step)
	case *ir.Yield:
		w.value(e.X)
	case *ir.Collect:
		w.inFrame(e.Slots, func() { w.statements(e.Body) })
	default:
		w.statement(node)
	}
}

func (w *walker) read(name *ir.Name) meaning {
	v := w.variable(name)
	if !v.isFree {
		return v.meaning
	}
	// It is built in, or another module has supplied it.
	return meaning{library: w.unit.Root.Parse(name.Name), own: w.index.name(name.Name)}
}

// receiver indexes an expression of which only a part is taken.
func (w *walker) receiver(node ir.Node) meaning {
	m := w.expr(node)
	if m.own != nil {
		w.in.mention(m.own)
	}
	if name, isName := node.(*ir.Name); isName && w.variable(name).isOpen {
		m.library = nil
	}
	return m
}

func (w *walker) member(of meaning, name string) meaning {
	if of.library != nil && name == "default" {
		return of
	}
	member := meaning{own: w.index.name(name)}
	member.own.isRead = true
	if of.library != nil && (of.library.Imported || of.own == nil || !of.own.isDefined) {
		member.library = of.library.Child(name)
	}
	return member
}

func (w *walker) load(pos ir.Pos, specifier ir.Node) meaning {
	if text, constant := specifier.(*ir.Str); constant {
		w.in.Points = append(w.in.Points, Point{Pos: pos})
		return w.imported(text.Text.Value)
	}
	w.value(specifier)
	w.in.Points = append(w.in.Points, Point{Pos: pos, Kind: Site, Name: "import"})
	w.in.mention(&w.index.anyGlobal)
	return meaning{}
}

func (w *walker) call(e *ir.Call) meaning {
	result, seen := w.seen[e]
	if !seen {
		result = w.newCall(e)
		w.seen[e] = result
	}
	return result
}

func (w *walker) newCall(e *ir.Call) meaning {
	callee := w.expr(e.Fn)
	gives := ""
	if callee.library != nil && callee.library.Row() != nil {
		gives = callee.library.Row().Gives
	}
	switch {
	case gives == "object:globals":
		w.in.mention(&w.index.anyGlobal)
	case len(e.Args) == 0:
	case gives == "import":
		return w.load(e.Pos, e.Args[0].Value)
	case gives == "same" && len(e.Args) == 1 && !e.Decorator:
		return w.expr(e.Args[0].Value)
	case gives == "object:get" || gives == "object:members":
		w.lookUp(e.Args[0].Value, e.Args[min(1, len(e.Args)-1)].Value)
	}
	before := len(w.in.Points)
	for _, arg := range e.Args {
		w.value(arg.Value)
	}
	point := w.pointOf(e, callee)
	if point.Kind == Harmless && slices.ContainsFunc(w.in.Points[before:], func(p Point) bool { return p.Kind == Site && isArgument(e, p.Pos) }) {
		point.Kind = Computed // It may call the function that it is handed.
	}
	if callee.own != nil {
		w.in.mention(callee.own)
	}
	w.in.Points = append(w.in.Points, point)
	switch {
	case e.Decorator && len(e.Args) == 1:
		return meaning{own: w.decorated(e.Args[0].Value)}
	case gives == "require":
		return meaning{library: w.unit.Root.Parse("require")}
	case callee.library != nil && (callee.library.Imported || callee.library.Row() != nil):
		return meaning{library: callee.library.Result()}
	}
	return meaning{}
}

func isArgument(e *ir.Call, pos ir.Pos) bool {
	return slices.ContainsFunc(e.Args, func(arg ir.Arg) bool {
		_, isCall := arg.Value.(*ir.Call)
		return !isCall && arg.Value.Range().Start <= pos.Start && pos.End <= arg.Value.Range().End
	})
}

// lookUp notes that a member of an object or a module is found by a name.
func (w *walker) lookUp(of, key ir.Node) {
	switch text, constant := key.(*ir.Str); {
	case constant:
		w.in.mention(w.member(meaning{}, text.Text.Value).own)
	case w.isModule(of):
		w.in.mention(&w.index.anyGlobal)
	default:
		w.in.mention(&w.index.anyMethod)
	}
}

// mayHoldCode reports whether an expression is a module of the tree or the receiver of a method, as against most data.
func (w *walker) mayHoldCode(node ir.Node) bool {
	_, isReceiver := node.(*ir.This)
	return isReceiver || w.isModule(node)
}

func (w *walker) isModule(node ir.Node) bool {
	name, isName := node.(*ir.Name)
	if !isName {
		return false
	}
	own := w.variable(name).own
	return own != nil && slices.Contains(own.mentions, w.index.name("default"))
}

func (w *walker) pointOf(e *ir.Call, callee meaning) Point {
	point := Point{Pos: e.Pos, callee: callee.own}
	if name := callee.library; name != nil && name.Row().IsSensitive() {
		point.Kind, point.Name = Site, name.Text
		return point
	}
	switch fn := e.Fn.(type) {
	case *ir.Attr:
		if name := callee.library; name == nil || name.Instance || !name.Imported && name.Row() == nil {
			point.isMethod, point.Name = callee.own != nil, fn.Name
		}
	case *ir.Name:
		point.IsBare = len(e.Args) == 0
		if v := w.variable(fn); v.isOpen || v.isFree && callee.library.Row() == nil || v.meaning == (meaning{}) && !v.isFree || v.library != nil && v.library.Instance {
			point.Kind = Computed
		}
	case *ir.Func:
	case *ir.Index:
		if point.Kind = Computed; w.unit.KeysAreAttributes {
			w.lookUp(fn.X, fn.Key)
		}
	default:
		point.Kind = Computed
	}
	return point
}

// decorated returns the function inside some decorators, which has been indexed, or nil.
func (w *walker) decorated(node ir.Node) *symbol {
	switch e := node.(type) {
	case *ir.Call:
		return w.seen[e].own
	case *ir.Func:
		return w.function(e)
	}
	return nil
}

func (w *walker) function(code *ir.Func) *symbol {
	f := w.index.byCode[code]
	if f == nil {
		f = &Function{Code: code, Unit: w.unit, Parent: w.in}
		w.index.byCode[code], w.index.Functions = f, append(w.index.Functions, f)
		w.waiting = append(w.waiting, closure{f, w.frame})
	}
	return &f.symbol
}

// class returns a symbol for what using the class runs: its constructor, the
// members that a language calls by itself, and any that a library's base may call.
func (w *walker) class(e *ir.Class) *symbol {
	class, extendsLibrary := &symbol{}, false
	for _, node := range e.Bases {
		base := w.expr(node)
		if base.own != nil {
			class.mention(base.own)
		}
		extendsLibrary = extendsLibrary || base.library != nil && base.library.Imported
	}
	for _, keyword := range e.Keywords {
		w.value(keyword.Value)
	}
	w.inFrame(e.Slots, func() {
		if e.Self != nil {
			w.bind(e.Self, meaning{own: class})
		}
		for i := range e.Members {
			member := &e.Members[i]
			w.value(member.Key)
			w.annotation(member.Type)
			m := w.expr(member.Value)
			if member.Local != nil {
				w.bind(member.Local, m)
			}
			if w.define(member.Name, m); m.own == nil {
				w.use(member.Pos, m)
				continue
			}
			if w.index.anyMethod.mention(m.own); extendsLibrary || w.unit.IsImplicit(member.Name) {
				class.mention(m.own)
			}
		}
	})
	return class
}
