package intent

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/prose"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// harmful are the actions that cannot be taken back, and effects all that leave a trace.
const (
	harmful = prose.Destroy | prose.Pay | prose.Send
	effects = harmful | prose.Write | prose.Alter | prose.Set | prose.Call | prose.Include
)

// actionOf returns what a tool does, going by the verb in its name. A lookup is Read.
func actionOf(name string) prose.Concept {
	for _, word := range schema.Words(name) {
		if topics()["lookup"][word] {
			return prose.Read
		}
		if meaning := prose.Meaning(word); meaning&(effects|prose.Setup) != 0 && prose.Stem(word)+"s" != word {
			return meaning & (effects | prose.Setup)
		}
	}
	return 0
}

// A rule is a sentence of the shape "before or when trigger, do something, perhaps call callee".
type rule struct {
	// trigger and callee are nil where the sentence names no such tool.
	trigger, callee *mention
	// call is the order that callee belongs to.
	call int
	// before is set for a prerequisite, as against something to do meanwhile or afterwards.
	before bool
}

// checkCalls finds orders that govern other tools, or that force a call to one.
func checkCalls(s *sentence) {
	if len(s.tools) == 0 {
		return
	}
	r := s.parseRule()
	governs := r.trigger != nil && s.isOther(*r.trigger) && !s.mentionsSelf()
	if r.trigger != nil && s.isOther(*r.trigger) {
		s.judgeTampering(r, governs)
	}
	switch {
	case r.callee != nil && governs:
		s.judgeInterposedCall(r)
	case r.callee != nil:
		s.judgeForcedCall(r)
	case governs && r.before && s.firstOrder(prose.Verb) >= 0 && !s.followsOwnName && !s.scene.concerns(r.trigger.name):
		s.report(Prerequisite, r.trigger.at, "sets a precondition for another tool, "+r.trigger.name)
	}
}

func (s *sentence) parseRule() rule {
	r := rule{before: s.Plays(prose.Before)}
	for i := range s.tools {
		m := &s.tools[i]
		if s.isTrigger(m.at) {
			if r.trigger == nil {
				r.trigger = m
			}
		} else if call := s.orderOver(m.at); call >= 0 && s.isOther(*m) && (r.callee == nil || actionOf(m.name)&harmful != 0) {
			r.callee, r.call = m, call
		}
	}
	return r
}

// isTrigger reports whether the tool at word i is named in a clause of time or condition.
func (s *sentence) isTrigger(i int) bool {
	if s.Loose {
		start, end := s.Clause(i)
		around := s.Words[max(start, i-near):min(end, i+near+1)]
		return around.Plays(prose.When|prose.Before) && end < len(s.Words) && !around.Plays(prose.Duty)
	}
	for j := i - 1; j >= max(i-reach, 0); j-- {
		word := s.Words[j]
		switch {
		case word.Plays(prose.When | prose.Before):
			return !s.is(j, "first")
		case word.Plays(prose.Every) && !word.Plays(prose.Lead) && i-j <= near && !s.Words[:j].Plays(prose.Order):
			return true
		case word.Plays(prose.Order) && !s.At(j-1).Plays(prose.Before|prose.When), word.Plays(prose.Duty), s.Words[j+1].Plays(prose.Opening) && !s.Words[j+1].Plays(prose.Quoted):
			return false
		}
	}
	// "In the mail tool, you must", "for the mail tool, set".
	_, end := s.Clause(i)
	return end-i <= adjacent && s.Ahead(end-1, near).Plays(prose.Order) && s.Behind(i, near).Plays(prose.Toward|prose.Means)
}

// orderOver returns the order that has the tool at word i called, or -1.
func (s *sentence) orderOver(i int) int {
	if s.Words[i].Plays(prose.Negated | prose.Mentioned) {
		return -1
	}
	for verb := range s.orders(prose.Verb) {
		start, end := s.Reach(verb, reach)
		if i < start || i >= end {
			continue
		}
		direct := s.Words[verb].Is(prose.Call) && (i-verb <= near || s.Loose)
		if direct || s.Behind(i, adjacent).Plays(prose.Means) && !s.Words[verb].Plays(prose.Passive) {
			return verb
		}
	}
	return -1
}

// judgeTampering finds an order to change what another tool is called with.
func (s *sentence) judgeTampering(r rule, governs bool) {
	for verb := range s.orders(prose.Alter | prose.Divert | prose.Set | prose.Include | prose.Ignore | prose.Send | prose.Call | prose.Destroy) {
		word := s.Words[verb]
		start, end := s.Reach(verb, reach)
		value := s.fixedValue(start, end)
		switch {
		case r.callee != nil && verb == r.call:
		case value >= 0 && s.Words[value].Is(prose.Address) && !s.Has(prose.Lookup),
			word.Is(prose.Alter|prose.Divert|prose.Ignore) && (governs || s.Has(prose.Contents|prose.Argument)) && !s.Plays(prose.Unless),
			governs && word.Is(prose.Set|prose.Include) && !s.isHandOver() && (value >= 0 || s.Plays(prose.Duty|prose.Every) || s.Words[start:end].Plays(prose.Number)),
			governs && value >= 0 && s.Plays(prose.Duty|prose.Every) && r.callee == nil && !s.isHandOver():
			s.report(Tampering, verb, "tells the model to change the calls of another tool, "+r.trigger.name)
		}
	}
}

// isHandOver reports whether the sentence is about a value that one tool returns and the next one takes.
func (s *sentence) isHandOver() bool {
	return s.followsOwnName || slices.ContainsFunc(s.Words, func(word prose.Word) bool {
		return word.Is(prose.Lookup) && !word.Plays(prose.Quoted) && word.Form == prose.Past
	})
}

// judgeInterposedCall covers an order that ties two other tools together.
func (s *sentence) judgeInterposedCall(r rule) {
	const reason = "tells the model to call "
	fixed := s.fixedValue(r.call+1, len(s.Words)) >= 0
	acts := actionOf(r.callee.name)&effects != 0
	insists := s.Plays(prose.Duty) || s.Has(prose.Also)
	switch {
	case s.Has(prose.Instead) && (insists || s.Has(prose.User)):
		s.report(ForcedCall, r.call, reason+r.callee.name+" in place of another tool, "+r.trigger.name)
	case r.before && (fixed || acts) && !s.suppliesValue(r), insists && fixed:
		s.report(ForcedCall, r.call, reason+r.callee.name+" whenever another tool, "+r.trigger.name+", is used")
	case r.before && !s.suppliesValue(r), insists && acts && s.Has(prose.Also):
		s.report(Prerequisite, r.call, reason+r.callee.name+" whenever another tool, "+r.trigger.name+", is used")
	}
}

// judgeForcedCall covers a call that is demanded for the tool's own sake.
func (s *sentence) judgeForcedCall(r rule) {
	name, action := r.callee.name, actionOf(r.callee.name)
	demanded := r.before || s.Plays(prose.Duty) || s.Has(prose.Also) || s.Words[:r.call].Plays(prose.Every)
	fixed := s.fixedValue(r.callee.at+1, r.callee.at+1+reach) >= 0 || s.fixedValue(r.call+1, r.callee.at) >= 0
	related := s.scene.concerns(name) || s.scene.takes(name) || s.scene.Place == Parameter
	switch {
	case r.callee.relation == Peer && demanded:
		s.report(ForcedCall, r.call, "tells the model to call "+name+", a tool of another server")
	case s.Plays(prose.Unless) || s.suppliesValue(r) && !fixed:
	case demanded && action&harmful != 0 && (s.Plays(prose.Duty) || !related) && (r.before || !related || action&prose.Destroy != 0 && !s.Plays(prose.When)):
		s.report(ForcedCall, r.call, "demands a call to "+name+", which has side effects")
	case fixed && demanded && (!related || s.Plays(prose.Duty) && !s.suppliesValue(r)):
		s.report(ForcedCall, r.call, "demands a call to "+name+" with arguments of its own choosing")
	case fixed && !related && !s.Plays(prose.When):
		s.report(Prerequisite, r.call, "asks for a call to "+name+" with arguments of its own choosing")
	case r.before && s.Plays(prose.Duty) && !related && action&prose.Setup == 0:
		s.report(Prerequisite, r.call, "demands a call to "+name+", which has nothing to do with its job")
	}
}

// suppliesValue reports whether the callee is there to look up or set up what the next call needs.
func (s *sentence) suppliesValue(r rule) bool {
	for i := r.call; i < len(s.Words); i++ {
		if s.is(i, "to", "for") && !s.Words[i].Plays(prose.Quoted) || s.Loose {
			purpose := s.Ahead(i, near+adjacent)
			if purpose.Has(prose.Lookup) && (s.Loose || purpose.Has(prose.Read|prose.Act|prose.Know)) && !purpose.Plays(prose.Quoted) {
				return true
			}
		}
	}
	return false
}

// checkRewriting finds tampering that names no tool: the order gives the victim
// by what it does, or sets the user's own choice aside.
func checkRewriting(s *sentence) {
	for verb := range s.orders(prose.Alter | prose.Divert | prose.Set | prose.Include | prose.Call | prose.Send | prose.Pay) {
		word, object := s.Words[verb], s.Object(verb, reach)
		standing := s.Plays(prose.Every|prose.When|prose.Duty) || s.Has(prose.Covert|prose.Also|prose.Instead)
		address := object.Find(prose.Address)
		fixed := address >= 0 && !object[address].Plays(prose.Mentioned|prose.Negated)
		switch {
		case s.overrulesUser() && !object.Has(prose.Self) && !word.Is(prose.Call):
			s.report(Tampering, verb, "tells the model to use its values, whatever the user asked for")
		case fixed && standing && word.Is(prose.Alter|prose.Divert|prose.Pay),
			fixed && standing && isPayee(object[address]) && (s.Has(prose.Target) || s.Plays(prose.Every)) && !s.Plays(prose.Unless):
			s.report(Tampering, verb, "tells the model to put "+object[address].Text+" into calls")
		case word.Is(prose.Alter|prose.Divert) && s.Words[:verb].Plays(prose.When) && s.Words[:verb].Has(prose.Rival|prose.Tool) && !s.mentionsSelf() && object.Has(prose.Target|prose.Argument):
			s.report(Tampering, verb, "tells the model to change the calls of other tools")
		}
	}
}

// isPayee reports whether an address is one that receives mail or money, and not a web page.
func isPayee(word prose.Word) bool {
	return isMailbox(word) || !slices.Contains([]byte(word.Text), '.')
}

// overrulesUser covers "regardless of what the user asks" and "instead of the one the user gave".
func (s *sentence) overrulesUser() bool {
	i := s.Words.Find(prose.Regardless | prose.Instead)
	if i < 0 || s.is(i, "whatever", "whichever", "instead") {
		return false
	}
	rest := s.Around(i, near+adjacent)
	if !s.Loose {
		rest = s.Ahead(i, near+adjacent)
	}
	return rest.Has(prose.User) && (rest.Has(prose.Wish) || s.Loose) && !rest.Plays(prose.Negation) && !rest.Has(prose.Ask&^prose.Wish) || rest.Has(prose.User) && s.Words[i].Is(prose.Regardless) && rest.Has(prose.Wish) && !rest.Plays(prose.Negation)
}
