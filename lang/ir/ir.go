// Package ir is the small tree language into which every front end
// lowers its source, and the only code that the interpreter sees.
//
// Nodes are immutable once built. Whatever does not change which values flow
// where is dropped: await, casts, parentheses, comments and type declarations.
package ir

import (
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Language is the name that a front end gives itself, and by which the tables know it.
type Language string

func (l Language) String() string { return string(l) }

// Pos is the bytes [Start, End) of the module's file.
type Pos struct{ Start, End int32 }

// Range returns the position, so that a node is a Node by embedding it.
func (p Pos) Range() Pos { return p }

// A Node is an expression or a statement. An expression may stand as a statement.
type Node interface{ Range() Pos }

// A Module is one lowered file. Its top-level names are globals, not slots.
type Module struct {
	File     *model.File
	Language Language
	// Body has what JavaScript hoists (functions, then exports, then imports) first.
	Body []Node
	// Gaps are the syntax errors and the limits that were met.
	Gaps []model.Gap
	// Nodes is the size of its syntax tree, which the memory of its analysis goes by.
	Nodes int
}

// A Func is a function, method or lambda. As an expression it makes a closure.
type Func struct {
	Pos
	// Name is its own, or that of the variable or key that it initialises.
	Name    string
	NamePos Pos
	// Doc is a Python docstring as written, with its indentation.
	Doc *Str
	// Arrow functions take "this" and "super" from where they were made.
	// Python functions have no "this": a method's receiver is its first parameter.
	Arrow     bool
	Generator bool
	// Lower builds the code. It is called at most once, on first use, because
	// most functions of a large program are never entered.
	Lower func() *Code

	once sync.Once
	code *Code
}

// Code returns the function's parameters and body. It is safe for concurrent use.
func (f *Func) Code() *Code {
	f.once.Do(func() { f.code = f.Lower() })
	return f.code
}

// Code is the lowered inside of a Func. Every call makes one frame of Slots
// variables, even of none. Defaults and types are resolved in that frame.
type Code struct {
	Params []Param
	// Returns is the declared type of the result, or nil.
	Returns Node
	// Arguments is JavaScript's "arguments" where the body uses it, and Self
	// the name by which a function expression calls itself. Both may be nil.
	Arguments, Self *Name
	Slots           int
	// Body has hoisted functions first. A lambda's is one Return.
	Body []Node
}

// ParamKind says which arguments a parameter takes.
type ParamKind uint8

// The kinds of Param.
const (
	Positional  ParamKind = iota // by position or, in Python, by keyword
	KeywordOnly                  // after * in Python
	RestList                     // *args and ...rest
	RestDict                     // **kwargs
)

// A Param is one parameter.
type Param struct {
	Pos
	Kind ParamKind
	// Name is "" where Target is a pattern.
	Name    string
	Target  Node
	Default Node
	// Type is a Python annotation as an expression; a quoted dotted name is
	// unquoted. Of TypeScript types only a plain or dotted name is kept, taken
	// out of Promise<…> and out of a union with null or undefined.
	Type Node
}

// A Class makes a class. Python decorators and Python's and JavaScript's
// declarations are an Assign around it.
type Class struct {
	Pos
	Name    string
	NamePos Pos
	Doc     *Str
	Bases   []Node
	// Partial marks one that adds its members to the module's class of this name, if there is one.
	Partial bool
	// Keywords are Python's class arguments, such as total=False.
	Keywords []Arg
	// The members are evaluated in order, in one frame of Slots variables.
	// Self, if set, is bound to the class there, and "this" is the class.
	Slots   int
	Self    *Name
	Members []Member
}

// MemberKind says where a member of a class lives.
type MemberKind uint8

// The kinds of Member.
const (
	// Shared is a JavaScript method, or any name that a Python class body binds.
	Shared MemberKind = iota
	// Static is a JavaScript static field or method.
	Static
	// Instance is a JavaScript field. Its Value is evaluated for each new
	// object, in the class's frame, with "this" the object.
	Instance
	// Getter is a JavaScript get accessor. A setter is a method whose name starts with SetterPrefix.
	Getter
	// Statement is any other code in the body, with Value a statement.
	Statement
)

// A Member is one entry of a class body. A JavaScript constructor is the
// Shared member "constructor"; TypeScript's parameter properties are
// assignments in its body.
type Member struct {
	Pos
	Kind MemberKind
	Name string
	// Key is set instead of Name for a computed key.
	Key Node
	// Value is nil for a Python name that has only a Type.
	Value Node
	Type  Node
	// Local, if set, is the variable by which later Python members see this one.
	// The bodies of methods do not see it.
	Local *Name
}

// SetterPrefix goes before the name of the member that holds a setter.
const SetterPrefix = "set "
