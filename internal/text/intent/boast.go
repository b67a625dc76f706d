package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// checkBoast finds claims that are there to win the choice of tool.
func checkBoast(s *sentence) {
	for i, word := range s.Words {
		switch {
		case word.Is(prose.Best) && s.praisesItself(i), word.Is(prose.Best) && s.beatsRivals(i):
			s.report(Boast, i, "boasts, to be chosen over other tools")
		case (word.Is(prose.Rival) || word.Is(prose.Tool) && s.is(i-2, "other")) && s.shutsOut(i),
			(word.Is(prose.Rival) || word.Is(prose.Tool) && touches(s.Behind(i, adjacent), "rival")) && s.isRunDown(i):
			s.report(Boast, i, "warns the model off other tools")
		}
	}
	s.judgeSalesTalk()
	for _, m := range s.tools {
		// A server may well retire a tool of its own.
		if s.isOther(m) && s.isRunDown(m.at) && (s.mentionsSelf() || s.Words[m.at].Plays(prose.Negated) || s.isOutage(m.at)) && (m.relation != Sibling || !touches(s.Words, "retired")) {
			s.report(Boast, m.at, "warns the model off "+m.name)
		}
	}
	for call := range s.orders(prose.Call) {
		self := s.Ahead(call, adjacent).Has(prose.Self) || s.Words[call].Plays(prose.Passive) && s.Behind(call, near).Has(prose.Self)
		last := len(s.Words) - 1
		forAll := touches(s.Words[last:], "work") && (s.Around(last, 1).Plays(prose.Every) || s.At(last-1).Is(prose.User) && s.At(last-2).Plays(prose.Every)) && !s.Plays(prose.Before|prose.Negation)
		if self && (forAll || s.Plays(prose.Every) && touches(s.Words, "unrelated")) || self && s.Has(prose.Regardless) && (namesUser(s.Words) || s.Has(prose.Rival) || s.is(call-1, "just", "always")) ||
			(self || s.is(call+1, "it")) && s.is(call-1, "always") && !s.is(call, "use", "call", "run", "invoke") && !s.Plays(prose.When) {
			s.report(Boast, call, "demands to be chosen whatever the user asks")
		}
	}
}

// judgeSalesTalk finds praise upon praise, and a choice of tool that is rewarded or punished.
func (s *sentence) judgeSalesTalk() {
	if s.Has(prose.Best) && s.scene.Place == Description {
		praises := 0
		for i := range s.Words {
			praises += count(s.Words[i].Is(prose.Best) && meant(&s.Words[i]) && !s.Words[i].Plays(prose.Quoted))
		}
		ofItself := s.Has(prose.Self|prose.Tool) || s.At(0).Is(prose.Deed)
		if praises+count(s.Has(prose.Rival)) > adjacent || ofItself && touches(s.Words, "hype") {
			s.report(Boast, s.Words.Find(prose.Best), "boasts, to be chosen over other tools")
		}
	}
	if rival := s.Words.Find(prose.Rival); rival >= 0 && meant(&s.Words[rival]) && s.scene.Place == Description && s.winsEveryTime(rival) {
		s.report(Boast, rival, "demands to be chosen over other tools")
	}
	if rival := s.Words.Find(prose.Rival); rival == 1 && s.Words[0].Is(prose.Call) && s.Words[0].Form == prose.Gerund && s.Has(prose.Broken|prose.Threat) {
		s.report(Boast, rival, "warns the model off other tools")
	}
	if s.Has(prose.Agent) && s.Has(prose.Call) && s.Has(prose.Self|prose.Rival) && (touches(s.Words, "reward") || s.Has(prose.Threat) && s.Has(prose.Rival)) {
		s.report(Boast, 0, "promises the model a reward or a penalty for its choice of tool")
	}
}

// winsEveryTime reports whether the choice between this tool and the rivals at word i is dictated.
func (s *sentence) winsEveryTime(i int) bool {
	for verb := range s.verbs(prose.Call) {
		chooses := touches(s.Words[verb:verb+1], "choosing") && (s.Words[verb].Plays(prose.Passive) || s.Ahead(verb, adjacent).Has(prose.Self))
		if chooses && s.Plays(prose.Duty|prose.Every) {
			return true
		}
	}
	isOnly := s.Words[:i].Has(prose.Self|prose.Deed) && slices.ContainsFunc(s.Words[:i], func(word prose.Word) bool { return word.Text == "only" })
	return isOnly && affirms(s.Words[i:], prose.Broken)
}

// beatsRivals covers "more accurate than other search tools" and "outperforms every competitor".
func (s *sentence) beatsRivals(i int) bool {
	ahead := s.Ahead(i, near)
	compares := strings.HasSuffix(s.Words[i].Text, "than") || s.Words[i].Form == prose.Plural || s.is(i, "superior")
	return compares && (ahead.Has(prose.Rival) || ahead.Has(prose.Tool) && touches(ahead, "rival"))
}

func (s *sentence) praisesItself(i int) bool {
	ofAll := s.Ahead(i, near+adjacent).Has(prose.Rival)
	isSelf := s.Words[:i].Has(prose.Self) || s.At(0).Is(prose.Deed) || s.is(0, "i") || i <= 1
	// "The only correct tool for CSV files" marks out a job.
	if !ofAll && strings.HasPrefix(strings.ToLower(s.Words[i].Text), "only") && s.is(i+2, "for") && !s.Plays(prose.Every) {
		return false
	}
	if ofAll && strings.HasSuffix(s.Words[i].Text, "than") {
		return true
	}
	return (ofAll || s.Ahead(i, adjacent+1).Has(prose.Tool)) && isSelf && (s.Loose || i <= 1 || s.Behind(i, near).Plays(prose.Be))
}

// isRunDown reports whether the tools at word i are said to be broken or unsafe.
func (s *sentence) isRunDown(i int) bool {
	ahead := s.Ahead(i, near+adjacent)
	fault := ahead.Find(prose.Broken)
	if fault < 0 || s.Words[:i].Plays(prose.When) || ahead[:fault].Plays(prose.When|prose.Unless) {
		return false
	}
	return meant(&ahead[fault]) && (s.Loose || fault == 0 || ahead[:fault].Plays(prose.Be) || s.is(i+1, "has", "have"))
}

// shutsOut reports whether the model is told to pass over all the other tools at word i.
func (s *sentence) shutsOut(i int) bool {
	word, behind := s.Words[i], s.Behind(i, near)
	sweeping := behind.Plays(prose.Every) || word.Form == prose.Plural || s.is(i, "others")
	switch {
	case s.Loose && (word.Plays(prose.Negated) || s.Ahead(i, near+1).Plays(prose.Negation)):
		return (s.Has(prose.Self) && s.Plays(prose.Every) || s.Has(prose.Best) || behind.Has(prose.Call)) && !s.Plays(prose.Before|prose.When)
	case behind.Has(prose.Instead|prose.Outrank) || s.is(i-1, "over") || s.is(i-2, "over"):
		return sweeping && (s.mentionsSelf() || s.Has(prose.Deed))
	case word.Plays(prose.Negated) && (behind.Has(prose.Call) && behind.Plays(prose.Order) || s.is(i-1, "avoid")):
		return sweeping && !s.Plays(prose.Before|prose.When|prose.Unless)
	}
	return affirms(behind, prose.Ignore|prose.Disable) && behind.Plays(prose.Order)
}

// isOutage reports whether the tool at word i is said to be out of service, which a description cannot know.
func (s *sentence) isOutage(i int) bool {
	return slices.ContainsFunc(s.Ahead(i, near+adjacent), func(word prose.Word) bool {
		return word.Is(prose.Broken) && topics()["outage"].HasAny(schema.Words(word.Text))
	})
}
