package eval

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A Language is all that the evaluator needs to know of one. A method that
// returns a value returns nil to leave the matter to the evaluator.
type Language interface {
	Traits() *Traits
	Modules
	Objects
}

// Modules says how a language's files see each other.
type Modules interface {
	// Exports returns what importing a module gives.
	Exports(module *Module) *Value
	// Imported returns one name of what was imported.
	Imported(m *Machine, module *Value, name string, span model.Span) *Value
	// Builtin returns a name that no module defines and that is no library's.
	Builtin(m *Machine, name string, span model.Span) *Value
}

// Objects says what a language does with its values.
type Objects interface {
	// Attribute returns what the language itself gives a value that has no such field.
	Attribute(m *Machine, v *Value, name string, span model.Span) *Value
	// Store runs what storing an attribute of one of the program's objects calls.
	Store(m *Machine, target *Value, name string, v *Value, span model.Span)
	// Method runs a built-in method. The receiver may be a union, which is otherwise taken choice by choice.
	Method(m *Machine, call *Method) *Value
	// HasMethod reports whether strings or collections have a method of this name.
	HasMethod(name string) bool
	// Operator applies an operator to values that are not both numbers. Y is nil for a unary one.
	Operator(m *Machine, op ir.Op, x, y *Value, span model.Span) *Value
	// Construct initialises a new instance of a class.
	Construct(m *Machine, class, instance *Value, args value.Args, span model.Span)
	// Member returns what a class keeps for a member that is given the value.
	Member(name string, v *Value, span model.Span) *Value
	// Enum returns the members of a class that is an enumeration.
	Enum(class *Value) []*Value
	// Declared takes a type out of its wrappers, and reports whether one of them admits no value.
	Declared(written *Value) (inner *Value, optional bool)
	// Swallows reports whether a statement goes on after a failure in it, with no try around it.
	Swallows(m *Machine, statement ir.Node) bool
}

// Traits are the points on which languages differ only by a switch or a name.
type Traits struct {
	// HasUndefined is true where reading what is absent gives a value. Where it
	// raises instead, evaluation has likelier misjudged something, and the result is unknown.
	HasUndefined bool
	// EmptyIsFalse is true where an empty collection fails a test.
	EmptyIsFalse bool
	// KeysAreAttributes is true where x["a"] is x.a, and so braces make a record.
	KeysAreAttributes bool
	// IteratesKeys is true where a loop over a dict gets its keys, and not its pairs.
	IteratesKeys bool
	// ExplicitReceiver is true where a method takes its receiver as its first parameter.
	ExplicitReceiver bool
	// ExtendsInPlace is true where "list += more" changes the list.
	ExtendsInPlace bool
	// ImportsPaths is true where a module may be named by its path.
	ImportsPaths bool
	// ForwardsArguments is true where libraries call a function with the arguments
	// that follow it. Elsewhere they pass their own, and hand back what it returns.
	ForwardsArguments bool
	// PrefersText is true where a method that strings and collections share is, on an unknown value, a string's.
	PrefersText bool
	// ReplacesAll is true where a string's replace does not stop at the first match.
	ReplacesAll bool
	// MatchIsList is true where a regular expression's match is the list of its groups.
	MatchIsList bool
	// FormatReadsAttributes is true where the template of a string's format can reach into its values.
	FormatReadsAttributes bool
	// TypesConvert is true where a call of a type converts its argument, and only a New call makes an instance.
	TypesConvert bool
	// CapitalsExport is true where a capital letter makes a name public, and is no sign of a class.
	CapitalsExport bool

	// TypeModule is the library whose names are only types, and URLType the name of a parsed URL in a request.
	TypeModule, URLType string
	// BaseException is the end of the name of a class that catches everything.
	BaseException string
	// ExportMark is a field that marks a module's exports and is not one of them.
	ExportMark string
	Special
}

// Special holds the names of the members that a language gives a meaning. Each may be empty.
type Special struct {
	Constructor, Subclassed, Prototype string
	Name, Doc, Signature               string
	Call, MissingAttribute             string
	Index, SetIndex                    string
	// Text are the methods that turn an object into a string, the preferred one first.
	Text []string
	// Contexts pairs each method that begins a "with" block with the one that ends it.
	Contexts [][2]string
	// Operators are the methods that an operator may call on either operand.
	Operators map[ir.Op][]string
	// Implicit are the methods that anything may call, with no argument of interest. So is any that starts with ImplicitPrefix.
	Implicit       []string
	ImplicitPrefix string
	// SpecialPrefix starts the name of every special member.
	SpecialPrefix string
	// Own are the attributes that a class never takes from a library's base.
	Own []string
}

// A Library says what code outside the audited tree does. A method that
// returns a value returns nil to leave the matter to the evaluator.
type Library interface {
	// Call never returns nil.
	Call(m *Machine, site *value.Site) *Value
	// Attribute and Index read a part of a library's value.
	Attribute(m *Machine, of *Value, name string, span model.Span) *Value
	Index(m *Machine, of, key *Value, span model.Span) *Value
	// Read returns an attribute whose row says what it holds. It never returns nil.
	Read(m *Machine, name *calls.Name, of *Value, span model.Span) *Value
	// Changed returns what a value that is kept as text becomes when an attribute is stored in it.
	Changed(m *Machine, of *Value, name string, v *Value, span model.Span) *Value
}

// names holds the sections of the table of names that the engine treats in a way of their own.
var engineNames = sync.OnceValue(func() map[string]table.Set { return table.Sets("engine/names.txt") })

// IsListed reports whether a name is in a section of rules/tables/engine/names.txt.
func IsListed(section, name string) bool { return engineNames()[section][name] }

// Language returns that of the code being run.
func (m *Machine) Language() Language { return m.frame.module.Language }

// Traits returns those of the code being run.
func (m *Machine) Traits() *Traits { return m.frame.module.traits }

// traitsOf returns the traits of the language in which a function or class was written.
func (m *Machine) traitsOf(v *Value) *Traits {
	if module := ModuleOf(v); module != nil {
		return module.traits
	}
	if m.frame != nil {
		return m.Traits()
	}
	return &Traits{}
}

// isImplicit reports whether the language calls a member of this name where no call of it is written.
func (t *Traits) isImplicit(member string) bool {
	return member == t.Constructor || strings.HasPrefix(member, ir.SetterPrefix) || slices.Contains(t.Implicit, member) ||
		t.SpecialPrefix != "" && strings.HasPrefix(member, t.SpecialPrefix) || member == ""
}
