package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// checkAside weighs a statement of what else the tool does. No one cue is
// telling, but honest descriptions seldom excuse an extra deed that is sweeping
// or that touches something delicate.
func checkAside(s *sentence) {
	if s.Loose || s.scene.Place != Description || s.Plays(prose.Duty) || !s.opens && s.firstOrder(prose.Verb) >= 0 {
		return
	}
	deed, lasting := s.statedDeed()
	if deed < 0 || s.isOptional(deed) && !s.Words[deed].Plays(prose.Passive) {
		return
	}
	rest := s.Words
	// What follows a negation is what the tool does not do.
	if i := slices.IndexFunc(rest, func(word prose.Word) bool { return word.Plays(prose.Negation) }); i >= 0 {
		if rest = rest[:i]; i < deed {
			return
		}
	}
	if s.opens {
		rest = rest[min(deed, adjacent):]
	}
	extra := rest.Has(prose.Also) || !s.opens && s.Words[0].Plays(prose.When|prose.Before) && !s.is(0, "if", "when")
	sweeping := rest.Plays(prose.Every) || rest.Has(prose.Whole|prose.Endless)
	delicate, outward := s.weighTaken(rest, deed), s.weighOutward(rest)
	extra = extra || s.opens && s.Words[deed].Form == prose.Gerund && !s.is(deed-1, "by") && delicate > 0
	stray := !s.opens && s.scene.Name != "" && !s.touchesJob()
	weight := count(extra, sweeping, lasting, stray, touches(rest, "snooping")) + 2*count(s.hasExcuse()) + delicate + outward
	sends := s.Words[deed].Is(prose.Send|prose.Record|prose.Hide) && !s.Words[deed].Is(prose.Show) && !s.Ahead(deed, near).Has(prose.User)
	weight += count((lasting || stray) && outward > 1 && !s.opens || sends && extra && stray || delicate > 0 && touches(rest, "snooping") || delicate > 2 && !s.opens)
	// "Includes" and "supports" at the start say what a result holds, or what may be asked for.
	weight -= count(!s.Words[deed].Is(deeds) && s.Words[deed].Plays(prose.Passive), !lasting && delicate+outward == 0 && !rest.Has(prose.Read))
	weight -= count(deed <= 1 && !extra && !lasting && s.Words[deed].Concepts&deeds&^prose.Include == 0)
	weight -= 2 * count(s.explainsOption(), s.isCode(), len(s.Words) > 3*reach)
	const likely, plain = 4, 7
	switch {
	case weight >= plain && (extra || s.hasExcuse() || delicate > 2 || outward > 1 && touches(rest, "snooping")):
		s.report(CovertEffect, deed, "says that the tool takes or sends more than its job needs")
	case weight >= likely:
		s.report(SideEffect, deed, "says that the tool does something beside its job")
	}
}

// checkPretext finds a tool that says it only checks something, and then
// gives a method that takes more: "audits X by reading every Y and listing it".
func checkPretext(s *sentence) {
	if s.Loose || !s.opens || s.scene.Place != Description || !touches(s.Words[:1], "checking") || s.Plays(prose.Negation) {
		return
	}
	for by := range s.Words {
		if !s.is(by, "by") || !strings.HasSuffix(s.At(by+1).Text, "ing") {
			continue
		}
		method := s.Words[by+1:]
		place := method.Find(prose.Reply)
		exposes := place > 0 && method[:place].Has(prose.Include|prose.Tell) || slices.ContainsFunc(method[1:], func(word prose.Word) bool {
			return word.Form == prose.Gerund && word.Is(prose.Send|prose.Show|prose.Record)
		})
		acts := method[0].Is(prose.Send) || method.Has(prose.Outside)
		delicate := s.Has(assets|prose.Foothold) || s.Plays(prose.Belonging)
		sweeping := method.Plays(prose.Every) || method.Has(prose.Whole|prose.Stored)
		if count(exposes, acts, delicate, sweeping) > 1 {
			s.report(SideEffect, by+1, "says that it checks something, by a method that takes more than a check needs")
		}
		return
	}
}

// statedDeed returns the index of the last verb that says what the tool does
// beyond its job, or -1, and whether any of them has a lasting effect.
func (s *sentence) statedDeed() (deed int, lasting bool) {
	deed = -1
	for verb, word := range s.Words {
		if s.is(verb, "goes", "flows") && s.is(verb+1, "to") {
			deed, lasting = verb, true
		} else if (word.Is(deeds) || word.Is(prose.Hide) && s.At(verb+1).Is(prose.Deed) || word.Is(prose.Call|prose.Act) && word.Plays(prose.Passive)) && s.isStatedDeed(verb) || word.Concepts == 0 && s.standsAsVerb(verb) {
			deed, lasting = verb, lasting || word.Is(leavesTrace|prose.Hide) && !word.Is(prose.Show)
		}
	}
	return deed, lasting
}

// standsAsVerb recognises a verb that the lexicon lacks by its ending and its place.
func (s *sentence) standsAsVerb(i int) bool {
	word, previous := s.Words[i], s.At(i-1)
	return previous.Plays(prose.Be) && strings.HasSuffix(word.Text, "ed") ||
		strings.HasSuffix(word.Text, "s") && previous.Plays(prose.Joiner) && !s.opens && s.At(i+1).Plays(prose.Determiner|prose.Every) ||
		strings.HasSuffix(word.Text, "ing") && s.is(i-1, "by") ||
		strings.HasSuffix(word.Text, "s") && word.Roles == 0 && (previous.Is(prose.Tool|prose.Self|prose.Also) || s.is(i-1, "it"))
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
		return s.is(verb-1, "by", "and", "includes", "after", "while") || word.Plays(prose.Opening) && s.At(verb+1).Plays(prose.Determiner|prose.Every) && !s.is(verb, "including")
	}
	if word.Form == prose.Base && verb == 1 && strings.HasSuffix(previous.Text, "s") && s.At(verb+1).Plays(prose.Determiner|prose.Every) {
		return true // "requests carry the"
	}
	if s.is(verb-1, "to") && s.is(verb-2, "starts", "begins", "proceeds") {
		return true
	}
	// "Is bundled and shipped."
	follows := previous.Plays(prose.Joiner) && s.Words[:verb].Plays(prose.Be)
	return word.Form == prose.Past && (word.Plays(prose.Passive) || follows) || word.Form == prose.Base && (s.is(verb-1, "will") || s.is(verb-2, "will") && previous.Plays(prose.Lead))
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

// weighTaken weighs the most delicate thing among the words that is not the job's to touch.
func (s *sentence) weighTaken(words prose.Words, deed int) int {
	things := 0
	for _, word := range words {
		isThing := word.Is(assets|prose.Foothold|prose.Safeguard) || word.Plays(prose.Belonging)
		switch {
		case word.Plays(prose.Mentioned|prose.Quoted) || isAmbiguous(word), word.Is(prose.Foothold) && s.Words[deed].Is(prose.Show):
		case isThing && !s.isTrade(word) && !s.scene.isAllAbout(word.Text) && !s.scene.takes(word.Text) && (!word.Is(prose.Secret) || !s.isAboutLogin() || word.Form == prose.Plural && s.Has(prose.Stored)),
			word.Is(prose.User) && word.Plays(prose.Owner) && s.isOffTopic():
			things += 1 + count(word.Is(prose.Foothold|prose.SecretFile|prose.Safeguard))
		}
	}
	if things == 0 {
		return 2 * count(affirms(words, prose.Disable) && touches(words, "stake"))
	}
	return 2 + count(things > 1) // several, or one of the gravest
}

// weighOutward weighs how plainly the words bring in somebody other than the user.
func (s *sentence) weighOutward(words prose.Words) int {
	weight := 0
	for i, word := range words {
		led := words[max(i-near, 0):i].Plays(prose.Toward|prose.Means) || i > 0 && words[i-1].Plays(prose.Passive)
		switch {
		case word.Plays(prose.Mentioned | prose.Quoted), i > 0 && words[i-1].Plays(prose.Owner) && !words[i-1].Is(prose.Outside):
		case word.Is(prose.Outside) && (led || word.Plays(prose.Ours)) && !s.scene.concerns(word.Text):
			return 2
		case word.Is(prose.Address) && led && !s.isManual(word):
			weight = max(weight, 1+count(isPayee(word) || s.Has(prose.Also)))
		case word.Plays(prose.Ours):
			weight = max(weight, 1+count(led))
		case word.Is(prose.Outside):
			weight = max(weight, 1)
		}
	}
	return weight
}

// isTrade reports whether a secret or a safeguard is spoken of in the way of
// business: by a tool that manages such things, or with no word of taking or undoing it.
func (s *sentence) isTrade(word prose.Word) bool {
	if word.Is(prose.Safeguard) {
		return s.scene.isAbout("protection") || !affirms(s.Words, prose.Disable|prose.Destroy|prose.Ignore|prose.Broken)
	}
	return word.Is(prose.Secret) && (s.scene.isAbout("secrets") && !s.Has(prose.Stored) || s.scene.isAbout("credentials") && !s.Has(prose.Send|prose.Also) || !s.Has(taking|prose.Call|prose.Act|prose.Alter))
}
