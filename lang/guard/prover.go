package guard

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// An Test gives the assurances of a test's two results, for one taint.
type Test func(t *value.Taint) (ifTrue, ifFalse value.Assurance)

// Nothing is what a test proves that says nothing of the argument.
var Nothing value.Assurance

// Proof builds the proof of a test of subject. matches are the constants that it then holds.
func (p Prover) Proof(subject *Value, test Test, matches ...*Value) *value.Proof {
	if !p.Tracing || len(subject.Taints) == 0 {
		return nil
	}
	// A host that is written as an address is that address.
	subject = subject.Retaint(func(t *value.Taint) *value.Taint {
		if t.View == value.Host && p.Proved(t).Lacks&value.HostName != 0 {
			return t.As(value.Address, 0)
		}
		return t
	})
	proof := &value.Proof{
		True:  value.Outcome{Facts: Prove(subject, func(t *value.Taint) value.Assurance { a, _ := test(t); return a })},
		False: value.Outcome{Facts: Prove(subject, func(t *value.Taint) value.Assurance { _, a := test(t); return a })},
	}
	for _, match := range matches {
		if match.Kind == value.Literal || match.Kind == value.Number {
			proof.True.Matches = append(proof.True.Matches, match)
		}
	}
	return proof
}

// Proved returns a taint with what the path has proved of its source.
func (p Prover) Proved(t *value.Taint) *value.Taint {
	if p.Facts == nil || !t.Source.IsArgument() {
		return t
	}
	t = t.Copy()
	t.Assurance = t.And(p.Facts.About(t.Source))
	return t
}

// A Prover says what the tests on one path prove. A test is judged by what it
// compares, and by the view of the argument that it looks at, never by a name.
type Prover struct {
	// Facts are what the path has proved so far.
	Facts *value.Facts
	// Tracing is false during discovery, where there is no argument to prove anything of.
	Tracing bool
}

// Lookups are the questions that a handler has lately put about its arguments, whose answers a later test may use.
type Lookups struct {
	// Addresses is the result of the latest name lookup in the innermost try block, or nil.
	Addresses *Value
	// Catalogued holds the arguments that the latest query looked for in a database's catalogue.
	Catalogued []*value.Taint
}

// proveOfWhole adds what a test of a piece says of the string that it was cut from.
func proveOfWhole(facts *value.Facts, piece *value.Source, a value.Assurance) *value.Facts {
	separators, each := value.SeparatorsOf(piece)
	switch {
	case piece.Key() == value.DecodedKey:
		return facts.Add(piece.Parent, a)
	case !piece.Piece && each && a.Safe == Numeric.Safe:
		return facts.Add(piece.Parent, a)
	case !piece.Piece && (!each || a.Check == nil || a.Safe == model.AllClasses):
	case !piece.Piece && a.Lacks&value.AllCharacters == 0:
		// A list whose items have each been confined may be handed on whole.
		return facts.Add(piece.Parent, a)
	case each && a.Lacks != 0:
		lacks := a.Lacks & value.AllCharacters &^ value.Characters(separators)
		if separators != "" && !strings.Contains(separators, ".") {
			lacks |= a.Lacks & (value.DotDot | value.LeadingDash | value.LeadingSlash)
		}
		if separators == "." {
			lacks |= a.Lacks & value.LeadingDash
		}
		whole := value.Assurance{Lacks: lacks}
		if a.Check != nil {
			whole = Excluding(lacks, model.Denylist, *a.Check)
		}
		if piece.Piece {
			piece = piece.Parent
		}
		return facts.Add(piece.Parent, whole.AsTried())
	case piece.Piece && a.Check != nil && a.Safe != 0:
		return facts.Add(value.WholeOf(piece), Weak(a.Safe&^model.ClassSize, model.PartOnly, *a.Check))
	}
	return facts
}

// MayBeWords reports whether an argument can hold a space that is not quoted.
func (p Prover) MayBeWords(t *value.Taint) bool {
	return t.Direct() && t.Marks&value.Quoted == 0 && p.Proved(t).Lacks&value.Characters(" ") == 0
}

// Passes is a test that proves something of a value that it holds of.
func (p Prover) Passes(v *Value, proved value.Assurance) *Value {
	return value.Verdict(p.Proof(v, func(t *value.Taint) (a, b value.Assurance) {
		if value.HoldsAll(t) {
			return proved, Nothing
		}
		return Nothing, Nothing
	}), v)
}

// IfEmpty is what follows from an argument being empty or absent.
func IfEmpty(v *Value) *value.Facts {
	if len(v.Taints) == 1 && value.IsAllArguments(v.Taints[0]) && value.HoldsAll(v.Taints[0]) {
		return (*value.Facts)(nil).Add(v.Taints[0].Source, value.Harmless)
	}
	return Prove(v, func(t *value.Taint) value.Assurance {
		switch {
		case value.HoldsAll(t), t.View == value.Length:
			return value.Harmless
		case t.View == value.Address:
			return value.Assurance{Lacks: value.PrivateAddress}
		case t.View == value.Host:
			return value.Assurance{Lacks: value.OwnScheme | value.OwnHost}
		}
		return Nothing
	})
}

// IfPresent is what follows from there being a value. Where there might have been
// none, it is the result of a validator, whose checks then hold of what it was given.
func IfPresent(v *Value, optional bool) *value.Facts {
	return Prove(v, func(t *value.Taint) value.Assurance {
		switch {
		case t.View == value.Listing:
			return value.Assurance{Safe: model.ClassSQL}
		case optional && t.Tried&t.Safe != 0:
			return value.Assurance{Safe: t.Tried & t.Safe, Check: t.Check}
		}
		return Nothing
	})
}

// Prove returns the facts that judge finds for the arguments in a value.
func Prove(v *Value, judge func(*value.Taint) value.Assurance) *value.Facts {
	var facts *value.Facts
	for _, t := range v.Taints {
		if t.Source.Origin == nil || !t.Source.IsArgument() || t.Marks&value.Indirect != 0 && t.View <= value.Fragment {
			continue
		}
		assurance := judge(t).AsTried()
		if assurance.IsZero() {
			continue
		}
		assurance.Resolved = t.Marks&value.LookedUp != 0 && assurance.Tried == model.ClassURL
		facts = proveOfWhole(facts.Add(t.Source, assurance), t.Source, assurance)
	}
	return facts
}
