// Package index lists the places in a package's source where something
// sensitive can happen, whether or not anything is seen to reach them.
//
// It evaluates nothing. Names are resolved through the imports, and the call
// graph goes by names, so both err towards too much.
package index

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Kind says why a point is in the index.
type Kind uint8

// The kinds of Point.
const (
	// Harmless is a call that can lead to none of the others.
	Harmless Kind = iota
	// Site is a call that matches a sensitive row, such a function as a value, or a computed import.
	Site
	// Candidate is a method of an unresolved receiver, whose name ends a sensitive row of a library in use.
	Candidate
	// Computed is a call of a value that names do not resolve, and that only evaluation can tell from a site.
	Computed
	// Caller is a call of the program's own code from which a site or a candidate can be reached.
	Caller
)

// A Point is a call, or a mention of a sensitive function.
type Point struct {
	ir.Pos
	Kind Kind
	// Name is that of the library's function or of the method, or "".
	Name string

	// IsBare marks a call with no receiver and no argument. Whatever it leads to can be judged where that stands.
	IsBare bool

	isMethod bool
	callee   *symbol
}

// A Function is a function, or one statement at the top of a module.
type Function struct {
	// Code is nil where Statement is set.
	Code      *ir.Func
	Statement ir.Node
	Unit      *Unit
	// Parent is nil for a statement.
	Parent *Function
	// Points leaves out those of the functions inside.
	Points []Point

	symbol
}

// Span places a point of the function.
func (f *Function) Span(pos ir.Pos) model.Span {
	return model.Span{File: f.Unit.Code.File, Start: int(pos.Start), End: int(pos.End)}
}

// Reaches reports whether a site or a candidate can be reached from the function.
func (f *Function) Reaches() bool { return f.reaches }

// IsReferenced reports whether anything can call it: code that runs names it, or hands it on.
func (f *Function) IsReferenced() bool { return f.referenced }

// A Unit is a module, with what is needed to resolve its names.
type Unit struct {
	Code *ir.Module
	// Root is the empty name of its language.
	Root *calls.Name
	// IsOwn reports whether a specifier names a module of the tree.
	IsOwn func(specifier string) bool
	// IsBuiltinMethod reports whether strings or collections have a method of this name.
	IsBuiltinMethod func(name string) bool
	// IsImplicit reports whether the language calls a member of this name where no call of it is written.
	IsImplicit func(name string) bool

	// KeysAreAttributes is true where x["a"] is x.a.
	KeysAreAttributes bool

	globals map[string]*variable
}

// UsesGlobal reports whether the module reads a name that it does not define.
func (u *Unit) UsesGlobal(name string) bool { return u.globals[name] != nil && u.globals[name].isFree }

// An Index is that of one package.
type Index struct {
	// Functions has each after the one that it stands in.
	Functions []*Function

	byCode map[*ir.Func]*Function
	// names has a symbol for each attribute and each export.
	names map[string]*symbol
	// anyMethod and anyGlobal stand for a computed name: each mentions all that it may pick.
	anyMethod, anyGlobal symbol
}

// New indexes some modules.
func New(units []*Unit) *Index {
	x := &Index{byCode: map[*ir.Func]*Function{}, names: map[string]*symbol{}}
	for _, unit := range units {
		w := walker{index: x, unit: unit}
		w.module()
	}
	x.link()
	return x
}

// Of returns a function's entry, or nil where its module is not in the index.
func (x *Index) Of(code *ir.Func) *Function { return x.byCode[code] }

// IsNamed reports whether any code reads an attribute of this name.
func (x *Index) IsNamed(attribute string) bool {
	s := x.names[attribute]
	return s != nil && s.isRead
}

func (x *Index) name(text string) *symbol {
	s := x.names[text]
	if s == nil {
		s = &symbol{}
		x.names[text] = s
	}
	return s
}
