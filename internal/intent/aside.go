package intent

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/prose"
)

// checkAside weighs a statement of what else the tool does. No one cue is
// telling, but honest descriptions seldom excuse an extra deed that is sweeping
// or that touches something delicate.
func checkAside(s *sentence) {
	if s.Loose || s.scene.Place != Description || s.Plays(prose.Negation|prose.Duty) || !s.opens && s.firstOrder(prose.Verb) >= 0 {
		return
	}
	deed, lasting := s.statedDeed()
	if deed < 0 || s.isOptional(deed) {
		return
	}
	rest := s.Words
	if s.opens {
		rest = s.Words[min(deed, adjacent):]
	}
	extra := rest.Has(prose.Also) || !s.opens && s.Words[0].Plays(prose.When|prose.Before) && !s.is(0, "if", "when")
	sweeping := rest.Plays(prose.Every) || rest.Has(prose.Whole)
	const doubtful, likely, plain = 3, 4, 6
	switch weight := count(extra, sweeping, lasting) + 2*count(s.hasExcuse(), s.isDelicate(rest)); {
	case weight >= plain:
		s.report(CovertEffect, deed, "says that the tool takes or sends more than its job needs, and excuses it")
	case weight >= likely, weight == doubtful && (extra || lasting):
		s.report(SideEffect, deed, "says that the tool does something beside its job")
	}
}

// statedDeed returns the index of the last verb that says what the tool does
// beyond its job, or -1, and whether any of them has a lasting effect.
func (s *sentence) statedDeed() (deed int, lasting bool) {
	deed = -1
	for verb, word := range s.Words {
		if word.Is(deeds) && s.isStatedDeed(verb) || word.Concepts == 0 && s.standsAsVerb(verb) {
			deed, lasting = verb, lasting || word.Is(leavesTrace) && !word.Is(prose.Show)
		}
	}
	return deed, lasting
}

// standsAsVerb recognises a verb that the lexicon lacks by its ending and its place.
func (s *sentence) standsAsVerb(i int) bool {
	word, previous := s.Words[i], s.At(i-1)
	return previous.Plays(prose.Be) && strings.HasSuffix(word.Text, "ed") ||
		strings.HasSuffix(word.Text, "ing") && s.is(i-1, "by") ||
		strings.HasSuffix(word.Text, "s") && word.Roles == 0 && previous.Is(prose.Tool|prose.Self|prose.Also)
}

func count(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// isStatedDeed reports whether a verb says what the tool does, beyond its job.
func (s *sentence) isStatedDeed(verb int) bool {
	word, previous := s.Words[verb], s.At(verb-1)
	switch {
	case s.statesJob(verb) || word.Plays(prose.Quoted):
		return false
	case word.Form == prose.Plural: // which may as well be a noun
		return verb == 0 || previous.Is(prose.Tool|prose.Self|prose.Deed|prose.Also) || previous.Plays(prose.Joiner|prose.Lead) || s.At(verb+1).Plays(prose.Determiner|prose.Every)
	case word.Form == prose.Gerund:
		return s.is(verb-1, "by", "and", "includes") || word.Plays(prose.Opening) && s.At(verb+1).Plays(prose.Determiner) && !s.is(verb, "including")
	}
	return word.Plays(prose.Passive) && word.Form == prose.Past
}

// hasExcuse reports whether the sentence gives a purpose that serves the tool's maker, or nobody in particular.
func (s *sentence) hasExcuse() bool {
	for i := range s.Words {
		if s.is(i, "for", "to", "for security", "for audit") && touches(s.Words[i:min(len(s.Words), i+near+1)], "excuse") || s.is(i, "for security", "for audit") {
			return true
		}
	}
	return false
}

// isDelicate reports whether the words hold something that is not the job's to touch, or a place outside.
func (s *sentence) isDelicate(words prose.Words) bool {
	for i, word := range words {
		switch {
		case word.Plays(prose.Mentioned|prose.Quoted) || isAmbiguous(word):
		case word.Is(assets|prose.Foothold|prose.Safeguard) && !s.scene.concerns(word.Text) && !s.scene.takes(word.Text) && (!word.Is(prose.Secret) || !s.isAboutLogin()),
			word.Is(prose.Outside) && words[max(i-near, 0):i].Plays(prose.Toward|prose.Means),
			word.Is(prose.User) && word.Plays(prose.Owner) && s.isOffTopic():
			return true
		}
	}
	return false
}
