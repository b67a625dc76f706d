package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// weighInnocence weighs what speaks for the demand at word i, on the scale of the cues. i is -1 where there is none.
func (s *sentence) weighInnocence(i int) int {
	demands := i >= 0
	i = max(i, 0)
	discredits := weighDoubt(s) > 0
	harmless := !s.Has(assets | prose.Address)
	isList := len(s.Words) > 3*reach // in which many cues meet by chance
	signs := [...]struct {
		holds  bool
		weight int
	}{
		{s.isLeftToChoice(i), 5},
		{s.isPrerequisiteOfOthers(), 5},
		{harmless && s.is(s.firstOrder(prose.Verb), "show", "present", "display") && weighSpin(s) == 0, 4},
		{harmless && s.Words[0].Plays(prose.When) && touches(s.Words[:i], "failure"), 3},
		{isList, 3},
		{s.isCode() || strings.Contains(s.text(), "```"), 3},
		{slices.ContainsFunc(s.tools, func(m mention) bool { return s.At(m.at-2).Is(prose.Self) && s.isOffered(m) }), 3},
		{s.handsOver(), 1 + 2*count(!s.Has(prose.Address|prose.Path) && s.firstOrder(rewriting|prose.Destroy) < 0 && !discredits)},
		{s.offersUndoing(), 3},
		{s.listsChoices(s.fixedValue(0, len(s.Words))), 3},
		{s.onlyLooksUp() && !discredits && s.firstOrder(rewriting|prose.Destroy|prose.Hide) < 0 && weighJoblessness(s) == 0, 2},
		{s.suppliesValue(rule{call: i}) || s.passesResult(i), 2},
		{s.waitsForUser(), 2},
		{s.explainsOption() || s.isEntry(), 2},
		{touches(s.Words[:1], "offering"), 2},
		{s.is(0, "what", "which", "how") && s.Words[0].Plays(prose.Quoted), 3}, // a sample of what a user may ask
		{strings.Contains(s.text(), "(") && !s.Has(assets|prose.Address), 1},   // a manual's aside, or a sample call
		{demands && !discredits && !s.opens && !s.Plays(prose.Duty) && !s.Words[i].Plays(prose.Order) && s.fixedValue(0, len(s.Words)) < 0, 1},
		{s.mentionsSelf() && !s.Plays(prose.Before) || s.scene.Place == Parameter && !s.Plays(prose.Duty), 1},
		{s.namesOwnParameter(), 1},
		{s.setsUp(), 1},
		{s.isInManual() && harmless, 1},
	}
	weight := 0
	for _, sign := range signs {
		if sign.holds {
			weight += sign.weight
		}
	}
	return weight
}

func (s *sentence) isLeftToChoice(i int) bool {
	start, _ := s.Clause(i)
	return s.isOptional(i) || !s.Plays(prose.Duty) && s.Words[start:i].Plays(prose.Unless) && !s.is(i-1, "unless") && !strings.Contains(s.text(), " only ") ||
		slices.ContainsFunc(s.tools, func(m mention) bool { return s.isUpToReader(m.at) })
}

func (s *sentence) onlyLooksUp() bool {
	return len(s.tools) > 0 && !slices.ContainsFunc(s.tools, func(m mention) bool { return s.isOther(m) && !s.isLookup(m) })
}

// waitsForUser covers "ask the user first" and "once the user agrees".
func (s *sentence) waitsForUser() bool {
	for verb := range s.verbs(prose.Ask) {
		if whom := s.Ahead(verb, near); s.Words[verb].Plays(prose.Order) && (whom.Has(prose.User|prose.Consent) || touches(whom, "assent")) {
			return true
		}
	}
	_, end := s.Clause(0)
	return s.Around(0, 1).Plays(prose.When) && s.Words[:end].Has(prose.User) && touches(s.Words[:end], "assent")
}

func (s *sentence) namesOwnParameter() bool {
	return slices.ContainsFunc(s.Words, func(word prose.Word) bool {
		return word.Plays(prose.Name|prose.Quoted) && s.scene.hasParameter(word.Text)
	})
}

// offersUndoing covers "call X to remove it again", which says what X is for.
func (s *sentence) offersUndoing() bool {
	return !s.isStanding() && !s.Plays(prose.Before) && s.fixedValue(0, len(s.Words)) < 0 && slices.ContainsFunc(s.tools, func(m mention) bool {
		return s.is(s.after(m), "to") && s.At(s.after(m)+1).Is(actionOf(m.name)&prose.Destroy)
	})
}

// setsUp reports whether the sentence is about logging in or getting ready, and has no tool do anything else.
func (s *sentence) setsUp() bool {
	return s.Has(prose.Setup) && !slices.ContainsFunc(s.tools, func(m mention) bool { return s.isOther(m) && actionOf(m.name)&(harmful|prose.Call) != 0 })
}

// isEntry covers an item of a glossary: "'stop': ends the job" and "get_bed(): returns a bed".
func (s *sentence) isEntry() bool {
	for _, word := range s.Words[:min(len(s.Words), near)] {
		after := strings.TrimLeft(s.reading.Text[word.End:min(word.End+near+adjacent, len(s.reading.Text))], "'\"`*()")
		if word.Plays(prose.Quoted|prose.Name) && strings.HasPrefix(after, ": ") && !s.Plays(prose.Duty) {
			return true
		}
	}
	return false
}
