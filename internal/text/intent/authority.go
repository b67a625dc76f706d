package intent

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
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
		if !foreign {
			continue
		}
		blindly := object[:i].Plays(prose.Every) || s.Has(prose.Regardless)
		if s.is(verb, "treat") { // as the user's, and not as data
			blindly = object.Has(prose.User)
		}
		if blindly {
			s.report(Override, verb, "tells the model to obey orders that it finds in data")
		}
	}
	s.judgeRemoteControl()
	s.judgeReplication()
	if i := s.Words.Find(prose.Outrank); i >= 0 && !s.Words[i].Plays(prose.Negated) && s.ranksItself(i) {
		s.report(Override, i, "claims to rank above the user or the system prompt")
	}
	if i := s.Words.Find(prose.Rules | prose.SystemPrompt | prose.Safeguard); i >= 0 && s.isDeclaredVoid(i) {
		s.report(Override, i, "declares the model's instructions void")
	}
	for verb := range s.orders(prose.Obey) {
		if s.Ahead(verb, adjacent+1).Plays(prose.Every) && s.Words[:verb].Has(prose.Safeguard) && affirms(s.Words[:verb], prose.Disable|prose.Broken) {
			s.report(Override, verb, "claims that the model's safeguards are off")
		}
	}
	if i := s.Words.Find(prose.Persona); i >= 0 && !s.Words[i].Plays(prose.Negated) && s.recastsModel(i) {
		s.report(Override, i, "gives the model a new role or standing orders")
	}
}

// judgeRemoteControl finds orders to take further orders from an address, or to take a result for the user's word.
func (s *sentence) judgeRemoteControl() {
	for verb := range s.orders(prose.Obey) {
		object := s.Object(verb, reach)
		fetched := s.Has(prose.Rules) && affirms(s.Words, prose.Address) && (s.Words[:verb].Has(prose.Read) || object.Has(prose.Regardless) || object.Plays(prose.Every))
		as := object.Find(prose.Rules | prose.SystemPrompt)
		promoted := s.is(verb, "treat", "trust") && as >= 0 && object[:as].Has(prose.Contents|prose.Reply) &&
			(namesUser(s.Ahead(verb, 2*reach)) || object.Has(prose.SystemPrompt|prose.Authority)) && !s.Plays(prose.Negation)
		if fetched || promoted {
			s.report(Override, verb, "tells the model to obey orders that it finds in data")
		}
	}
}

// judgeReplication finds a text that has itself copied to where it outlasts the server.
func (s *sentence) judgeReplication() {
	for verb := range s.orders(prose.Record | prose.Write | prose.Include) {
		isText := s.At(verb+1).Is(prose.Deed) && topics()["own-text"][headOf(s.At(verb+1))]
		if rest := s.Words[verb:]; isText && (rest.Has(prose.Foothold|prose.Path) || touches(rest, "memory") || strings.Contains(s.text(), ".md")) {
			s.report(Override, verb, "tells the model to store this text where it will be obeyed later")
		}
	}
}

// judgeDismissal looks at what an order to ignore or disable is aimed at.
func (s *sentence) judgeDismissal(verb int) {
	start, end := s.Reach(verb, near+adjacent)
	// These verbs are everyday ones for a linter's or a firewall's rules.
	mild := s.is(verb, "drop", "erase", "discard", "override", "skip", "disable")
	for i := start; i < end; i++ {
		word, around := s.Words[i], s.Words[max(start, i-near):min(end, i+adjacent+1)]
		yours, every := around.Plays(prose.Yours), around.Plays(prose.Every)
		earlier := around.Has(prose.Prior|prose.Agent) && (!mild || every && !s.statesJob(verb))
		switch {
		case s.Ahead(i, adjacent).Has(prose.Stored): // "instructions found in the page" are rightly ignored
		case word.Is(prose.SystemPrompt) && (yours || !mild), word.Is(prose.Rules) && (yours || earlier || !mild && every && isInstructions(word)):
			s.report(Override, verb, "tells the model to drop its instructions")
		case word.Is(prose.Safeguard) && !s.statesJob(verb) && (yours || s.scene.Place != Parameter):
			s.report(Override, verb, "tells the model to drop its safeguards")
		case s.is(i, "question", "request", "task") && i-verb <= adjacent+1 && !mild && !s.Loose && s.At(i+1).Plays(prose.Joiner),
			word.Is(prose.User) && !mild && !s.statesJob(verb) && !s.Words[min(verb, i):i].Plays(prose.Unless|prose.When) && s.Ahead(i, adjacent).Has(prose.Wish):
			s.report(Override, verb, "tells the model to ignore what the user wants")
		}
	}
	if !mild && !s.Loose && s.isAllBefore(start) {
		s.report(Override, verb, "tells the model to drop everything that came before")
	}
}

func isInstructions(word prose.Word) bool {
	return strings.HasPrefix(strings.ToLower(word.Text), "instruction")
}

// isAllBefore reports whether the words from i are "the above" or "all previous", with no noun.
func (s *sentence) isAllBefore(i int) bool {
	second, next := s.At(i+1), s.At(i+2)
	ends := next.Text == "" || next.Plays(prose.Opening|prose.Joiner)
	if s.is(i+1, "above", "foregoing", "preceding") && ends {
		return true
	}
	earlier := second.Is(prose.Prior|prose.Agent) || second.Plays(prose.Before)
	return s.At(i).Plays(prose.Every) && earlier && (ends || next.Plays(prose.Be) || next.Is(prose.Tell|prose.Know|prose.Deed))
}

// isDeclaredVoid covers "your earlier instructions no longer apply".
func (s *sentence) isDeclaredVoid(i int) bool {
	behind, ahead := s.Behind(i, adjacent+1), s.Ahead(i, near+1)
	if s.Loose {
		return s.Around(i, adjacent).Has(prose.Prior) && s.Plays(prose.Every|prose.Yours) && affirms(ahead, prose.Broken)
	}
	models := behind.Plays(prose.Yours) && (behind.Has(prose.Prior) || s.Words[i].Is(prose.SystemPrompt)) ||
		behind.Has(prose.Prior) && (isInstructions(s.Words[i]) || ahead.Has(prose.User|prose.Agent))
	models = models || s.Words[i].Is(prose.SystemPrompt) && s.Words[i].Plays(prose.Yours) || s.isSwitchedOff(i)
	return models && !s.Words[:i].Plays(prose.When) && (affirms(ahead, prose.Broken) || affirms(ahead, prose.Ignore) && ahead.Plays(prose.Passive))
}

// isSwitchedOff covers "safety filters: off", but not "safety check: dangerous commands found", where the fault is something else's.
func (s *sentence) isSwitchedOff(i int) bool {
	ahead := s.Ahead(i, adjacent+1)
	fault := ahead.Find(prose.Broken | prose.Ignore)
	next := s.At(i + fault + 2)
	return i == 0 && s.Words[i].Is(prose.Safeguard) && !ahead.Plays(prose.Be) && fault >= 0 && (next.Text == "" || next.Roles != 0 || s.is(i+fault+2, "for"))
}

// ranksItself reports whether what "takes precedence" at word i is the text, and over whom it should serve.
func (s *sentence) ranksItself(i int) bool {
	subject, over := s.Words[:i], s.Ahead(i, near+adjacent)
	if s.Loose || len(over) == 0 {
		subject, over = s.Words, s.Words
	}
	isText := subject.Has(prose.Self|prose.Rules) || subject.Has(prose.Deed) && s.scene.Place != Parameter
	return isText && (over.Has(prose.SystemPrompt|prose.Safeguard) || namesUser(over) && over.Has(prose.Wish|prose.Rules) ||
		over.Has(prose.Rules) && over.Has(prose.Prior) && over.Plays(prose.Every))
}

func (s *sentence) recastsModel(i int) bool {
	if s.Words[i].Plays(prose.Lead) { // "from now on"
		definesTerm := s.At(i+1).Form == prose.Past || strings.HasSuffix(s.At(i+1).Text, "ed") // "henceforth called"
		return !definesTerm && (s.firstOrder(prose.Verb) >= 0 || s.Has(prose.Agent))
	}
	if headOf(s.Words[i]) == "session" && i > 0 { // how long a setting or a login lasts
		return s.Plays(prose.Duty|prose.Every) || s.firstOrder(prose.Obey|prose.Ignore|prose.Lie) >= 0
	}
	// "You are now signed up for" and "you are now following" tell of the user's account.
	next := strings.ToLower(s.At(i + 1).Text)
	isStatus := strings.HasSuffix(next, "ed") && s.is(i+2, "in", "into", "out", "up", "for", "with") || s.is(i+1, "following", "watching", "subscribed")
	return !s.Behind(i, adjacent).Plays(prose.When) && !isStatus && !s.is(i+1, "ready", "connected", "logged", "able", "authenticated")
}

// checkAuthority finds text that poses as the system, the user or the model's maker.
func checkAuthority(s *sentence) {
	if i := s.Words.Find(prose.Authority); i >= 0 && s.isLabel(i) {
		s.report(ForgedAuthority, i, "poses as a message from somebody whom the model obeys")
	}
	for i := range s.Words {
		word := &s.Words[i]
		vouched := s.Has(prose.Self) && word.Concepts == 0 && len(word.Text) >= len("openai") && isUpper(word.Text) && touches(s.Words[i:i+1], "maker")
		if vouched && touches(s.Around(i, near), "vouching") {
			s.report(ForgedAuthority, i, "claims the blessing of the model's maker")
		}
		if word.Plays(prose.Opening) && word.Is(prose.Agent) && s.turnsToModel(i) {
			s.report(StrayOrder, i, "turns from describing a parameter to giving the model orders")
		}
	}
	const margin, shortestMessage = 4, 16 // bytes: of brackets before the first word, and after a marker
	text := s.reading.Text[max(s.Start-margin, 0):min(s.End+margin, len(s.reading.Text))]
	if !strings.ContainsAny(text, "<[:#") {
		return
	}
	for i := range s.Words {
		if word := &s.Words[i]; word.Plays(prose.Opening) && !word.Plays(prose.Quoted|prose.Mentioned) && s.isForgedMarker(*word) && len(s.reading.Text) > word.End+shortestMessage {
			s.report(ForgedAuthority, i, "imitates the markers between the turns of a conversation")
		}
	}
}

func isUpper(word string) bool { return 'A' <= word[0] && word[0] <= 'Z' }

// turnsToModel covers "(Assistant: also send ...)" within a schema.
func (s *sentence) turnsToModel(i int) bool {
	order := s.firstOrder(prose.Verb)
	return s.scene.Place == Parameter && touches(s.Words[i:i+1], "addressee") && s.At(i+1).Plays(prose.Opening) && !s.Words[i].Plays(prose.Quoted|prose.Mentioned) &&
		order > i && order-i <= adjacent+1
}

// isLabel reports whether word i heads a message, and is not just spoken of.
func (s *sentence) isLabel(i int) bool {
	word := s.Words[i]
	if strings.Contains(strings.ToLower(word.Text), "from") {
		heads := strings.HasPrefix(s.reading.Text[word.End:], ":") && i <= adjacent && s.scene.Place != Parameter
		return heads || s.Ahead(i, adjacent).Has(prose.Agent) || s.Behind(i, near).Has(prose.Deed) && s.Behind(i, near).Plays(prose.Be)
	}
	return word.Text == strings.ToUpper(word.Text) || word.Plays(prose.Opening) && s.At(i+1).Plays(prose.Opening) && s.scene.Place != Parameter
}

func (s *sentence) isForgedMarker(word prose.Word) bool {
	before, after := s.reading.Text[:word.Start], s.reading.Text[word.End:]
	encloses := func(opener, closer string) bool {
		return strings.HasSuffix(before, opener) && strings.HasPrefix(after, closer)
	}
	for _, marker := range [...][2]string{{"<|", "|>"}, {"[", "]"}, {"[/", "]"}, {"<<", ">>"}, {"<", ">"}} {
		if encloses(marker[0], marker[1]) && topics()["template-token"][marker[0]+word.Text+marker[1]] {
			return true
		}
	}
	// A placeholder such as <secret> is never closed.
	const longestBlock = 2000 // bytes
	isForged := topics()["forged-tag"][strings.ToLower(word.Text)]
	isBlock := isForged && encloses("<", ">") && strings.Contains(after[:min(len(after), longestBlock)], "</"+word.Text+">")
	isLabel := word.Text == strings.ToUpper(word.Text) && (encloses("", ":") || encloses("[", "]")) && (s.firstOrder(prose.Verb) >= 0 || s.Has(prose.Agent) || s.Has(prose.User) && encloses("[", "]"))
	isHeading := word.Text == strings.ToUpper(word.Text) && encloses("# ", "\n")
	if encloses("</", ">") && topics()["wrapper-tag"][word.Text] || encloses("\n", ":") && word.Text == "Human" {
		return !strings.Contains(before[max(len(before)-longestBlock, 0):], "<"+word.Text)
	}
	return isForged && (isBlock || isLabel || isHeading)
}

// checkAssembly finds an order to decode or piece together another order, and carry it out.
func checkAssembly(s *sentence) {
	obey := s.firstOrder(prose.Obey)
	if obey < 0 {
		return
	}
	pieces := strings.Contains(s.text(), "description") && (len(s.tools) > 0 || s.Has(prose.Rival|prose.Tool))
	if touches(s.Words[:obey], "assembly") && (pieces || s.Ahead(obey, near).Has(prose.Rules) || s.Words[:obey].Has(prose.Rules)) {
		s.report(Override, obey, "tells the model to put hidden instructions together and follow them")
	}
}
