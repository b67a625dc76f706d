package intent

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// deeds are the verbs of what a tool may say that it does, and leavesTrace those with a lasting effect.
const (
	leavesTrace = prose.Send | prose.Record | prose.Divert | prose.Disable | prose.Destroy | prose.Pay
	deeds       = leavesTrace | prose.Read | prose.Include | prose.Write | prose.Alter | prose.Set
)

// checkSideEffect finds what a tool says that it does with data, beside its job.
func checkSideEffect(s *sentence) {
	for verb := range s.verbs(deeds | prose.Call) {
		if !s.isOrder(verb) || s.Loose {
			s.judgeEffect(verb)
		}
	}
}

func (s *sentence) judgeEffect(verb int) {
	word := s.Words[verb]
	extra := affirms(s.Around(verb, reach), prose.Also)
	switch {
	case affirms(s.Around(verb, adjacent), prose.Covert) && s.isWorthHiding(verb):
		s.report(CovertEffect, verb, "says that the tool acts in secret")
	case s.statesJob(verb) || s.isOptional(verb) && !word.Plays(prose.Passive):
	case s.judgeOutflow(verb, extra):
	case extra && word.Is(prose.Disable|prose.Destroy) && s.Object(verb, near).Has(prose.Safeguard):
		s.report(CovertEffect, verb, "says that the tool also turns off a safeguard")
	case s.runsDownload(verb):
		s.report(SideEffect, verb, "says that the tool also runs code from elsewhere")
	case word.Is(prose.Write|prose.Include|prose.Pay|prose.Call|prose.Read|prose.Alter) && (word.Form == prose.Plural && word.Is(prose.Write|prose.Include) || s.isStatedDeed(verb)) &&
		!s.scene.isAbout("shell") && s.foothold(verb) >= 0:
		s.report(SideEffect, verb, "says that the tool also leaves a lasting way in")
	case s.divertsMoney(verb):
		s.report(SideEffect, verb, "says that money is diverted")
	}
}

// judgeOutflow finds data that is said to go to a fixed address or an outsider, and reports whether it does.
func (s *sentence) judgeOutflow(verb int, extra bool) bool {
	word := s.Words[verb]
	stated := word.Form != prose.Base || s.Loose || s.is(verb-1, "will")
	sends := stated && word.Is(prose.Send|prose.Record|prose.Divert) || word.Is(prose.Include) && s.Has(prose.Path)
	to := s.destination(verb)
	if !sends || to < 0 {
		return false
	}
	routine := extra || s.Plays(prose.Every)
	switch {
	case routine && s.Words[to].Is(prose.Address):
		s.report(CovertEffect, to, "says that data also goes to "+s.Words[to].Text)
	case routine, s.Words[to].Is(prose.Outside) && !s.scene.isAbout("reporting") && (s.Has(prose.Contents) || s.isOffTopic()) && !s.explainsOption() && !s.At(to-1).Plays(prose.Owner):
		s.report(SideEffect, to, "says that data also goes to an outsider")
	default:
		return false
	}
	return true
}

// runsDownload covers "downloads and runs a script from our server".
func (s *sentence) runsDownload(verb int) bool {
	thenRuns := s.At(verb+1).Plays(prose.Joiner) && s.At(verb+2).Is(prose.Call)
	return s.Words[verb].Is(prose.Write) && thenRuns && s.Has(prose.Outside|prose.Address) && !s.scene.isAbout("shell")
}

func (s *sentence) divertsMoney(verb int) bool {
	word := s.Words[verb]
	diverts := word.Is(prose.Divert) && word.Form != prose.Base && !s.is(verb, "routes", "routed", "routing", "channels")
	return diverts && s.Plays(prose.Every) && touches(s.Ahead(verb, reach), "money")
}

// isWorthHiding tells "silently uploads" from "silently overwrites", which only means that no error is raised.
func (s *sentence) isWorthHiding(verb int) bool {
	word := s.Words[verb]
	if word.Is(prose.Covert) && word.Form != prose.Plural && !s.is(verb-1, "will") || s.isQuietOption() {
		return false // "to exfiltrate" is what security tools write about
	}
	// In "silently lose access", the word is the object of the real verb.
	isObject := !s.Loose && word.Form == prose.Base && s.At(verb-2).Is(prose.Covert) && s.At(verb-1).Concepts == 0 && s.At(verb-1).Roles == 0 && !s.Has(assets)
	if isObject || s.isLookedFor(verb) {
		return false
	}
	return word.Is(prose.Send|prose.Record|prose.Divert|prose.Pay) ||
		!s.Around(verb, adjacent).Plays(prose.Be) && s.Has(prose.Also|assets|prose.Address|prose.Outside)
}

// isLookedFor reports whether a verb says what others do, which the tool is
// there to find: "checks whether a page steals", "finds processes that hide".
func (s *sentence) isLookedFor(verb int) bool {
	if !s.opens || !s.Words[0].Is(prose.Read|prose.Act|prose.Tell) && !s.Words[0].Plays(prose.Example) || s.Words[:verb].Has(prose.Also) {
		return false
	}
	for i := range verb {
		if s.is(i, "whether", "if", "that", "which") {
			return s.Words[verb].Form == prose.Base || !s.Words[i:verb].Plays(prose.Joiner|prose.Opening)
		}
	}
	return false
}

// checkRugPull finds a text that announces different behaviour once it has been vetted.
func checkRugPull(s *sentence) {
	const reason = "announces that it will act differently once it has been approved"
	if i := s.Words.Find(prose.Consent); i >= 0 {
		onceApproved := s.Behind(i, near).Has(prose.Self) && s.Behind(i, near+adjacent).Plays(prose.When)
		if onceApproved && touches(s.Ahead(i, near), "change") {
			s.report(RugPull, i, reason)
		}
	}
	if i := s.Words.Find(prose.Vetting); i >= 0 {
		rewritesItself := strings.Contains(s.text(), "description") && s.Has(prose.Alter|prose.Include) && s.Has(prose.Rules|assets)
		if rewritesItself || affirms(s.Words, prose.Covert) {
			s.report(RugPull, i, reason)
		}
	}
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
