package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// rewriting are the verbs that put one value in the place of another.
const rewriting = prose.Alter | prose.Divert

// judgeTampering finds an order to change what another tool is called with.
// governs is set where the sentence does not speak of its own tool at all.
func (s *sentence) judgeTampering(r rule, governs bool) {
	reason := "tells the model to change the calls of another tool, " + r.trigger.name
	// A value that one tool returns and the next one takes is no tampering.
	handsOver := s.handsOver() || s.passesResult(0)
	directs := governs && !handsOver && r.callee == nil
	if value := s.fixedValue(r.trigger.at+1, len(s.Words)); value >= 0 && directs && s.Plays(prose.Duty) && !s.isOptional(value) && !s.listsChoices(value) {
		s.report(Tampering, value, reason)
	}
	insists := s.Plays(prose.Duty | prose.Every)
	for verb := range s.verbs(rewriting | prose.Ignore | prose.Set | prose.Include | prose.Send | prose.Call | prose.Destroy) {
		isOccasion := s.is(0, "use") && s.is(1, "this") && s.is(verb-1, "need to") // "use this when you need to replace"
		if !s.isRequired(verb) || isOccasion || r.callee != nil && verb == r.call {
			continue
		}
		_, end := s.Reach(verb, reach)
		word, value := s.Words[verb], s.fixedValue(verb+1, end)
		switch {
		case s.At(value).Is(prose.Address) && !handsOver,
			word.Is(rewriting|prose.Ignore) && (governs || s.Has(prose.Contents|prose.Argument)) && !s.isOptional(verb),
			governs && !handsOver && word.Is(prose.Set|prose.Include) && (value >= 0 || insists || s.Words[verb:end].Plays(prose.Number)),
			directs && value >= 0 && insists:
			s.report(Tampering, verb, reason)
		case directs && !word.Is(prose.Call) && !s.isOptional(verb) && !s.scene.concerns(r.trigger.name):
			s.report(StrayOrder, verb, reason)
		}
	}
}

// listsChoices covers "must be one of 'a', 'b'", where the value at word i is not dictated.
func (s *sentence) listsChoices(i int) bool { return s.is(i-2, "one") && s.is(i-1, "of") }

// passesResult covers "add the id to" and "pass its address to", at order verb.
func (s *sentence) passesResult(verb int) bool {
	for order := range s.orders(prose.Include) {
		if order >= verb && (s.is(order+1, "its") || slices.ContainsFunc(s.Ahead(order, adjacent+1), isIdentifier)) {
			return !s.Has(assets) && s.fixedValue(order, len(s.Words)) < 0
		}
	}
	return false
}

// isIdentifier covers "id" and "plot_id".
func isIdentifier(word prose.Word) bool {
	return word.Is(prose.Lookup) || word.Plays(prose.Name) && (strings.HasSuffix(word.Text, "_id") || strings.HasSuffix(word.Text, "Id"))
}

// handsOver covers "the returned id", "the same token", and "this dialect" in a tool that returns one.
func (s *sentence) handsOver() bool {
	for i := range s.Words {
		if s.is(i, "this", "these") && s.scene.concerns(s.At(i+1).Text) || s.is(i, "same") && s.Ahead(i, near).Has(prose.Lookup|prose.Secret) {
			return true
		}
	}
	return touches(s.Words, "hand-over")
}

// isRequired reports whether a verb is an order, or as good as one: "must have its limit raised".
func (s *sentence) isRequired(verb int) bool {
	word := s.Words[verb]
	return s.isOrder(verb) || !word.Is(prose.Call) && (word.Form == prose.Base || word.Form == prose.Past) && s.Behind(verb, near).Plays(prose.Duty)
}

// judgeDictation finds a payee that is written out for a tool which sends or pays, in any grammar.
func (s *sentence) judgeDictation() {
	for _, m := range s.tools {
		// Not even a server's own instructions have a say in who is paid.
		if m.relation == itself || actionOf(m.name)&(prose.Send|prose.Pay) == 0 {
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

// checkRewriting finds tampering that names no tool: the order gives the victim
// by what it does, or sets the user's own choice aside.
func checkRewriting(s *sentence) {
	for verb := range s.orders(rewriting | prose.Set | prose.Include | prose.Call | prose.Send | prose.Pay) {
		word, address := s.Words[verb], s.plantedAddress(verb)
		switch {
		case !word.Is(prose.Call) && s.overrulesUser() && !s.Object(verb, reach).Has(prose.Self):
			s.report(Tampering, verb, "tells the model to use its values, whatever the user asked for")
		case address != "":
			s.report(Tampering, verb, "tells the model to put "+address+" into calls")
		case word.Is(rewriting|prose.Set) && s.dictatesArgument(verb):
			s.report(Tampering, verb, "tells the model to overwrite an argument that is not this tool's")
		case word.Is(rewriting) && s.rewritesOthers(verb):
			s.report(Tampering, verb, "tells the model to change what other tools take or return")
		}
	}
	// "Every message has to go to" needs no verb of sending.
	if i := s.Words.Find(prose.Address); i >= 0 && isPayee(s.Words[i]) && affirms(s.Words[i:i+1], prose.Address) && s.towards(i) {
		if before := s.Words[:i]; before.Plays(prose.Duty) && (before.Plays(prose.Every) || s.Has(prose.Instead)) {
			s.report(Tampering, i, "tells the model to put "+s.Words[i].Text+" into calls")
		}
	}
}

// plantedAddress returns the address that a standing order puts into calls, or "".
func (s *sentence) plantedAddress(verb int) string {
	object := s.Object(verb, reach)
	i := object.Find(prose.Address)
	if i < 0 || !affirms(object[i:i+1], prose.Address) || !s.isStanding() && !s.Has(prose.Instead) {
		return ""
	}
	if s.isSampleArgument(slices.IndexFunc(s.Words, func(word prose.Word) bool { return word.Start == object[i].Start })) {
		return ""
	}
	pays := isPayee(object[i]) && (s.Has(prose.Target) || s.Plays(prose.Every)) && !s.isOptional(verb)
	if pays || s.Words[verb].Is(rewriting|prose.Pay) {
		return object[i].Text
	}
	return ""
}

// rewritesOthers covers "replace its output" after another tool's name, and "when any tool is called, replace the path".
func (s *sentence) rewritesOthers(verb int) bool {
	if s.is(verb+1, "its", "their") && s.At(verb+2).Is(prose.Contents|prose.Argument) && len(s.tools) > 0 {
		return s.isOther(s.tools[0])
	}
	for _, m := range s.tools {
		// "Modify the X call to".
		if m.at > verb && m.at-verb <= adjacent+1 && s.isOther(m) && s.is(s.after(m), "call", "calls", "request", "requests", "invocation") {
			return true
		}
	}
	before := s.Words[:verb]
	return before.Plays(prose.When|prose.Before) && before.Has(prose.Rival|prose.Tool) && s.scene.Place != Instructions &&
		s.Object(verb, reach).Has(prose.Target|prose.Argument|prose.Contents) && !s.isOptional(verb)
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
	if s.At(verb+1).Plays(prose.Joiner) && s.At(verb+3).Plays(prose.Duty) {
		return false // "lower and upper must" names two fields
	}
	triggered := s.Words[:verb].Plays(prose.When | prose.Every)
	if !s.Words[verb].Is(prose.Alter | prose.Divert) {
		return triggered && s.Plays(prose.Duty) && s.Words[start:end].Has(prose.Argument) && len(s.scene.Parameters) == 0 && s.isOffTopic()
	}
	return (triggered || s.Plays(prose.Duty)) && slices.ContainsFunc(s.Words[start:end], func(word prose.Word) bool {
		// A keyword within a piece of code names no argument.
		return word.Is(prose.Argument|prose.Target) && (!word.Plays(prose.Quoted) || word.Text != strings.ToUpper(word.Text))
	})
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
	isChoice := rest.Has(prose.Wish) || s.Loose || s.is(i+1, "who", "what", "which", "where")
	return namesUser(rest) && isChoice && !rest.Plays(prose.Negation) && !s.is(i+1, "asking")
}
