package model

import (
	"iter"
	"slices"
	"strings"
)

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

// Walk visits an expression, its operands and its values, the nearest first and each once.
// It goes below those for which visit returns true, but not into what is put into a variable.
func (e *Expr) Walk(visit func(*Expr) (descend bool)) { e.walk(true, visit) }

func (e *Expr) walk(withValues bool, visit func(*Expr) bool) {
	// Through variables and calls, one expression can lead to most of a program.
	const most = 300
	if e == nil {
		return
	}
	queue, seen := []*Expr{e}, map[*Expr]bool{e: true}
	add := func(parts []*Expr) {
		for _, part := range parts[:min(len(parts), most-len(queue))] {
			if !seen[part] {
				queue, seen[part] = append(queue, part), true
			}
		}
	}
	for i := 0; i < len(queue); i++ { //nolint:intrange // the queue grows meanwhile
		next := queue[i]
		if !visit(next) {
			continue
		}
		if next.Op != OpVariable {
			add(next.Operands)
		}
		if withValues {
			add(next.Values)
		}
	}
}

// Has reports whether Walk comes upon an expression that matches.
func (e *Expr) Has(match func(*Expr) bool) bool { return e.finds(true, match) }

// Contains is like Has, but stays within the code of the expression itself.
func (e *Expr) Contains(match func(*Expr) bool) bool { return e.finds(false, match) }

func (e *Expr) finds(withValues bool, match func(*Expr) bool) (found bool) {
	e.walk(withValues, func(part *Expr) bool {
		found = found || match(part)
		return !found
	})
	return found
}

// Terms yields what a test is made of by "not", "and" and "or", also through variables and the program's
// own calls. Each comes with the outcome by which it speaks for the given outcome of the whole.
func (e *Expr) Terms(holds bool) iter.Seq2[*Expr, bool] {
	return func(yield func(*Expr, bool) bool) {
		// A variable can be made from itself, so the number of steps is bounded.
		budget := 100
		var visit func(part *Expr, holds bool) bool
		visit = func(part *Expr, holds bool) bool {
			if budget--; budget < 0 || part == nil {
				return false
			}
			switch part = part.Value(); part.Op {
			case OpNot:
				return visit(part.Operands[0], !holds)
			case OpAnd, OpOr:
				return visit(part.Operands[0], holds) && visit(part.Operands[1], holds)
			}
			return yield(part, holds)
		}
		visit(e, holds)
	}
}

// Operand returns an operand by its position, or nil.
func (e *Expr) Operand(i int) *Expr {
	if e == nil || i >= len(e.Operands) {
		return nil
	}
	return e.Operands[i]
}

// A Use is what the code does with a value, through the variables that it is
// put in. The zero value says that it may be used in any way.
type Use struct {
	// Dropped is true where nothing reads it.
	Dropped bool
	// Picked is true where code only looks up single keys in it.
	Picked bool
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
	// Public marks a key in the settings that its issuer hands out for web pages.
	Public bool
	// Unloaded marks one in a file that is no entry point, defines no tool, and that nothing imports.
	Unloaded bool
}

// HasIssuer reports whether the secret's own form shows whose it is.
func (c Credential) HasIssuer() bool {
	return !slices.Contains([]string{"credential", "password", "API key", "JSON web token"}, c.What)
}
