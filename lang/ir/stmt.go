package ir

// The statements.
type (
	// Block runs Body, in a new frame where Slots is above zero. A JavaScript
	// block needs one only if a closure made in a loop may capture its
	// variables; others can keep theirs in the function's frame.
	Block struct {
		Pos
		Slots int
		Body  []Node
	}
	// If also stands for elif, for Python's match (tests of Equal joined by
	// Or; an Unknown test for a structural pattern), and for assert.
	If struct {
		Pos
		Test       Node
		Then, Else []Node
	}
	// Switch is JavaScript's switch, with fall-through.
	Switch struct {
		Pos
		Subject Node
		Cases   []Case
	}
	// While is any loop with a test. A for loop's initialiser stands before
	// it. Test is nil for "for (;;)".
	While struct {
		Pos
		Test       Node
		Body, Post []Node
		// Else is Python's, which runs unless the loop ended by break.
		Else []Node
		// BodyFirst marks do…while.
		BodyFirst bool
	}
	// ForEach assigns each item of X, or with Keys each key, to Target. Where
	// Slots is above zero, Target and Body are in a new frame for each item.
	ForEach struct {
		Pos
		Target, X  Node
		Keys       bool
		Slots      int
		Body, Else []Node
	}
	// Try is try with its handlers.
	Try struct {
		Pos
		Body, Else, Finally []Node
		Catches             []Catch
	}
	// Return leaves the function. X may be nil.
	Return struct {
		Pos
		X Node
	}
	// Throw is throw and raise. X is nil for a bare raise.
	Throw struct {
		Pos
		X Node
	}
	// Break leaves the nearest loop or switch, or the Labeled with this label.
	Break struct {
		Pos
		Label string
	}
	// Continue starts the next round of the nearest loop; a label is dropped.
	Continue struct{ Pos }
	// Labeled is a JavaScript statement with a label.
	Labeled struct {
		Pos
		Label string
		Body  []Node
	}

	// Import loads a module and binds names from it. Module is as written:
	// "./a.js", "a.b", or "..a" for a relative Python import. Python's
	// "import a.b" is two Imports: of "a.b" with no names, and of "a" bound
	// whole. TypeScript's "import type" is dropped.
	Import struct {
		Pos
		Module string
		Names  []Binding
		// Star is Python's "from m import *".
		Star bool
	}
	// Export makes the global Local visible as Name, as a live binding.
	// "export default expr" assigns the global "default" and exports that.
	// With From, Local is a name of that module; "" is the module itself, and
	// where Name is "" too it is "export * from". "export = x" assigns module.exports.
	Export struct {
		Pos
		Name, Local, From string
	}
)

// A Case is one arm of a Switch. Test is nil for the default.
type Case struct {
	Pos
	Test Node
	Body []Node
}

// A Catch is one handler of a Try. Type and Target may be nil.
type Catch struct {
	Pos
	Type, Target Node
	Body         []Node
}

// A Binding is one imported name. Name is "" for the module itself.
type Binding struct {
	Name  string
	Local *Name
}
