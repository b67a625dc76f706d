package ir

import "github.com/mcpaudit/mcpaudit/internal/model"

// The expressions. A field of type Node is nil only where its comment says so.
type (
	// None is None, null, undefined or void; Undefined marks the last two.
	None struct {
		Pos
		Undefined bool
	}
	// Bool is true or false.
	Bool struct {
		Pos
		Value bool
	}
	// Number is any numeric literal.
	Number struct {
		Pos
		Value float64
	}
	// Str is a string or bytes literal, decoded, with CRLF as LF.
	Str struct {
		Pos
		Text model.Text
	}
	// Regex is a JavaScript regular expression literal.
	Regex struct {
		Pos
		Pattern, Flags string
	}
	// Template joins its parts as text: an f-string, a template string, or
	// adjacent literals.
	Template struct {
		Pos
		Parts []Node
	}

	// Name is a variable: slot Slot of the frame Depth frames out, or a global
	// of the module where Slot is Global. Scope.Resolve makes it.
	Name struct {
		Pos
		Name        string
		Depth, Slot int32
	}
	// This is JavaScript's "this".
	This struct{ Pos }
	// Super is JavaScript's "super" and Python's "super(…)".
	Super struct{ Pos }

	// Attr is X.Name, X?.Name and X.#Name.
	Attr struct {
		Pos
		X    Node
		Name string
	}
	// Index is X[Key]. Python's X[a, b] has a List for its Key.
	Index struct {
		Pos
		X, Key Node
	}
	// Slice is Python's X[Low:High:Step]. The three may be nil.
	Slice struct {
		Pos
		X, Low, High, Step Node
	}

	// Call is a call or a "new". A tagged template is a Call with Tagged set,
	// whose first argument is the List of its literal parts. A Python
	// decorator is a Call with Decorator set, on the function or class.
	Call struct {
		Pos
		Fn                     Node
		Args                   []Arg
		New, Tagged, Decorator bool
	}
	// Load is the module that Specifier names: import("x"). A require("x")
	// stays a Call, since the name may be rebound. import.meta is the global
	// Name "import.meta".
	Load struct {
		Pos
		Specifier Node
	}

	// List is a list, tuple, set or array. Items may be Spreads. As a target
	// of an assignment it destructures, and an item may be nil (skipped),
	// a Spread (the rest) or a Default.
	List struct {
		Pos
		Items []Node
	}
	// Dict is a Python dict or a JavaScript object; a TypeScript enum or
	// namespace is one too. As a target it destructures: each Value is then a
	// target or a Default, and an entry without a Key takes the rest.
	Dict struct {
		Pos
		Entries []Entry
	}
	// Spread is *X or ...X in a List.
	Spread struct {
		Pos
		X Node
	}
	// Default is a Target inside a pattern, with the Value it takes if undefined.
	Default struct {
		Pos
		Target, Value Node
	}
	// Collect is a comprehension. Body runs in a new frame of Slots variables,
	// and each Yield in it adds an item, or for Pairs a List of key and value.
	Collect struct {
		Pos
		Pairs bool
		Slots int
		Body  []Node
	}

	// Unary applies Not, Negate, ToNumber, TypeOf or Other.
	Unary struct {
		Pos
		Op Op
		X  Node
	}
	// Binary applies any other Op. "a != b", "a not in b" and "a is not b" are
	// Not around the positive test, and "a < b < c" is an And.
	Binary struct {
		Pos
		Op   Op
		X, Y Node
	}
	// Cond is a conditional expression.
	Cond struct {
		Pos
		Test, Then, Else Node
	}
	// Assign stores Value in Target and is that value. Target is a Name, Attr,
	// Index, List or Dict. Declarations, "x += y" and "x++" are Assigns too;
	// "let x" assigns undefined, and "var x" assigns nothing.
	Assign struct {
		Pos
		Target, Value Node
		// Type is the declared type, as in Param, or nil.
		Type Node
		// Update marks "x op= y", whose Value is the Binary "x op y".
		Update bool
	}
	// Seq evaluates its items in order and is the last.
	Seq struct {
		Pos
		Items []Node
	}
	// Enter is what "with X as …" binds.
	Enter struct {
		Pos
		X Node
	}
	// Yield hands X (which may be nil), or with Each all its items, to the
	// nearest Collect or generator.
	Yield struct {
		Pos
		X    Node
		Each bool
	}
	// Primitive is an operation that only its own language has. Its Operands
	// are evaluated in order, and Meaning, an eval.Primitive, gives its value.
	// As a declared type it has none, and is applied to the value that has the type.
	Primitive struct {
		Pos
		Name     string
		Operands []Node
		// Passes marks one whose value is its first operand, as far as names can tell.
		Passes  bool
		Meaning any
	}
	// Unknown is syntax with no meaning here, such as JSX, "del" or an error
	// node. Its Parts are evaluated, and its value depends on them.
	Unknown struct {
		Pos
		Parts []Node
	}
)

// An Arg is one argument of a call.
type Arg struct {
	// Name is a Python keyword, or "".
	Name    string
	NamePos Pos
	Value   Node
	// Spread is *x or ...x; SpreadDict is **x.
	Spread, SpreadDict bool
}

// An Entry is one entry of a Dict.
type Entry struct {
	// Key is a Str for a plain key, and nil for a spread.
	Key   Node
	Value Node
	// Getter marks a JavaScript get accessor, whose Value is its Func.
	Getter bool
}

// Op is an operator.
type Op uint8

// The operators.
const (
	Other Op = iota // arithmetic that has no other name here
	Not
	Negate
	ToNumber // unary +
	TypeOf
	Add
	Subtract
	Multiply
	Divide // also pathlib's join
	Modulo // also Python's string formatting
	Power
	BitOr // also Python's union of types and of dicts
	Equal // ==, === and "is"
	Less
	LessEqual
	Greater
	GreaterEqual
	In
	InstanceOf
	And
	Or
	Coalesce // ??
)
