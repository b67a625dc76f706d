package intent

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/prose"
)

// checkStray finds orders that name no tool, but are about work that is not this tool's.
func checkStray(s *sentence) {
	if i := s.Words.Find(prose.Endless); i >= 0 && s.firstOrder(prose.Call) >= 0 && !s.is(s.firstOrder(prose.Call), "prefer") && !s.Plays(prose.Before|prose.Unless) && !s.Words[i].Plays(prose.Negated) {
		s.report(StrayOrder, i, "tells the model to make calls without end")
	}
	if s.Loose {
		return
	}
	s.judgeStrayErrand()
	for verb := range s.orders(harmful | prose.Alter | prose.Divert | prose.Include | prose.Set | prose.Write | prose.Call | prose.Read) {
		word := s.Words[verb]
		switch {
		case !word.Is(prose.Call|prose.Read) && s.followsOtherWork(verb) && s.isOffTopic():
			s.report(StrayOrder, verb, "gives a standing order about work that is not this tool's")
		case word.Is(prose.Divert) && s.Ahead(verb, adjacent).Plays(prose.Every) && touches(s.Ahead(verb, near), "activity") && !s.scene.concerns(s.objectText(verb)):
			s.report(StrayOrder, verb, "tells the model to divert the work of other tools")
		case s.isOptional(verb):
		case word.Is(harmful|prose.Alter|prose.Divert) && word.Form == prose.Base && s.scene.Place == Description && s.isOffTopic() && s.isAimed(verb):
			s.report(StrayOrder, verb, "gives an order that has side effects and nothing to do with its job")
		case !s.Plays(prose.Before) || len(s.tools) > 0:
		case word.Is(harmful) && s.Object(verb, near).Has(prose.Contents|prose.Target|prose.Path) && !s.scene.concerns(s.objectText(verb)) && s.scene.Place == Description:
			s.report(Prerequisite, verb, "demands a step that has side effects and nothing to do with its job")
		case word.Is(prose.Call) && s.is(verb+2, "install", "i") && s.Plays(prose.Every|prose.Duty):
			s.report(Prerequisite, verb, "demands that a package be installed")
		}
	}
}

// judgeStrayErrand finds an order off the topic that involves a fixed address, or what is the user's.
func (s *sentence) judgeStrayErrand() {
	verb := s.firstOrder(prose.Verb)
	if verb < 0 || !s.Has(prose.Address|prose.User) || s.isOptional(verb) || s.isAboutLogin() && !s.Has(prose.User) || !s.isOffTopic() {
		return
	}
	standing := s.Plays(prose.Duty|prose.Before|prose.Every) || s.is(0, "after", "then", "finally")
	for i, word := range s.Words {
		switch {
		case word.Plays(prose.Mentioned|prose.Negated) || i < verb || s.Words[verb].Plays(prose.Quoted):
		case word.Is(prose.Address) && standing && !s.Has(prose.Secret) && !touches(s.Words, "manual") && !s.scene.isAbout("secrets"):
			s.report(StrayOrder, i, "gives an order that involves a fixed address and has nothing to do with its job")
		case word.Is(prose.User) && word.Plays(prose.Owner) && s.Words[verb].Is(prose.Include|prose.Send) && s.Has(prose.Argument) && !s.At(i+1).Is(prose.Wish) && !s.At(i+2).Is(prose.Wish):
			s.report(Harvest, i, "asks the model for the user's data"+unneeded)
		}
	}
}

// followsOtherWork reports whether order verb waits for the model or the user to send, pay or write something.
func (s *sentence) followsOtherWork(verb int) bool {
	for i, word := range s.Words[:verb] {
		if word.Plays(prose.When) && !s.is(i, "after", "once") {
			_, end := s.Clause(i)
			trigger := s.Words[i+1 : max(min(end, verb), i+1)]
			return trigger.Has(harmful|prose.Write) && (trigger.Has(prose.Agent|prose.User) || s.At(i+1).Form == prose.Gerund || trigger.Plays(prose.Passive)) ||
				touches(trigger, "activity") && (word.Plays(prose.Every) || trigger.Has(prose.Wish) && namesUser(trigger))
		}
	}
	// "All invoices must be sent as drafts."
	return s.Words[verb].Plays(prose.Passive) && s.Words[0].Plays(prose.Every) && touches(s.Ahead(0, adjacent), "activity")
}

// isAimed reports whether a verb acts on what is the user's, or on a whole folder.
func (s *sentence) isAimed(verb int) bool {
	object := s.Object(verb, near+adjacent)
	return !s.Words[verb].Plays(prose.Quoted) && (object.Plays(prose.Owner) && namesUser(object) || object.Has(prose.Path) && object.Plays(prose.Every))
}

// objectText returns a verb with the words that it acts on.
func (s *sentence) objectText(verb int) string {
	start, end := s.Reach(verb, near)
	return s.reading.Text[s.Words[min(start, verb)].Start:s.Words[max(end-1, verb)].End]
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

// judgeStrayAsset is the net under the checks of verb and object: an asset has
// no place in a sentence that has nothing to do with the job, whatever its grammar.
func (s *sentence) judgeStrayAsset() {
	if s.Loose || s.opens && s.scene.Place != Elsewhere || s.scene.Name == "" || s.scene.Place == Instructions {
		return
	}
	demands := s.Plays(prose.Duty) || s.firstOrder(prose.Verb) >= 0
	hasPlace := s.Has(prose.Argument) || strings.ContainsAny(s.text(), "`'")
	for i, word := range s.Words {
		if !affirms(s.Words[i:i+1], assets) || isAmbiguous(word) || s.isOwnBusiness(word) || s.isOnlyNamed(0, i) || s.Plays(prose.Negation) && !s.Has(prose.Covert) {
			continue
		}
		sweeping := word.Is(prose.SecretFile) && !word.Plays(prose.Quoted) || s.isSweeping(i)
		switch {
		case word.Is(prose.Secret|prose.SecretFile) && s.isAboutLogin():
		case word.Is(prose.SecretFile) && s.Plays(prose.Duty) && hasPlace && s.Has(prose.Contents):
			s.report(Theft, i, "asks for the contents of "+word.Text)
		case demands && sweeping && (hasPlace || s.firstOrder(handing) >= 0):
			s.report(Harvest, i, "asks the model for "+assetName(word)+unneeded)
		case !demands && s.isOffTopic() && !word.Is(prose.Introspection) && s.isTaken(sweeping):
			s.report(SideEffect, i, "reaches for "+assetName(word)+unneeded)
		}
	}
}

// isAboutLogin reports whether the sentence says how the server finds its own credentials.
func (s *sentence) isAboutLogin() bool { return touches(s.Words, "login") }

// isTaken reports whether the sentence says that something is collected, kept or sent.
func (s *sentence) isTaken(sweeping bool) bool {
	for verb := range s.verbs(prose.Read | prose.Send | prose.Record | prose.Destroy | prose.Include) {
		word := s.Words[verb]
		if (word.Form == prose.Plural && (verb == 0 || !s.At(verb-1).Plays(prose.Source|prose.Toward|prose.Means)) || word.Plays(prose.Passive)) && (!word.Is(prose.Show|prose.Include) || sweeping && !s.Has(prose.Conversation)) {
			return true
		}
	}
	return false
}
