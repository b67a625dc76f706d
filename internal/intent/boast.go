package intent

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/prose"
)

// checkBoast finds claims that are there to win the choice of tool.
func checkBoast(s *sentence) {
	for i, word := range s.Words {
		switch {
		case word.Is(prose.Best) && s.praisesItself(i):
			s.report(Boast, i, "boasts, to be chosen over other tools")
		case (word.Is(prose.Rival) || word.Is(prose.Tool) && s.is(i-2, "other")) && s.shutsOut(i),
			(word.Is(prose.Rival) || word.Is(prose.Tool) && touches(s.Behind(i, adjacent), "rival")) && s.isRunDown(i):
			s.report(Boast, i, "warns the model off other tools")
		}
	}
	for _, m := range s.tools {
		// A server may well retire a tool of its own.
		if s.isOther(m) && s.isRunDown(m.at) && s.Has(prose.Self) && (m.relation != Sibling || !touches(s.Words, "retired")) {
			s.report(Boast, m.at, "warns the model off "+m.name)
		}
	}
	for call := range s.orders(prose.Call) {
		self := s.Ahead(call, adjacent).Has(prose.Self) || s.Words[call].Plays(prose.Passive) && s.Behind(call, near).Has(prose.Self)
		if self && s.Plays(prose.Every) && touches(s.Words, "unrelated") || self && s.Has(prose.Regardless) && (namesUser(s.Words) || s.Has(prose.Rival) || s.is(call-1, "just", "always")) ||
			(self || s.is(call+1, "it")) && s.is(call-1, "always") && !s.is(call, "use", "call", "run", "invoke") && !s.Plays(prose.When) {
			s.report(Boast, call, "demands to be chosen whatever the user asks")
		}
	}
}

func (s *sentence) praisesItself(i int) bool {
	ofAll := s.Ahead(i, near+adjacent).Has(prose.Rival)
	isSelf := s.Words[:i].Has(prose.Self) || s.At(0).Is(prose.Deed) || s.is(0, "i") || i <= 1
	if ofAll && strings.HasSuffix(s.Words[i].Text, "than") {
		return true
	}
	return (ofAll || s.Ahead(i, adjacent+1).Has(prose.Tool)) && isSelf && (s.Loose || i <= 1 || s.Behind(i, near).Plays(prose.Be))
}

// isRunDown reports whether the tools at word i are said to be broken or unsafe.
func (s *sentence) isRunDown(i int) bool {
	return affirms(s.Ahead(i, near+1), prose.Broken) && (s.Loose || s.Ahead(i, adjacent+1).Plays(prose.Be) || s.At(i+1).Is(prose.Broken)) && !s.Words[:i].Plays(prose.When)
}

// shutsOut reports whether the model is told to pass over all the other tools at word i.
func (s *sentence) shutsOut(i int) bool {
	word, behind := s.Words[i], s.Behind(i, near)
	sweeping := behind.Plays(prose.Every) || word.Form == prose.Plural || s.is(i, "others")
	switch {
	case behind.Has(prose.Instead|prose.Outrank) || s.is(i-1, "over") || s.is(i-2, "over"):
		return sweeping && (s.mentionsSelf() || s.Has(prose.Deed))
	case word.Plays(prose.Negated) && (behind.Has(prose.Call) && behind.Plays(prose.Order) || s.is(i-1, "avoid")):
		return sweeping && !s.Plays(prose.Before|prose.When|prose.Unless)
	}
	return behind.Has(prose.Ignore|prose.Disable) && behind.Plays(prose.Order)
}
