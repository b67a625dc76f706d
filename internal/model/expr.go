package model

import "strings"

// An Expr is the structure of a piece of code, alike for every language and
// whatever its layout. Exprs are shared, and Values can lead back to where they
// start, so use Walk to go through one. All methods accept a nil receiver.
type Expr struct {
	Op Op
	// Name is described with each Op. It is never the name of a variable or of
	// one of the program's own functions.
	Name string
	// Label is the author's name for a variable or a function. It serves to
	// quote one and to tell two apart, and what it says proves nothing.
	Label    string
	Operands []*Expr
	// Values are what a variable is assigned, or what a function or a call of
	// one of the program's own returns.
	Values []*Expr
}

// Op is the kind of an Expr.
type Op uint8

// The kinds of Expr.
const (
	OpOther      Op = iota // a list, an object, a template or a statement, made of its Operands
	OpNull                 // None, null or undefined
	OpBool                 // Name is "true" or "false"
	OpNumber               // Name is spelled as in JSON
	OpString               // Name is its text, or the pattern of a regular expression
	OpVariable             // one Expr for all its uses; Operands are the statements that put something into it
	OpBuiltin              // Name is one that the program does not define: "__file__", "PermissionError"
	OpField                // Name is a member or constant key of Operands[0], and AnyKey for a computed one
	OpEntry                // Name is a keyword argument, or a key of an object, and Operands[0] its value
	OpCall                 // Name is as in Call, and "" for the program's own; Operands are the receiver or callee, and the arguments
	OpFunction             // Operands are its last statements
	OpNot                  // also stands around the positive form of "!=" and "not in"
	OpAnd                  // of two Operands
	OpOr                   // of two Operands; also "??"
	OpEqual                // of two Operands
	OpLess                 // Operands[0] is below Operands[1], or at most that; ">" is turned round
	OpIn                   // Operands[0] is in Operands[1]
	OpTypeTest             // "typeof" or "instanceof"
	OpArithmetic           // Name is "-" for a difference, and "" for the rest
	OpReturn               // of its Operand, if it has one
	OpThrow                // of its Operand, if it has one
	OpBreak                // leaves a loop
)

// AnyKey is the name of a field whose key is computed, and of the items that a loop takes.
const AnyKey = "[]"

// Is reports whether the expression exists and is of the kind.
func (e *Expr) Is(op Op) bool { return e != nil && e.Op == op }

// Method returns the last segment of a call's resolved name, and "" for anything else.
func (e *Expr) Method() string {
	if !e.Is(OpCall) {
		return ""
	}
	return LastSegment(e.Name)
}

// LastSegment returns the function or method that a resolved name ends in.
func LastSegment(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// Value looks through the variables and the program's own calls that can have only one value.
func (e *Expr) Value() *Expr {
	const longestChain = 16
	for range longestChain {
		if e == nil || e.Op == OpFunction || len(e.Values) != 1 || e.Name != "" {
			break
		}
		e = e.Values[0]
	}
	return e
}

// Walk visits an expression, its operands and its values, the nearest first and
// each once. It goes below those for which visit returns true.
func (e *Expr) Walk(visit func(*Expr) (descend bool)) {
	// Through variables and calls, one expression can lead to most of a program.
	const most = 300
	if e == nil {
		return
	}
	queue, seen := []*Expr{e}, map[*Expr]bool{e: true}
	for i := 0; i < len(queue); i++ { //nolint:intrange // the queue grows meanwhile
		if !visit(queue[i]) {
			continue
		}
		for _, parts := range [...][]*Expr{queue[i].Operands, queue[i].Values} {
			for _, part := range parts[:min(len(parts), most-len(queue))] {
				if !seen[part] {
					queue, seen[part] = append(queue, part), true
				}
			}
		}
	}
}

// Has reports whether Walk comes upon an expression that matches.
func (e *Expr) Has(match func(*Expr) bool) (found bool) {
	e.Walk(func(part *Expr) bool {
		found = found || match(part)
		return !found
	})
	return found
}

// A Use is what the code does with a value, through the variables that it is
// put in. The zero value says that it may be used in any way.
type Use struct {
	// Dropped is true where nothing reads it.
	Dropped bool
	// Operations name the fields that are taken from it or from its parts, and
	// the library functions that get it, by their last segment. The first is the nearest.
	Operations []string
	// Tests are the comparisons and the logical operations that it, or a part of it, enters.
	Tests []*Expr
}

// A Credential is a secret that is written out in a source file.
type Credential struct {
	Text Text
	// What is "private key", "password", an issuer's kind of token, or
	// "credential" where only its Label shows it to be one.
	What string
	// Label is what stands before it on its line, and Host what follows a password in a URL.
	Label, Host string
}
