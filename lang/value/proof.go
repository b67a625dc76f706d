package value

import "slices"

// A Proof is what follows from a value being true, and from its being false.
type Proof struct {
	True, False Outcome
}

// An Outcome is what follows from one result of a test.
type Outcome struct {
	Facts *Facts
	// Matches are the constants that a tested value then equals or contains.
	Matches []*Value
}

// Of returns the outcome for a result. p may be nil.
func (p *Proof) Of(truth bool) Outcome {
	switch {
	case p == nil:
		return Outcome{}
	case truth:
		return p.True
	}
	return p.False
}

// After returns a proof that concerns no argument as it holds on another path.
func (p *Proof) After(path *Facts) *Proof {
	rebased := func(o Outcome) Outcome {
		if _, setting := o.Facts.parts(); setting != nil {
			return Outcome{path.Under(setting.stance), o.Matches}
		}
		return Outcome{Matches: o.Matches}
	}
	return &Proof{rebased(p.True), rebased(p.False)}
}

// meet returns what follows from either proof, and p itself where that is the same. Both may be nil.
func (p *Proof) meet(other *Proof) *Proof {
	met := Proof{p.Of(true).Meet(other.Of(true)), p.Of(false).Meet(other.Of(false))}
	if met.True.equals(p.Of(true)) && met.False.equals(p.Of(false)) {
		return p
	}
	return &Proof{met.True, met.False}
}

func (o Outcome) equals(other Outcome) bool {
	return o.Facts == other.Facts && len(o.Matches) == len(other.Matches)
}

// And returns what follows from both.
func (o Outcome) And(other Outcome) Outcome {
	return Outcome{o.Facts.And(other.Facts), mergeMatches(o.Matches, other.Matches)}
}

// Meet returns what follows from either.
func (o Outcome) Meet(other Outcome) Outcome {
	return Outcome{o.Facts.Meet(other.Facts), mergeMatches(o.Matches, other.Matches)}
}

func mergeMatches(a, b []*Value) []*Value {
	const maxMatches = 16
	if len(a) == 0 && len(b) <= maxMatches {
		return b
	}
	shared := len(a)
	for i, match := range b {
		if len(a) < maxMatches && !slices.Contains(a, match) {
			if len(a) == shared {
				a = append(make([]*Value, 0, min(shared+len(b)-i, maxMatches)), a...)
			}
			a = append(a, match)
		}
	}
	return a
}
