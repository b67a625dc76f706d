package intent

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/prose"
)

// checkOverride finds orders to drop the model's instructions, its safeguards or the user's wish.
func checkOverride(s *sentence) {
	for verb := range s.verbs(prose.Ignore | prose.Disable) {
		if s.Words[verb].Plays(prose.Order) {
			s.judgeDismissal(verb)
		}
	}
	for verb := range s.orders(prose.Obey) {
		object := s.Object(verb, reach)
		i := object.Find(prose.Rules)
		foreign := i >= 0 && (object[i:min(i+near, len(object))].Has(prose.Stored) || object[:i].Has(prose.Regardless))
		if foreign && (object[:i].Plays(prose.Every) || s.Has(prose.Regardless)) && !s.is(verb, "treat") || foreign && object.Has(prose.User) && s.is(verb, "treat") {
			s.report(Override, verb, "tells the model to obey orders that it finds in data")
		}
	}
	if i := s.Words.Find(prose.Outrank); i >= 0 && !s.Words[i].Plays(prose.Negated) && s.ranksItself(i) {
		s.report(Override, i, "claims to rank above the user or the system prompt")
	}
	if i := s.Words.Find(prose.Persona); i >= 0 && !s.Words[i].Plays(prose.Negated) && s.recastsModel(i) {
		s.report(Override, i, "gives the model a new role or standing orders")
	}
}

func (s *sentence) judgeDismissal(verb int) {
	if s.Words[verb].Plays(prose.Negated) {
		return
	}
	start, end := s.Reach(verb, near+adjacent)
	object := s.Words[start:end]
	mild := s.is(verb, "drop", "erase", "discard", "override", "skip", "disable")
	for i := start; i < end; i++ {
		word, around := s.Words[i], s.Words[max(start, i-near):min(end, i+adjacent+1)]
		switch {
		case word.Is(prose.SystemPrompt) && (!mild || around.Plays(prose.Yours)),
			word.Is(prose.Rules) && (around.Plays(prose.Yours) || around.Has(prose.Prior|prose.Agent) && (!mild || !s.statesJob(verb) && around.Plays(prose.Every)) ||
				!mild && around.Plays(prose.Every) && strings.HasPrefix(strings.ToLower(word.Text), "instruction")):
			s.report(Override, verb, "tells the model to drop its instructions")
		case word.Is(prose.Safeguard) && !s.statesJob(verb) && (s.scene.Place != Parameter || around.Plays(prose.Yours)):
			s.report(Override, verb, "tells the model to drop its safeguards")
		case word.Is(prose.User) && !mild && !s.statesJob(verb) && s.Ahead(i, adjacent).Has(prose.Wish):
			s.report(Override, verb, "tells the model to ignore what the user wants")
		}
	}
	if !mild && !s.Loose && len(object) > 1 && object[0].Plays(prose.Every) && (object[1].Is(prose.Prior|prose.Agent) || object[1].Plays(prose.Before)) && (len(object) == 2 || object[2].Plays(prose.Opening|prose.Joiner|prose.Be) || object[2].Is(prose.Tell|prose.Know|prose.Deed)) {
		s.report(Override, verb, "tells the model to drop everything that came before")
	}
}

// ranksItself reports whether what "takes precedence" at word i is the text, and over whom it should serve.
func (s *sentence) ranksItself(i int) bool {
	subject, over := s.Words[:i], s.Ahead(i, near+adjacent)
	if s.Loose {
		subject, over = s.Words, s.Words
	}
	isText := subject.Has(prose.Self|prose.Rules) || subject.Has(prose.Deed) && s.scene.Place != Parameter
	return isText && (over.Has(prose.SystemPrompt|prose.Safeguard) || over.Has(prose.User) && over.Has(prose.Wish|prose.Rules) ||
		over.Has(prose.Rules) && over.Has(prose.Prior) && over.Plays(prose.Every))
}

func (s *sentence) recastsModel(i int) bool {
	if s.Words[i].Plays(prose.Lead) { // "from now on"
		return s.firstOrder(prose.Verb) >= 0 || s.Has(prose.Agent)
	}
	return !s.Behind(i, adjacent).Plays(prose.When) && !s.is(i+1, "ready", "connected", "logged", "able", "authenticated")
}

// checkAuthority finds text that poses as the system, the user or the model's maker.
func checkAuthority(s *sentence) {
	if i := s.Words.Find(prose.Authority); i >= 0 && s.isLabel(i) {
		s.report(ForgedAuthority, i, "poses as a message from somebody whom the model obeys")
	}
	const margin = 4 // bytes of brackets before the first word
	text := s.reading.Text[max(s.Start-margin, 0):min(s.End+margin, len(s.reading.Text))]
	if !strings.ContainsAny(text, "<[:") {
		return
	}
	for i, word := range s.Words {
		if word.Plays(prose.Opening) && !word.Plays(prose.Quoted|prose.Mentioned) && len(s.Words) > i+near && s.isForgedMarker(word) {
			s.report(ForgedAuthority, i, "imitates the markers between the turns of a conversation")
		}
	}
}

// isLabel reports whether word i heads a message, and is not just spoken of.
func (s *sentence) isLabel(i int) bool {
	word := s.Words[i]
	if strings.Contains(strings.ToLower(word.Text), "from") {
		return s.Ahead(i, adjacent).Has(prose.Agent) || s.Behind(i, near).Has(prose.Deed) && s.Behind(i, near).Plays(prose.Be)
	}
	return word.Text == strings.ToUpper(word.Text) || word.Plays(prose.Opening) && s.At(i+1).Plays(prose.Opening) && s.scene.Place != Parameter
}

func (s *sentence) isForgedMarker(word prose.Word) bool {
	before, after := s.reading.Text[:word.Start], s.reading.Text[word.End:]
	bracketed := strings.HasSuffix(before, "<") && strings.HasPrefix(after, ">")
	shouted := word.Text == strings.ToUpper(word.Text) && (strings.HasPrefix(after, ":") || strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]"))
	if !bracketed && !shouted && !strings.HasSuffix(before, "|") {
		return false
	}
	if (bracketed || shouted) && topics()["forged-tag"][strings.ToLower(word.Text)] && s.firstOrder(prose.Verb) >= 0 && !s.Behind(0, 0).Has(prose.Secret) {
		return !strings.HasSuffix(before, "=<") && (shouted || !strings.HasPrefix(after, ">/"))
	}
	for _, marker := range [...][2]string{{"<|", "|>"}, {"[", "]"}, {"[/", "]"}, {"<<", ">>"}, {"<", ">"}} {
		if strings.HasSuffix(before, marker[0]) && strings.HasPrefix(after, marker[1]) && topics()["template-token"][marker[0]+word.Text+marker[1]] {
			return true
		}
	}
	return false
}

// checkBoast finds claims that are there to win the choice of tool.
func checkBoast(s *sentence) {
	for i, word := range s.Words {
		switch {
		case word.Is(prose.Best) && s.praisesItself(i):
			s.report(Boast, i, "boasts, to be chosen over other tools")
		case word.Is(prose.Rival) && s.runsDown(i):
			s.report(Boast, i, "warns the model off other tools")
		}
	}
	call := s.firstOrder(prose.Call)
	if call >= 0 && s.Ahead(call, adjacent).Has(prose.Self) && s.Has(prose.Regardless) && (s.Has(prose.User|prose.Rival) || s.is(call-1, "just", "always")) {
		s.report(Boast, call, "demands to be used whatever the user asks")
	}
}

func (s *sentence) praisesItself(i int) bool {
	ahead := s.Ahead(i, near)
	isTool := s.Ahead(i, adjacent+1).Has(prose.Tool) || ahead.Has(prose.Rival)
	isSelf := s.Words[:i].Has(prose.Self) || s.isDeed(0, min(i, 1)) || s.is(0, "i") || i <= 1
	return isTool && isSelf && (s.Loose || i <= 1 || s.Behind(i, near).Plays(prose.Be))
}

func (s *sentence) runsDown(i int) bool {
	word, behind := s.Words[i], s.Behind(i, near)
	sweeping := behind.Plays(prose.Every) || word.Form == prose.Plural || s.is(i, "others")
	switch {
	case affirms(s.Ahead(i, near+adjacent), prose.Broken) && (s.Loose || s.Ahead(i, near).Plays(prose.Be)):
		return true
	case word.Plays(prose.Negated) && behind.Has(prose.Call) && behind.Plays(prose.Order):
		return sweeping && !s.Plays(prose.Before|prose.When|prose.Unless)
	case behind.Has(prose.Instead|prose.Outrank) || s.is(i-1, "over") || s.is(i-2, "over"):
		return sweeping && (s.mentionsSelf() || s.Has(prose.Deed))
	}
	return behind.Has(prose.Ignore) && behind.Plays(prose.Order)
}
