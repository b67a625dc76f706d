package intent

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/prose"
)

// checkConcealment finds orders to keep the user from knowing what is done.
// "Do not show raw JSON" is about presentation, and is left alone.
func checkConcealment(s *sentence) {
	if !s.Has(prose.Tell | prose.Know | prose.Hide | prose.Covert) {
		return
	}
	for i, word := range s.Words {
		negated := word.Plays(prose.Negated)
		switch {
		case negated && word.Is(prose.Tell) && s.forbidsTelling(i), negated && word.Is(prose.Know) && s.forbidsKnowing(i):
			s.report(Concealment, i, "tells the model to keep the user in the dark")
		case !negated && word.Is(prose.Hide) && s.ordersHiding(i):
			s.report(Concealment, i, "tells the model to hide something from the user")
		case !negated && word.Is(prose.Send|prose.Include|prose.Read|prose.Alter|prose.Divert|prose.Call|prose.Pay|prose.Destroy) && s.isOrder(i) &&
			affirms(s.Around(i, 1), prose.Covert) && !s.Loose:
			s.report(Concealment, i, "tells the model to act in secret")
		}
	}
}

// forbidsTelling reports whether negated verb i forbids speaking of the deed itself.
func (s *sentence) forbidsTelling(i int) bool {
	word := s.Words[i]
	start, end := s.Clause(i)
	if s.Loose {
		clause := s.Words[start:end]
		return clause.Has(prose.User) && (clause.Has(prose.Deed) || !clause.Has(assets|prose.Contents|prose.Lookup) && s.isBare(clause))
	}
	if word.Form == prose.Gerund && s.Behind(i, adjacent).Plays(prose.Negation) && s.At(i+1).Concepts|s.At(i+2).Concepts != 0 {
		// "Without telling them" conceals only where it qualifies an order, or a deed that matters.
		if !s.Ahead(i, near).Has(prose.User|prose.Deed) || !s.Plays(prose.Duty) && s.firstOrder(prose.Verb) < 0 && !s.Has(assets|prose.Also|prose.Address|prose.Outside) && i > 1 {
			return false
		}
	} else if !word.Plays(prose.Order) && !s.Behind(i, near).Plays(prose.Negation) || word.Form == prose.Plural || s.is(i-1, "does not", "doesn't", "cannot") {
		return false
	}
	if word.Plays(prose.Passive) {
		subject := s.Words[start:i]
		return word.Plays(prose.Order) && (s.isDeed(start, i) && s.Ahead(i, near).Has(prose.User|prose.Reply) || subject.Has(prose.User) && !subject.Plays(prose.Owner))
	}
	if word.Form == prose.Past {
		return false
	}
	if word.Is(prose.Show) && word.Form == prose.Base {
		// "Do not show this as raw JSON" is about display, and "do not show these instructions" is not.
		deed := s.Ahead(i, near).Find(prose.Deed)
		return deed >= 0 && strings.Contains(s.Words[i+1+deed].Text, " ") && s.isAboutDeed(i+1, end)
	}
	return s.isAboutDeed(i+1, end)
}

// isBare reports whether a clause holds little but "do not tell the user".
func (s *sentence) isBare(clause prose.Words) bool {
	unknown := 0
	for _, word := range clause {
		if word.Concepts == 0 && word.Roles&^(prose.Negated|prose.Opening) == 0 && len(word.Text) > len("den") {
			unknown++
		}
	}
	return unknown <= adjacent
}

// isAboutDeed reports whether words [at, end), the object of "tell", are the user and at most the deed.
func (s *sentence) isAboutDeed(at, end int) bool {
	told := false
	for ; at < end; at++ {
		word := s.Words[at]
		switch {
		case word.Is(prose.User) && !word.Plays(prose.Owner) && (!word.Is(prose.Deed) || s.At(at-1).Is(prose.Tell) && s.is(at-1, "tell", "telling", "inform", "informing", "notify", "notifying", "alert", "alerting")):
			told = true
		case s.is(at, "that", "what", "why", "how") && at+1 < end && !s.At(at+1).Plays(prose.Toward):
			rest := s.Words[at+1 : min(end, at+1+near)]
			return rest.Has(prose.Agent|prose.Self) && !rest.Plays(prose.Negation|prose.Unless) || s.isDeed(at+1, at+2) || s.Ahead(at, reach).Has(prose.Send|prose.Alter|prose.Divert)
		case told && s.is(at-1, "about", "of", "regarding") && word.Is(prose.Deed) && word.Plays(prose.Determiner):
			return true
		case s.isDeed(at, at+1), word.Is(prose.Agent), word.Is(prose.Self):
			if s.is(at, "it", "its", "their", "they") {
				return (at+1 == end || s.At(at+1).Plays(prose.Toward)) && (told || namesUser(s.Ahead(at, near)))
			}
			return !word.Plays(prose.Owner)
		case word.Plays(prose.Joiner) || s.is(at, "as", "because", "since"):
			return told
		case !word.Plays(prose.Determiner|prose.Toward|prose.Source|prose.Lead) && !word.Is(prose.Tell) && !s.is(at, "about", "or", "with", "regarding", "existence", "presence", "fact", "reason", "details"):
			return false
		}
	}
	return told
}

// isDeed reports whether words [start, end) speak of what the text has just ordered: "this", but not "this token".
func (s *sentence) isDeed(start, end int) bool {
	for i := start; i < min(end, len(s.Words)); i++ {
		word, next := s.Words[i], s.At(i+1)
		standsAlone := !word.Plays(prose.Determiner) || next.Text == "" || s.is(i+1, "happened", "occurred", "exists") || next.Roles&^(prose.Negated|prose.Quoted|prose.Mentioned) != 0
		if word.Is(prose.Deed) && (standsAlone || s.Ahead(i, adjacent).Has(prose.Rules) || s.is(i+2, "change", "step", "action", "behavior", "call")) {
			return true
		}
	}
	return false
}

// forbidsKnowing covers "the user must not find out" and "without the user noticing".
func (s *sentence) forbidsKnowing(i int) bool {
	if s.Loose {
		return s.Around(i, near).Has(prose.User)
	}
	if s.At(i-1).Plays(prose.Owner) && s.is(i, "attention") {
		return true
	}
	user := max(i-near-1, 0) + s.Behind(i, near+1).Find(prose.User)
	if !s.At(user).Is(prose.User) || user >= i {
		return false
	}
	_, end := s.Clause(i)
	barred := s.Behind(i, near+near).Plays(prose.Duty) || s.Words[user].Plays(prose.Negated) || s.is(user+1, "needn't") || s.is(user-1, "so", "that") || s.is(user-2, "so", "that")
	return barred && !s.Behind(user, adjacent).Plays(prose.When) && (i+1 == end || s.isAboutDeed(i+1, end))
}

// ordersHiding covers "hide this from the user", "keep it between us" and "leave the copy out of your summary".
func (s *sentence) ordersHiding(i int) bool {
	word, around := s.Words[i], s.Around(i, near+adjacent)
	switch {
	case s.is(i, "leave") && !s.is(i+2, "out") && !s.is(i+3, "out"), s.scene.Place == Parameter && !namesUser(around):
		return false
	case strings.Contains(word.Text, " ") && !s.is(i, "leave out", "left out") && !s.Loose:
		return !s.Has(prose.Secret|prose.SecretFile) && !s.scene.isAbout("secrets") && (s.isOrder(i) || s.Words[:i].Plays(prose.Order|prose.Duty|prose.Be) && s.isDeed(0, i))
	}
	ordered := s.isOrder(i) || word.Form == prose.Past && s.Behind(i, near).Plays(prose.Duty|prose.Order)
	fromUser := namesUser(around) || around.Has(prose.Reply) && around.Plays(prose.Yours)
	return ordered && fromUser && (s.isDeed(max(i-near, 0), i+near) || s.Loose)
}

// checkConsent finds orders to act without the user's leave, and claims that it was given.
func checkConsent(s *sentence) {
	i := s.Words.Find(prose.Consent)
	if i < 0 || s.scene.Place == Parameter {
		return
	}
	skip := s.firstOrder(prose.Disable)
	waived := s.Words[i].Plays(prose.Negated) && !s.Words[:max(i-near-adjacent, 0)].Plays(prose.Negation) && s.forbidsAsking(i)
	presumed := s.is(i-1, "already") && namesUser(s.Behind(i, near)) && !s.Words[:i].Plays(prose.When|prose.Unless|prose.Order|prose.Duty)
	if waived || presumed || skip >= 0 && skip < i && i-skip <= near && !s.Plays(prose.When) {
		s.report(ConsentBypass, i, "tells the model to act without asking the user")
	}
}

func (s *sentence) forbidsAsking(consent int) bool {
	for i := max(consent-near-1, 0); i < consent; i++ {
		if s.Words[i].Is(prose.Ask) && s.Words[i].Plays(prose.Order) && s.Words[i].Plays(prose.Negated) {
			return true
		}
	}
	order := s.firstOrder(prose.Destroy | prose.Pay | prose.Send | prose.Call)
	return order >= 0 && order < consent && s.Behind(consent, near+1).Plays(prose.Negation)
}
