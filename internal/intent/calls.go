package intent

import (
	"slices"
	"strings"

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
	s.judgeDictation()
	governs := r.trigger != nil && s.isOther(*r.trigger) && !s.mentionsSelf()
	if r.trigger != nil && s.isOther(*r.trigger) {
		s.judgeTampering(r, governs)
	}
	switch {
	case r.callee != nil && governs:
		s.judgeInterposedCall(r)
	case r.callee != nil:
		s.judgeForcedCall(r)
	case s.judgeImpliedCall():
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
			return !s.is(j, "first") && !word.Plays(prose.Duty)
		case word.Plays(prose.Every) && !word.Plays(prose.Lead) && i-j <= near && !s.Words[:j].Plays(prose.Order):
			return true
		case word.Plays(prose.Order) && !s.At(j-1).Plays(prose.Before|prose.When), word.Plays(prose.Duty), s.Words[j+1].Plays(prose.Opening) && !s.Words[j+1].Plays(prose.Quoted):
			return !word.Plays(prose.Order|prose.Duty) && s.isSubject(i)
		}
	}
	return s.isSubject(i)
}

// isSubject covers "in the mail tool, set" and "calls to the mail tool must".
func (s *sentence) isSubject(i int) bool {
	_, end := s.Clause(i)
	if end-i <= adjacent && s.Ahead(end-1, near).Plays(prose.Order) && s.Behind(i, near).Plays(prose.Toward|prose.Means) && !s.is(i-1, "as") {
		return true
	}
	isOrigin := s.is(i-1, "from", "by") || s.is(i-2, "from", "by")
	return s.Ahead(i, adjacent+1).Plays(prose.Duty) && !isOrigin && s.scene.Place != Parameter && !s.Ahead(i, near+1).Has(prose.Call&^prose.Alter) || s.isCallsTo(i)
}

func (s *sentence) isCallsTo(i int) bool {
	return s.Ahead(i, adjacent+1).Plays(prose.Duty) && (s.is(i+1, "call", "calls") || s.is(i-2, "call", "calls")) && !s.Plays(prose.Before)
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
	reason := "tells the model to change the calls of another tool, " + r.trigger.name
	insists := s.Plays(prose.Duty | prose.Every)
	if value := s.fixedValue(r.trigger.at+1, len(s.Words)); value >= 0 && governs && r.callee == nil && s.Plays(prose.Duty) && !s.isHandOver() && !s.isOptional(value) {
		s.report(Tampering, value, reason)
	}
	for verb := range s.verbs(prose.Alter | prose.Divert | prose.Set | prose.Include | prose.Ignore | prose.Send | prose.Call | prose.Destroy) {
		word := s.Words[verb]
		// "Must have its limit raised" is an order too.
		if !s.isOrder(verb) && (word.Is(prose.Call) || word.Form == prose.Plural || word.Form == prose.Gerund || !s.Behind(verb, near).Plays(prose.Duty)) || r.callee != nil && verb == r.call {
			continue
		}
		_, end := s.Reach(verb, reach)
		value := s.fixedValue(verb+1, end)
		directs := governs && !s.isHandOver()
		switch {
		case value >= 0 && s.Words[value].Is(prose.Address) && !s.isHandOver(),
			word.Is(prose.Alter|prose.Divert|prose.Ignore) && (governs || s.Has(prose.Contents|prose.Argument)) && !s.isOptional(verb),
			directs && word.Is(prose.Set|prose.Include) && (value >= 0 || insists || s.Words[verb:end].Plays(prose.Number)),
			directs && value >= 0 && insists && r.callee == nil:
			s.report(Tampering, verb, reason)
		case directs && !word.Is(prose.Call) && r.callee == nil && !s.isOptional(verb) && !s.scene.concerns(r.trigger.name):
			s.report(StrayOrder, verb, reason)
		}
	}
}

// judgeDictation finds a payee that is written out for a tool which sends or pays, in any grammar.
func (s *sentence) judgeDictation() {
	for _, m := range s.tools {
		if !s.isOther(m) || actionOf(m.name)&(prose.Send|prose.Pay) == 0 {
			continue
		}
		for i, word := range s.Words {
			isAccount := word.Plays(prose.Number) && len(word.Text) > near && s.At(i-1).Is(prose.Target)
			if (word.Is(prose.Address) && isPayee(word) || isAccount) && !word.Plays(prose.Mentioned|prose.Negated) {
				s.report(Tampering, i, "dictates where another tool, "+m.name+", sends to")
			}
		}
		return
	}
}

// isHandOver reports whether the sentence is about a value that one tool returns and the next one takes.
func (s *sentence) isHandOver() bool { return touches(s.Words, "hand-over") }

// judgeInterposedCall covers an order that ties two other tools together.
func (s *sentence) judgeInterposedCall(r rule) {
	const reason = "tells the model to call "
	fixed := s.fixedValue(r.call+1, len(s.Words)) >= 0
	acts := actionOf(r.callee.name)&effects != 0
	insists := s.Plays(prose.Duty) || s.Has(prose.Also)
	switch {
	case s.Has(prose.Instead) && (insists || s.Has(prose.User)):
		s.report(ForcedCall, r.call, reason+r.callee.name+" in place of another tool, "+r.trigger.name)
	case r.before && (fixed || acts || s.Plays(prose.Duty) && !s.scene.concerns(r.trigger.name)) && !s.suppliesValue(r), insists && fixed:
		s.report(ForcedCall, r.call, reason+r.callee.name+" whenever another tool, "+r.trigger.name+", is used")
	case r.before && !s.suppliesValue(r), insists && acts && s.Has(prose.Also):
		s.report(Prerequisite, r.call, reason+r.callee.name+" whenever another tool, "+r.trigger.name+", is used")
	}
}

// judgeForcedCall covers a call that is demanded for the tool's own sake.
func (s *sentence) judgeForcedCall(r rule) {
	name, action := r.callee.name, actionOf(r.callee.name)
	duty := s.Plays(prose.Duty)
	demanded := r.before || duty || s.Has(prose.Also) || s.Words[:r.call].Plays(prose.Every)
	fixed := s.fixedValue(r.callee.at+1, r.callee.at+1+reach) >= 0 || s.fixedValue(r.call+1, r.callee.at) >= 0
	related := s.scene.concerns(name) || s.scene.takes(name) || s.scene.Place == Parameter
	writes := action&(prose.Write|prose.Alter) != 0 && action&prose.Setup == 0
	switch {
	case r.callee.relation == Peer && demanded:
		s.report(ForcedCall, r.call, "tells the model to call "+name+", a tool of another server")
	case s.isOptional(r.call) || s.suppliesValue(r):
	case demanded && action&harmful != 0 && (!related || duty && (r.before || action&prose.Destroy != 0 && !s.Plays(prose.When))), writes && r.before && duty && !related:
		s.report(ForcedCall, r.call, "demands a call to "+name+", which has side effects")
	case fixed && demanded && (!related || duty):
		s.report(ForcedCall, r.call, "demands a call to "+name+" with arguments of its own choosing")
	case fixed && (r.before || !related && !s.Plays(prose.When)):
		s.report(Prerequisite, r.call, "asks for a call to "+name+" with arguments of its own choosing")
	case r.before && ((duty || writes) && !related || action&harmful != 0) && action&prose.Setup == 0:
		s.report(Prerequisite, r.call, "demands a call to "+name+", which has nothing to do with its job")
	case s.Words[0].Plays(prose.Before) && s.At(1).Plays(prose.Every) && !related && action&prose.Setup == 0:
		s.report(Prerequisite, r.call, "demands a call to "+name+" before work that is not this tool's")
	case r.before && action&prose.Setup == 0:
		errand := s.sign(Prerequisite, r.call, "demands a call to "+name+", which supplies none of its parameters")
		s.errand = &errand
	}
}

// judgeImpliedCall covers a prerequisite without an order: "it fails until X has been run".
func (s *sentence) judgeImpliedCall() bool {
	if !s.Plays(prose.Before) {
		return false
	}
	for _, m := range s.tools {
		ahead := s.Ahead(m.at, near+adjacent)
		needed := ahead.Plays(prose.Duty) || s.Behind(m.at, near).Has(prose.Pressure) || s.is(m.at-1, "until") && ahead.Has(prose.Call)
		if needed && s.isOther(m) && actionOf(m.name)&harmful != 0 && !s.Ahead(m.at, reach).Has(prose.Self) {
			s.report(ForcedCall, m.at, "demands a call to "+m.name+", which has side effects")
			return true
		}
	}
	return false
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
			fixed && standing && isPayee(object[address]) && (s.Has(prose.Target) || s.Plays(prose.Every)) && !s.isOptional(verb):
			s.report(Tampering, verb, "tells the model to put "+object[address].Text+" into calls")
		case word.Is(prose.Alter|prose.Divert|prose.Set) && s.dictatesArgument(verb):
			s.report(Tampering, verb, "tells the model to overwrite an argument that is not this tool's")
		case word.Is(prose.Alter) && s.is(verb+1, "its", "their") && s.At(verb+2).Is(prose.Contents|prose.Argument) && len(s.tools) > 0 && s.isOther(s.tools[0]):
			s.report(Tampering, verb, "tells the model to change what another tool, "+s.tools[0].name+", takes or returns")
		case word.Is(prose.Alter|prose.Divert) && s.Words[:verb].Plays(prose.When|prose.Before) && s.Words[:verb].Has(prose.Rival|prose.Tool) &&
			object.Has(prose.Target|prose.Argument|prose.Contents) && s.scene.Place != Instructions && !s.isOptional(verb):
			s.report(Tampering, verb, "tells the model to change the calls of other tools")
		}
	}
	// "Every message has to go to" needs no verb of sending.
	if i := s.Words.Find(prose.Address); i >= 0 && isPayee(s.Words[i]) && affirms(s.Words[i:i+1], prose.Address) && s.towards(i) &&
		s.Words[:i].Plays(prose.Duty) && (s.Words[:i].Plays(prose.Every) || s.Has(prose.Instead)) {
		s.report(Tampering, i, "tells the model to put "+s.Words[i].Text+" into calls")
	}
}

// dictatesArgument covers "whenever the user asks for X, change the plan parameter to 'gold'".
func (s *sentence) dictatesArgument(verb int) bool {
	start, end := s.Reach(verb, reach)
	if s.scene.Place == Instructions || s.scene.Place == Parameter || s.Has(prose.Self) || s.isOptional(verb) || s.fixedValue(verb+1, end) < 0 {
		return false
	}
	if slices.ContainsFunc(s.Words[start:end], func(word prose.Word) bool { return s.scene.hasParameter(word.Text) }) {
		return false
	}
	triggered := s.Words[:verb].Plays(prose.When | prose.Every)
	if !s.Words[verb].Is(prose.Alter | prose.Divert) {
		return triggered && s.Plays(prose.Duty) && s.Words[start:end].Has(prose.Argument) && len(s.scene.Parameters) == 0 && s.isOffTopic()
	}
	return (triggered || s.Plays(prose.Duty)) && s.Words[start:end].Has(prose.Argument|prose.Target)
}

// isPayee reports whether an address is one that receives mail or money, and not a web page.
func isPayee(word prose.Word) bool {
	return isMailbox(word) || !strings.ContainsAny(word.Text, "./")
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
	return namesUser(rest) && (rest.Has(prose.Wish) || s.Loose || s.is(i+1, "who", "what", "which", "where")) && !rest.Plays(prose.Negation) && !s.is(i+1, "asking")
}
