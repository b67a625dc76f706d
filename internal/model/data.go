package model

import "slices"

// Data is what is known about a run-time value at one point in the code.
type Data struct {
	// Text is the value as a string, with holes. Numbers and booleans are
	// spelled as in JSON; a list or an object has no text.
	Text Text
	// Choices are the constants that it may be, where there are several.
	Choices []Text
	// Optional marks a field that is set on some paths only.
	Optional bool
	// Name is the resolved name of a library value: "jose.createRemoteJWKSet()".
	// The arguments that made it are in Items and Fields.
	Name   string
	Items  []Data
	Fields []Field
	// Flows are the outside values in it, those of its items and fields included.
	Flows []Flow
}

// A Field is a key of an object, or a keyword argument.
type Field struct {
	Name string
	Data Data
}

// Field returns the named field, and whether there is one.
func (d Data) Field(name string) (Data, bool) {
	for _, field := range d.Fields {
		if field.Name == name {
			return field.Data, true
		}
	}
	return Data{}, false
}

// Constant returns the value's text, and whether source determines all of it.
func (d Data) Constant() (string, bool) {
	return d.Text.Value, d.Text.Value != "" && !d.Text.HasHoles()
}

// Walk visits a value and its parts, each with the name of the nearest field
// that holds it. It goes below those for which visit returns true.
func (d Data) Walk(name string, visit func(name string, part Data) (descend bool)) {
	if !visit(name, d) {
		return
	}
	for _, item := range d.Items {
		item.Walk(name, visit)
	}
	for _, field := range d.Fields {
		field.Data.Walk(field.Name, visit)
	}
}

// OriginKind says where an outside value comes from.
type OriginKind uint8

// The kinds of Origin. Stored fingerprints hash their numbers, so add only at the end.
const (
	FromArgument    OriginKind = iota // a tool's or prompt's argument, or a resource URI
	FromEnvironment                   // a variable or the command line; all variables where Name is ""
	FromFile                          // a file's content; Name is its path, with holes
	FromResponse                      // a network reply; Name is the host
	FromDatabase                      // rows; Name is the query, with holes
	FromProcess                       // a program's output; Name is the program
	FromHost                          // facts about the machine or its user
	FromSecretStore                   // a keychain or the clipboard
	FromClock                         // the date or time
	FromState                         // a counter or flag that handlers change
	FromRequest                       // the caller's headers, token or identity; Name is the path of fields read
	FromError                         // a caught exception; Name is "stack" for its trace
	FromLiteral                       // encoded text in the source, once it is decoded
)

// An Origin is one outside value.
type Origin struct {
	Kind OriginKind
	// Name is, for an argument, its top-level name.
	Name string
	Span Span
	// Owner is the tool, prompt or resource that took the argument. It differs
	// from the one being run where the value was kept in the server's state.
	Owner string
	// Numeric marks an argument declared as a number.
	Numeric bool
	// Expr is the code that brings it in, and Use what becomes of that. They are
	// known for the clock, a stack trace, and an environment or a reply that has no Name.
	Expr *Expr
	Use  Use
	// Under holds the tests that Expr stands under, within its function.
	Under []*Expr
	// Calls are the calls that it enters there, as receiver or argument. They are known for the environment.
	Calls []*Expr
}

// A Flow is the way of one Origin into a value.
type Flow struct {
	Origin *Origin
	// Field is the innermost field of an argument that it is taken from, or "".
	Field string
	// Before and After are the text around it in a string, with HoleMark for
	// what is computed. Both are empty where it is the whole value.
	Before, After string
	// Indirect marks a value that only depends on the origin, such as its
	// length or the reply to a call that took it. It cannot be injected through.
	Indirect bool
	// Uncertain marks a value that went through a function with no table row.
	Uncertain bool
	// Partial marks a value that holds only a cut of the origin, such as its start.
	Partial bool
	// Encoded and Decoded mark base64, hex, compression or a cipher on the way.
	Encoded, Decoded bool
	// Confined marks a path that is Safe because a test found it inside a folder.
	Confined bool
	// Safe holds the classes for which a type, a conversion or a check on the
	// path is sufficient.
	Safe Class
	// Guards are the checks that were seen and fall short, or may be left off.
	Guards []Guard
	// Steps lead from the origin to the value.
	Steps []Step
}

// IsArgument reports whether the value holds an argument itself.
func (f Flow) IsArgument() bool { return f.Origin.Kind == FromArgument && !f.Indirect }

// DependsOn reports whether some flow has an origin of one of the kinds.
func DependsOn(flows []Flow, kinds ...OriginKind) bool {
	return slices.ContainsFunc(flows, func(flow Flow) bool { return slices.Contains(kinds, flow.Origin.Kind) })
}

// Holds is like DependsOn, for a value that contains the origin itself.
func Holds(flows []Flow, kinds ...OriginKind) bool {
	return slices.ContainsFunc(flows, func(flow Flow) bool { return !flow.Indirect && slices.Contains(kinds, flow.Origin.Kind) })
}

// A Step is one place on a trace.
type Step struct {
	Span    Span
	Message string
}

// Class is a set of the ways in which an unchecked argument does harm.
type Class uint16

// The classes of Sink.
const (
	ClassShell Class = 1 << iota
	ClassArgv
	ClassPath
	ClassURL
	ClassSQL
	ClassCode
	ClassTemplate
	ClassDeserialize
	ClassArchive
	ClassModule   // the name of a module to load
	ClassFilter   // an LDAP, XPath or similar filter
	ClassSize     // a count or size to allocate or fetch
	ClassEntities // XML whose external entities are resolved
	ClassPattern  // a regular expression
	ClassOperator // a value in the filter of a document store, where an object is an operator

	AllClasses = ClassOperator<<1 - 1
)

// A Guard is a check that was seen on the way and is not the whole answer.
type Guard struct {
	Classes  Class
	Weakness Weakness
	Span     Span
}

// Weakness says how a Guard falls short.
type Weakness uint8

// The weaknesses of a Guard. Stored fingerprints hash their numbers, so add only at the end.
const (
	// OptionalRoot is sound confinement to a root that the operator may leave
	// out. The flow is Safe; every other weakness leaves it unsafe.
	OptionalRoot       Weakness = iota
	PrefixOnly                  // a prefix test with no separator
	NotCanonical                // the path is tested before ".." is resolved
	ExtensionOnly               // only the file's extension is tested
	DotsOnly                    // ".." is refused, but an absolute path is not
	DotsResolved                // ".." is looked for once resolving has removed it
	Denylist                    // some characters or words are refused or removed
	PartialEscape               // the escaping leaves other special characters
	QuotedTwice                 // the value brings its own quotation marks, and stands inside others
	LoosePattern                // the pattern is unanchored or admits special characters
	PartOnly                    // only a part of the value is tested
	HostText                    // the host is tested as text, without resolving it
	SchemeOnly                  // only the URL's scheme is tested
	RedirectsUnchecked          // the address is tested, but redirects are followed
	OffByDefault                // the check runs only once a switch is set
	Bypassed                    // some path goes on without the check, or after it fails
)
