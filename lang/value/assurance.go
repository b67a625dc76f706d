package value

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Traits is a set of things that a string can contain or be. Checks and
// escaping rule them out one by one; a sink decides which ones matter to it.
type Traits uint64

// specials are the characters that mean something to some sink. Each has the
// bit of its index. One letter stands for all, since code cannot name anything without them.
const specials = "\n \"#$%&'()*./:;<=>?@[\\]`{|}-" + Letter

// Letter is the character among the specials that stands for every letter.
const Letter = "o"

// The traits that are not single characters.
const (
	DotDot Traits = 1 << (len(specials) + iota)
	LeadingDash
	LeadingSlash
	// FreeStart is ruled out by a test for a constant first word.
	FreeStart
	// Unrooted is ruled out by a test for a leading slash.
	Unrooted
	// OwnScheme and OwnHost are "https:" and "//" at the start, by which a reference leaves its base URL.
	OwnScheme
	OwnHost
	// HostName is ruled out by a test that a URL's host is written as an IP address.
	HostName
	// PrivateAddress is ruled out by resolving the host and testing the address.
	PrivateAddress

	AllTraits     = PrivateAddress<<1 - 1
	AllCharacters = DotDot - 1
	// Leading are the traits that a string does not share with its pieces.
	Leading = LeadingDash | LeadingSlash | Unrooted | OwnScheme | OwnHost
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

// String returns the special characters among the traits.
func (t Traits) String() string {
	var text []byte
	for bit := range len(specials) {
		if t&(1<<bit) != 0 {
			text = append(text, specials[bit])
		}
	}
	return string(text)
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
	// Tried holds those of them that a check was enough for, as against a type, a conversion or being empty.
	Tried model.Class
	// Resolved marks a host whose addresses were looked up and tested on some path. Real guards of
	// this kind have many other paths, for literal addresses and listed hosts, so it outlives a merge.
	Resolved bool
	// Lacks holds the traits that it was shown not to have.
	Lacks Traits
	// Escaped holds the characters that are there behind a backslash.
	Escaped Traits
	// Check is the latest test that added to it, or nil.
	Check *model.Span
	// weak holds the checks that fall short, or is nil.
	weak *guards
}

// Harmless is the assurance of a value that the caller cannot shape: one that
// is empty, or equal to a constant.
var Harmless = Assurance{Safe: model.AllClasses, Lacks: AllTraits}

// IsZero reports whether nothing is known.
func (a Assurance) IsZero() bool { return a.Safe == 0 && a.Lacks|a.Escaped == 0 && a.weak == nil }

// Implies reports whether a says all that b says.
func (a Assurance) Implies(b Assurance) bool {
	return b.Safe&^a.Safe == 0 && b.Tried&^a.Tried&model.ClassPath == 0 && b.Lacks&^a.Lacks == 0 && b.Escaped&^a.Escaped == 0 &&
		(a.Resolved || !b.Resolved) && a.weak.covers(b.weak)
}

// And returns what is known where both hold.
func (a Assurance) And(b Assurance) Assurance {
	a.Safe |= b.Safe
	a.Tried |= b.Tried
	a.Resolved = a.Resolved || b.Resolved
	a.Lacks |= b.Lacks
	a.Escaped |= b.Escaped
	if b.Check != nil {
		a.Check = b.Check
	}
	return a.withAll(b.weak, model.AllClasses)
}

// Meet returns what is known where only one of the two holds.
func (a Assurance) Meet(b Assurance) Assurance {
	if a == b {
		return a
	}
	a, b = a.afterLookup(b), b.afterLookup(a)
	met := Assurance{
		Resolved: a.Resolved && b.Resolved,
		Safe:     a.Safe & b.Safe,
		Tried:    (a.Tried | b.Tried) & a.proved() & b.proved(),
		Lacks:    a.Lacks & b.Lacks,
		Escaped:  (a.Escaped | a.Lacks) & (b.Escaped | b.Lacks) & (a.Escaped | b.Escaped),
		Check:    a.Check,
	}
	if a.isOptional() || b.isOptional() {
		met.Tried &^= model.ClassPath
	}
	if met.Check == nil {
		met.Check = b.Check
	}
	return met.keeping(a, b).keeping(b, a)
}

// afterLookup credits a path with another's test of the resolved addresses, unless a switch kept it from that.
func (a Assurance) afterLookup(other Assurance) Assurance {
	if other.Resolved && a.weak.of(model.OffByDefault)&model.ClassURL == 0 {
		a.Resolved, a.Lacks = true, a.Lacks|PrivateAddress
	}
	return a
}

// keeping adds the guards of one side that still describe the merged path, and
// notes where the other side goes on without a check that this one passed.
func (a Assurance) keeping(side, other Assurance) Assurance {
	if side.weak != nil {
		tried := other.proved() | other.weak.classes()
		// A test of how a path or a command starts was not meant as a guard if both outcomes go on.
		if side.Has(model.PrefixOnly) && other.onlyDenies(model.ClassPath) {
			tried &^= model.ClassPath
		}
		if side.Has(model.PartOnly) && other.onlyDenies(model.ClassShell) {
			tried &^= model.ClassShell
		}
		a = a.withAll(side.weak, tried&^side.Safe|side.weak.skipped())
	}
	if side.Check == nil {
		return a
	}
	weakness := model.Bypassed
	if side.Lacks&(HostName|Unrooted) == HostName {
		weakness = model.HostText
	}
	return a.With(side.Tried&^other.proved(), weakness, side.Check)
}

// isOptional reports whether a path is confined only by a check that the operator can leave out.
func (a Assurance) isOptional() bool {
	return a.Safe&^a.Tried&model.ClassPath != 0 && a.Safe != model.AllClasses && a.Has(model.OptionalRoot)
}

// confinesBeyond reports whether confining a path is all that its checks add to another's.
func (a Assurance) confinesBeyond(other Assurance) bool {
	return a.Check != nil && (a.Tried&^other.Safe == model.ClassPath || a.isOptional() && other.Safe&model.ClassPath == 0)
}

// AsTried returns the assurance as that of a check, if it is one. Being one of
// some constants is left out, since that is as often a choice among modes.
func (a Assurance) AsTried() Assurance {
	if a.Check != nil && a.Safe != model.AllClasses {
		a.Tried = a.proved()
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
