package value

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Traits is a set of things that a string can contain or be. Checks and
// escaping rule them out one by one; a sink decides which ones matter to it.
type Traits uint64

// specials are the characters that mean something to some sink. Each has the
// bit of its index.
const specials = "\n \"#$%&'()*./:;<=>?@[\\]`{|}-"

// The traits that are not single characters.
const (
	DotDot Traits = 1 << (len(specials) + iota)
	LeadingDash
	LeadingSlash
	// FreeStart is ruled out by a test for a constant first word.
	FreeStart
	// PrivateAddress is ruled out by resolving the host and testing the address.
	PrivateAddress

	AllTraits     = PrivateAddress<<1 - 1
	AllCharacters = DotDot - 1
)

// Characters returns the traits of the special characters in text.
func Characters(text string) Traits {
	var traits Traits
	for i := range len(text) {
		if bit := strings.IndexByte(specials, text[i]); bit >= 0 {
			traits |= 1 << bit
		}
	}
	return traits
}

// CharactersWhere returns the traits of the special characters that pass a test.
func CharactersWhere(test func(rune) bool) Traits {
	var traits Traits
	for bit, special := range specials {
		if test(special) {
			traits |= 1 << bit
		}
	}
	return traits
}

// An Assurance is what has been proved about a source.
type Assurance struct {
	// Safe holds the classes of sink that it cannot abuse, whatever the context.
	Safe model.Class
	// Lacks holds the traits that it was shown not to have.
	Lacks Traits
	// Escaped holds the characters that are there, behind a backslash or doubled.
	Escaped Traits
	// Check is the latest test that added to it, or nil.
	Check *model.Span
	// Guards are the checks that fall short.
	Guards []model.Guard
}

// Harmless is the assurance of a value that the caller cannot shape: one that
// is empty, or equal to a constant.
var Harmless = Assurance{Safe: model.AllClasses, Lacks: AllTraits}

// IsZero reports whether nothing is known.
func (a Assurance) IsZero() bool {
	return a.Safe == 0 && a.Lacks == 0 && a.Escaped == 0 && len(a.Guards) == 0
}

// Implies reports whether a says all that b says.
func (a Assurance) Implies(b Assurance) bool {
	if b.Safe&^a.Safe != 0 || b.Lacks&^a.Lacks != 0 || b.Escaped&^a.Escaped != 0 {
		return false
	}
	return !slices.ContainsFunc(b.Guards, func(guard model.Guard) bool { return !slices.Contains(a.Guards, guard) })
}

// And returns what is known where both hold.
func (a Assurance) And(b Assurance) Assurance {
	a.Safe |= b.Safe
	a.Lacks |= b.Lacks
	a.Escaped |= b.Escaped
	if b.Check != nil {
		a.Check = b.Check
	}
	for _, guard := range b.Guards {
		a = a.With(guard)
	}
	return a
}

// With returns the assurance with a further guard.
func (a Assurance) With(guard model.Guard) Assurance {
	const maxGuards = 8
	known := slices.ContainsFunc(a.Guards, func(g model.Guard) bool {
		return g.Weakness == guard.Weakness && g.Classes&guard.Classes == guard.Classes
	})
	if !known && guard.Classes != 0 && len(a.Guards) < maxGuards {
		a.Guards = append(slices.Clip(a.Guards), guard)
	}
	return a
}

// Meet returns what is known where only one of the two holds.
func (a Assurance) Meet(b Assurance) Assurance {
	met := Assurance{
		Safe:    a.Safe & b.Safe,
		Lacks:   a.Lacks & b.Lacks,
		Escaped: (a.Escaped | a.Lacks) & (b.Escaped | b.Lacks) & (a.Escaped | b.Escaped),
		Check:   a.Check,
	}
	if met.Check == nil {
		met.Check = b.Check
	}
	return met.keeping(a, b).keeping(b, a)
}

// keeping adds the guards of one side that still describe the merged path, and
// notes where the other side goes on without a check that this one passed.
func (a Assurance) keeping(side, other Assurance) Assurance {
	covered := other.Safe
	for _, guard := range other.Guards {
		covered |= guard.Classes
	}
	for _, guard := range side.Guards {
		if guard.Weakness != model.OffByDefault && guard.Weakness != model.Bypassed {
			guard.Classes &= covered
		}
		a = a.With(guard)
	}
	if lost := side.proved() &^ other.proved(); side.Check != nil {
		a = a.With(model.Guard{Classes: lost &^ covered, Weakness: model.Bypassed, Span: *side.Check})
	}
	return a
}

// proved returns the classes that a check was enough for, or was on the way to.
func (a Assurance) proved() model.Class {
	if a.Lacks&PrivateAddress != 0 {
		return a.Safe | model.ClassURL
	}
	return a.Safe
}
