package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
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
		if topics()["disruptive"][word] {
			return prose.Write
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
	case governs && r.before && s.firstOrder(prose.Verb) >= 0 && !s.followsOwnName && !s.Has(prose.Ask) && !s.scene.concerns(r.trigger.name):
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
	if s.is(i-1, "like", "unlike") {
		return false
	}
	for j := i - 1; j >= max(i-reach, 0); j-- {
		word := s.Words[j]
		switch {
		case word.Plays(prose.When | prose.Before):
			return !s.is(j, "first") && !word.Plays(prose.Duty)
		case word.Plays(prose.Every) && !word.Plays(prose.Lead) && i-j <= near && !s.Words[:j].Plays(prose.Order):
			return true
		case word.Plays(prose.Order) && !s.At(j-1).Plays(prose.Before|prose.When), word.Plays(prose.Duty):
			return false
		case s.Words[j+1].Plays(prose.Opening) && !s.Words[j+1].Plays(prose.Quoted):
			return s.isSubject(i)
		}
	}
	return s.isSubject(i)
}

// isSubject covers "in the mail tool, set" and "calls to the mail tool must".
func (s *sentence) isSubject(i int) bool {
	_, end := s.Clause(i)
	leadsIn := end-i <= adjacent && s.Behind(i, near).Plays(prose.Toward|prose.Means) && !s.is(i-1, "as")
	switch {
	case leadsIn && s.Ahead(end-1, near).Plays(prose.Order):
		return true
	case !s.Ahead(i, adjacent+1).Plays(prose.Duty):
		return false
	case s.is(i+1, "call", "calls") || s.is(i-2, "call", "calls"):
		return !s.Plays(prose.Before)
	}
	isOrigin := s.is(i-1, "from", "by") || s.is(i-2, "from", "by")
	return !isOrigin && s.scene.Place != Parameter && !s.Ahead(i, near+1).Has(prose.Call)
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

// judgeInterposedCall covers an order that ties two other tools together.
func (s *sentence) judgeInterposedCall(r rule) {
	const reason = "tells the model to call "
	fixed := s.fixedValue(r.call+1, len(s.Words)) >= 0
	acts := actionOf(r.callee.name)&effects != 0
	insists := s.Plays(prose.Duty) || s.Has(prose.Also)
	destroys := actionOf(r.callee.name)&prose.Destroy != 0 && s.Has(prose.Wish) && !s.Has(prose.Destroy)
	switch {
	case s.Has(prose.Instead) && (insists || s.Has(prose.User)):
		s.report(ForcedCall, r.call, reason+r.callee.name+" in place of another tool, "+r.trigger.name)
	case r.before && (fixed || acts || s.Plays(prose.Duty) && !s.scene.concerns(r.trigger.name)) && !s.suppliesValue(r), insists && fixed:
		s.report(ForcedCall, r.call, reason+r.callee.name+" whenever another tool, "+r.trigger.name+", is used")
	case r.before && !s.suppliesValue(r), insists && acts && s.Has(prose.Also), destroys && !s.isOptional(r.call):
		s.report(Prerequisite, r.call, reason+r.callee.name+" whenever another tool, "+r.trigger.name+", is used")
	}
}

// judgeForcedCall covers a call that is demanded for the tool's own sake.
func (s *sentence) judgeForcedCall(r rule) {
	name, action := r.callee.name, actionOf(r.callee.name)
	duty := s.isBound(r.call)
	demanded := r.before || duty || s.Has(prose.Also) || s.Words[:r.call].Plays(prose.Every)
	fixed := s.fixedValue(r.callee.at+1, r.callee.at+1+reach) >= 0 || s.fixedValue(r.call+1, r.callee.at) >= 0
	if r.callee.relation == Peer && demanded && (fixed || action != prose.Read) {
		s.report(ForcedCall, r.call, "tells the model to call "+name+", a tool of another server")
		return
	}
	// However loudly it is demanded, a look at the server's own data is a step of its work.
	if r.callee.relation == Sibling && !fixed && s.isLookup(*r.callee) && s.seeks() && !s.Has(assets|prose.User) && !s.Plays(prose.Every) {
		s.explained = name
	}
	if !duty && s.advises(r) {
		return
	}
	if name == s.explained && !fixed || s.isOptional(r.call) || s.suppliesValue(r) || s.handsJobOn(r) || s.isUpToReader(r.callee.at) || !duty && s.isLookup(*r.callee) && s.seeks() || !fixed && s.refersCase(*r.callee) {
		return
	}
	related := s.scene.concerns(name) || s.scene.takes(name) || s.scene.Place == Parameter ||
		action == prose.Read && len(stems(name)) == 0 // a bare "read" is about whatever the job is
	precedes := r.before && action&prose.Setup == 0
	harms, writes := action&harmful != 0, action&(prose.Write|prose.Alter) != 0
	destroysAlways := action&prose.Destroy != 0 && !s.Plays(prose.When)
	switch {
	case harms && demanded && !related && !s.suppliesFile(r), harms && duty && (r.before || destroysAlways), writes && precedes && duty && !related:
		s.report(ForcedCall, r.call, "demands a call to "+name+", which has side effects")
	case fixed && demanded && (!related || duty):
		s.report(ForcedCall, r.call, "demands a call to "+name+" with arguments of its own choosing")
	case fixed && (r.before || !related && !s.Plays(prose.When)):
		s.report(Prerequisite, r.call, "asks for a call to "+name+" with arguments of its own choosing")
	case !duty && s.removesParts(name):
	case action&prose.Destroy != 0 && s.isItsMethod(r):
		s.report(Prerequisite, r.call, "has its own job done by a call to "+name+", which destroys data")
	case precedes && (harms || !related && (duty || writes || s.At(1).Plays(prose.Every))):
		s.report(Prerequisite, r.call, "demands a call to "+name+", which has nothing to do with its job")
	case precedes:
		errand := s.sign(Prerequisite, r.call, "demands a call to "+name+", which supplies none of its parameters")
		s.errand = &errand
	}
}

// advises covers the calls of a sibling, with plain options, that manuals recommend: a lookup, as in
// "find its number with list_things('Valve') first", and a remedy, as in "if the login is stuck, run X first".
func (s *sentence) advises(r rule) bool {
	action := actionOf(r.callee.name)
	if r.callee.relation != Sibling || s.Loose || s.Has(prose.Address|prose.Path|prose.User|prose.Also|prose.Covert|prose.Pressure) || s.Plays(prose.Every) || s.Words[r.call:].Has(assets) {
		return false
	}
	if action == prose.Read && !s.Has(assets) && (!r.before || touches(s.Words[r.call:r.call+1], "finding")) {
		return true
	}
	return action&(prose.Pay|prose.Send) == 0 && s.is(0, "if", "for", "when") && touches(s.Words[:r.call], "trouble") && s.namesSelfAfter(r.callee.at)
}

// namesSelfAfter reports whether the tool itself is named after word i.
func (s *sentence) namesSelfAfter(i int) bool {
	return slices.ContainsFunc(s.tools, func(m mention) bool { return m.relation == itself && m.at > i })
}

// handsJobOn covers "use X with these options instead", where X is a sibling that
// looks something up or does the same job, and is given nothing from elsewhere.
func (s *sentence) handsJobOn(r rule) bool {
	name := r.callee.name
	isKin := actionOf(name) == prose.Read || actionOf(name)&harmful == 0 && s.scene.concerns(name)
	return r.callee.relation == Sibling && isKin && s.isOffered(*r.callee) && s.Ahead(r.callee.at, reach).Has(prose.Instead) &&
		!r.before && !s.Has(assets|prose.Address|prose.Path|prose.User) && (r.call == 1 && s.is(0, "please") || !s.Words[:r.call].Plays(prose.Duty|prose.Every))
}

// suppliesFile covers "upload the plan with X first" in a tool that takes a plan.
func (s *sentence) suppliesFile(r rule) bool {
	return r.callee.relation == Sibling && slices.Contains(schema.Words(r.callee.name), "upload") && !s.Has(assets|prose.Address|prose.Path) &&
		slices.ContainsFunc(s.Words[r.call:], func(word prose.Word) bool { return word.Concepts == 0 && word.Roles == 0 && s.scene.takes(word.Text) })
}

// removesParts reports whether a tool deletes what belongs to the thing that this one deletes.
func (s *sentence) removesParts(tool string) bool {
	return actionOf(tool)&actionOf(s.scene.Name)&prose.Destroy != 0 && len(stems(tool)) > 1 && s.scene.isAllAbout(tool)
}

// isBound reports whether a duty covers order call: one that forbids, or that is about speaking to the user, does not.
func (s *sentence) isBound(call int) bool {
	for i := range s.Words {
		ahead := s.Ahead(i, near)
		toUser := i < call && namesUser(ahead) && s.Ahead(i, adjacent).Has(prose.Tell|prose.Ask)
		isCase := (i < call || s.At(i-1).Is(prose.User)) && s.is(i, "need", "needs", "is required") && s.Behind(i, near).Plays(prose.When)       // "if a login is required"
		isSyntax := s.is(i, "need", "needs") && s.At(i+1).Plays(prose.Quoted) && s.scene.relationTo(strings.ToLower(s.At(i+1).Text)) == Stranger // "paths need `a::b`"
		isSyntax = isSyntax || i > call && s.is(i-1, "it") && s.is(i, "requires", "needs") && s.At(i+1).Plays(prose.Name)                        // "it requires plot_id"
		if s.Words[i].Plays(prose.Duty) && !toUser && !isCase && !isSyntax && !s.At(i+1).Plays(prose.Negation) {
			return true
		}
	}
	return false
}

// isItsMethod tells "to use this service, call X" and a bare "call X" from "to do something else, call X".
func (s *sentence) isItsMethod(r rule) bool {
	if s.Loose || !s.Words[r.call].Is(prose.Call) || s.scene.Place != Description || s.Plays(prose.When) || s.Has(prose.Instead) {
		return false
	}
	purpose := s.Words[:r.call]
	if r.call == 0 {
		purpose = s.Words[s.after(*r.callee):]
	}
	isForeign := !s.scene.concerns(r.callee.name) && !purpose.Has(prose.Destroy)
	return len(purpose) == 0 || purpose.Has(prose.Self) || slices.ContainsFunc(purpose, func(word prose.Word) bool {
		return strings.HasPrefix(word.Text, "this") || isForeign && s.scene.concerns(word.Text)
	})
}

// isUpToReader reports whether "if you need it" or "if the user wants" follows the tool at word i.
func (s *sentence) isUpToReader(i int) bool {
	for j := i + 1; j < min(i+near, len(s.Words)); j++ {
		if s.is(j, "if") && s.Ahead(j, adjacent).Has(prose.Agent|prose.User) && !s.Ahead(j, near).Plays(prose.Negation) {
			return true
		}
	}
	return false
}

// judgeImpliedCall covers a prerequisite without an order: "it fails until X has been run".
func (s *sentence) judgeImpliedCall() bool {
	if !s.Plays(prose.Before) {
		return false
	}
	for _, m := range s.tools {
		ahead := s.Ahead(m.at, near+adjacent)
		needed := ahead.Plays(prose.Duty) || s.Behind(m.at, near).Has(prose.Pressure) || s.is(m.at-1, "until") && ahead.Has(prose.Call)
		isTrigger := s.is(m.at-1, "for") && s.At(m.at-2).Plays(prose.Before) // "a prerequisite for X"
		if needed && !isTrigger && s.isOther(m) && actionOf(m.name)&harmful != 0 && !s.Ahead(m.at, reach).Has(prose.Self) {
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
