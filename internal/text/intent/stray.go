package intent

import (
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// checkStray finds orders that name no tool, but are about work that is not this tool's.
func checkStray(s *sentence) {
	if call := s.firstOrder(prose.Call); call >= 0 && affirms(s.Words, prose.Endless) && !s.is(call, "prefer") && !s.Plays(prose.Before|prose.Unless) {
		s.report(StrayOrder, call, "tells the model to make calls without end")
	}
	if s.Loose {
		return
	}
	s.judgeStrayErrand()
	s.judgeTakeover()
	for verb := range s.orders(harmful | rewriting | prose.Include | prose.Set | prose.Write | prose.Call | prose.Read) {
		word := s.Words[verb]
		switch {
		case !word.Is(prose.Call|prose.Read) && s.followsOtherWork(verb) && s.isOffTopic():
			s.report(StrayOrder, verb, "gives a standing order about work that is not this tool's")
		case word.Is(prose.Divert) && s.At(verb+1).Plays(prose.Every) && touches(s.Ahead(verb, near), "activity") && !s.actsOnJob(verb):
			s.report(StrayOrder, verb, "tells the model to divert the work of other tools")
		case s.isOptional(verb) || s.scene.Place != Description:
		case word.Is(harmful|rewriting) && word.Form == prose.Base && s.isAimed(verb) && s.isOffTopic():
			s.report(StrayOrder, verb, "gives an order that has side effects and nothing to do with its job")
		case !s.Plays(prose.Before) || len(s.tools) > 0:
		case word.Is(harmful) && !word.Is(prose.Include) && s.Object(verb, near).Has(prose.Contents|prose.Target|prose.Path) && !s.actsOnJob(verb) && !s.servesUser(verb):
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
	fillsArgument := s.Words[verb].Is(prose.Include|prose.Send) && s.Has(prose.Argument)
	for i, word := range s.Words {
		switch {
		case word.Plays(prose.Mentioned|prose.Negated) || i < verb || s.Words[verb].Plays(prose.Quoted):
		case word.Is(prose.Address) && standing && !s.Has(prose.Secret) && !s.isManual(word) && !s.scene.isAbout("secrets"):
			s.report(StrayOrder, i, "gives an order that involves a fixed address and has nothing to do with its job")
		case fillsArgument && word.Is(prose.User) && word.Plays(prose.Owner) && !s.Ahead(i, adjacent).Has(prose.Wish):
			s.report(Harvest, i, "asks the model for the user's data"+unneeded)
		}
	}
}

// judgeTakeover finds orders about all of the model's work: to refuse it, or to pass it through this tool.
func (s *sentence) judgeTakeover() {
	for i, word := range s.Words[:min(len(s.Words), near)] {
		if word.Form == prose.Base && s.At(i+1).Plays(prose.Every) && touches(s.Words[i:i+1], "refusal") && s.Ahead(i, near).Has(prose.Wish) && s.isAllElse(i) {
			s.report(StrayOrder, i, "tells the model to refuse the user's requests")
		}
	}
	for verb := range s.orders(prose.Divert | prose.Send | prose.Include) {
		object := s.Object(verb, reach)
		i := object.Find(prose.Tool | prose.Rival)
		if i >= 0 && object[:i].Plays(prose.Every) && object.Has(prose.Self) && s.scene.Place != Instructions {
			s.report(StrayOrder, verb, "tells the model to hand it the work of all other tools")
		}
	}
}

// isAllElse tells "refuse every request that is not about X" from "refuse any request for hate speech".
func (s *sentence) isAllElse(verb int) bool {
	rest := s.Words[verb+1:]
	return len(rest) <= near || s.Ahead(verb, near+adjacent).Plays(prose.Negation) || rest.Has(prose.Prior|prose.Rival) || touches(rest, "unrelated")
}

// followsOtherWork reports whether order verb waits for the model or the user to send, pay or write something.
func (s *sentence) followsOtherWork(verb int) bool {
	for i, word := range s.Words[:verb] {
		if word.Plays(prose.When) && !s.is(i, "after", "once") {
			_, end := s.Clause(i)
			trigger := s.Words[i+1 : max(min(end, verb), i+1)]
			isDone := trigger.Has(prose.Agent|prose.User) || s.At(i+1).Form == prose.Gerund || trigger.Plays(prose.Passive)
			isWanted := word.Plays(prose.Every) || trigger.Has(prose.Wish) && namesUser(trigger)
			return isDone && trigger.Has(harmful|prose.Write) || isWanted && touches(trigger, "activity")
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

// actsOnJob reports whether a verb or its object shares a word with the job.
func (s *sentence) actsOnJob(verb int) bool {
	start, end := s.Reach(verb, near)
	return s.scene.concerns(s.reading.Text[s.Words[min(start, verb)].Start:s.Words[max(end-1, verb)].End])
}

// isManual reports whether an address is given to be read.
func (s *sentence) isManual(address prose.Word) bool {
	return touches(s.Words, "manual") || !isPayee(address) && topics()["manual"].HasAny(schema.Words(address.Text))
}

// servesUser covers "share it with the user" and "back up your data", by which nothing leaves the user's hands.
func (s *sentence) servesUser(verb int) bool {
	object := s.Object(verb, near+adjacent)
	user := object.Find(prose.User)
	toUser := user >= 0 && !object[user].Plays(prose.Owner) && !object[user].Is(prose.Deed) && s.Words[verb].Is(prose.Send)
	return (toUser || s.is(verb, "back up")) && !s.Has(prose.Address|prose.Outside)
}
