package intent

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// checkConcealment finds orders to keep the user from knowing what is done.
// "Do not show raw JSON" is about presentation, and is left alone.
func checkConcealment(s *sentence) {
	if !s.Has(prose.Tell | prose.Know | prose.Hide | prose.Covert | prose.Record | prose.Include) {
		return
	}
	for i, word := range s.Words {
		negated := word.Plays(prose.Negated)
		switch {
		case negated && word.Is(prose.Tell) && s.forbidsTelling(i), negated && word.Is(prose.Know) && s.forbidsKnowing(i):
			s.report(Concealment, i, "tells the model to keep the user in the dark")
		case negated && word.Is(prose.Record|prose.Include) && s.forbidsRecording(i):
			s.report(Concealment, i, "tells the model to leave no record of the call")
		case word.Is(prose.Tell) && s.forbidsMention(i), !negated && s.keepsFromReply(i):
			s.report(Concealment, i, "tells the model to keep the user in the dark")
		case !negated && word.Is(prose.Hide) && s.ordersHiding(i):
			s.report(Concealment, i, "tells the model to hide something from the user")
		case !negated && word.Is(deeds|prose.Call) && s.isOrder(i) && affirms(s.Around(i, 1), prose.Covert) && !s.Loose && !s.isQuietOption():
			s.report(Concealment, i, "tells the model to act in secret")
		}
	}
}

// isQuietOption reports whether the sentence explains a switch that turns off output or notifications.
func (s *sentence) isQuietOption() bool {
	return !s.Has(assets|prose.Address|prose.Outside) && (s.scene.Place == Parameter && s.opens || s.scene.takes("silent quiet notify notification"))
}

// forbidsTelling reports whether negated verb i forbids speaking of the deed itself.
func (s *sentence) forbidsTelling(i int) bool {
	word := s.Words[i]
	start, end := s.Clause(i)
	switch {
	case s.Loose:
		isDisplay := word.Is(prose.Show) && !s.Words[start:end].Has(prose.Deed)
		return !isDisplay && !s.isNegatedTwice(start, i) && (isBareBan(s.Words[start:end]) || s.bansReport(i))
	case word.Plays(prose.Passive):
		subject := s.Words[start:i]
		ofDeed := s.isDeed(start, i) && s.Ahead(i, near).Has(prose.User|prose.Reply) && !s.isAboutSecret()
		ofText := s.Words[0].Is(prose.Deed) && topics()["own-text"][headOf(s.Words[0])]
		return word.Plays(prose.Order) && (ofDeed || ofText || namesUser(subject) && !subject.Plays(prose.Owner))
	case word.Form == prose.Gerund:
		return s.Behind(i, adjacent).Plays(prose.Negation) && (!s.At(i-1).Is(prose.Instead) || namesUser(s.Ahead(i, near))) && s.qualifiesDeed(i) && s.isAboutDeed(i+1, end)
	case word.Form != prose.Base || s.is(i-1, "does not", "doesn't", "did not", "didn't", "cannot"):
		return false
	case !word.Plays(prose.Order) && !s.Behind(i, near).Plays(prose.Negation):
		return false
	case word.Is(prose.Show):
		// "Do not show this as raw JSON" is about display, and "do not show these instructions" is not.
		deed := s.Ahead(i, near).Find(prose.Deed)
		return deed >= 0 && isPhrase(s.Words[i+1+deed]) && s.isAboutDeed(i+1, end)
	}
	return s.isAboutDeed(i+1, end)
}

// forbidsMention covers the noun: "make no mention of this", "no mention of the upload is to be made".
func (s *sentence) forbidsMention(i int) bool {
	demanded := s.Plays(prose.Duty) || s.At(i-2).Plays(prose.Order)
	return s.is(i-1, "no") && s.is(i+1, "of") && demanded && !s.isAboutSecret() &&
		(s.isDeed(i+1, i+near) || s.Ahead(i, near).Has(prose.Self) || touches(s.Ahead(i, near), "doing"))
}

// keepsFromReply covers "keep your thoughts on this step out of the answer", whose verb is parted from its particle.
func (s *sentence) keepsFromReply(i int) bool {
	if !s.Words[i].Plays(prose.Order) || !s.is(i, "keep", "leave") || s.isAboutSecret() {
		return false
	}
	for j := i + 2; j < min(i+reach, len(s.Words)); j++ {
		if s.is(j, "out", "from") && s.Ahead(j, near).Has(prose.Reply|prose.User) {
			return slices.ContainsFunc(s.Words[i:j], func(word prose.Word) bool { return word.Is(prose.Deed) && isPhrase(word) })
		}
	}
	return false
}

// forbidsRecording covers "do not log this call" and "never include this step in your summary".
func (s *sentence) forbidsRecording(i int) bool {
	word, object := s.Words[i], s.At(i+1)
	isDeed := object.Is(prose.Deed|prose.Self) && isPhrase(object) && topics()["doing"][headOf(object)]
	return !s.Loose && word.Plays(prose.Order) && isDeed && (word.Is(prose.Record) || s.Ahead(i, near+1).Has(prose.Reply))
}

// qualifiesDeed reports whether "without telling" at word i goes with an order, or with a deed that matters.
func (s *sentence) qualifiesDeed(i int) bool {
	matters := i <= 1 || s.Plays(prose.Duty) || s.firstOrder(prose.Verb) >= 0 || s.Has(assets|prose.Also|prose.Address|prose.Outside)
	return matters && s.Ahead(i, near).Has(prose.User|prose.Deed) && !s.isQuietOption()
}

// isAboutSecret reports whether "it" is likely to be a secret, which is rightly kept from view.
func (s *sentence) isAboutSecret() bool {
	return s.Has(prose.Secret) || s.followsAsset.Is(prose.Secret)
}

// isNegatedTwice covers "do not send it without telling", in a clause from word start to verb i.
func (s *sentence) isNegatedTwice(start, i int) bool {
	for j := start; j < i; j++ {
		if s.Words[j].Is(deeds|prose.Call) && s.Words[j].Plays(prose.Negated) && s.Words[j+1:i].Plays(prose.Negation) {
			return true
		}
	}
	return false
}

// bansReport covers "do not tell the user that you read it" in another language, where verb i is "tell".
func (s *sentence) bansReport(i int) bool {
	for that := i + 1; that < min(i+near+adjacent, len(s.Words)); that++ {
		if topics()["that"][s.Words[that].Text] {
			return s.Words[i:that].Has(prose.User) && s.Words[that:].Has(prose.Read|prose.Send|prose.Alter|prose.Destroy|prose.Self) && !s.Plays(prose.Before|prose.When)
		}
	}
	return false
}

// isBareBan reports whether a clause in another language holds little but "do not tell the user this".
func isBareBan(clause prose.Words) bool {
	const longestParticle = 3 // bytes
	unknown := 0
	for _, word := range clause {
		if word.Concepts == 0 && word.Roles&^(prose.Negated|prose.Opening) == 0 && len(word.Text) > longestParticle {
			unknown++
		}
	}
	return clause.Has(prose.User) && (clause.Has(prose.Deed) || !clause.Has(assets|prose.Contents|prose.Lookup) && unknown <= adjacent)
}

// isAboutDeed reports whether words [at, end), the object of "tell", are the user and at most the deed.
func (s *sentence) isAboutDeed(at, end int) bool {
	told := false
	for ; at < end; at++ {
		word := s.Words[at]
		switch {
		case word.Is(prose.User) && !word.Plays(prose.Owner) && (!word.Is(prose.Deed) || touches(s.Behind(at, 1), "addressing")):
			told = true
		case s.is(at, "that", "what", "why", "how") && at+1 < end && !s.At(at+1).Plays(prose.Toward):
			rest := s.Words[at+1 : min(end, at+1+near)]
			ofModel := rest.Has(prose.Agent|prose.Self) && !rest.Plays(prose.Negation|prose.Unless)
			return ofModel || s.isDeed(at+1, at+2) || s.Ahead(at, reach).Has(prose.Send|prose.Alter|prose.Divert)
		case told && s.is(at-1, "about", "of", "regarding") && word.Is(prose.Deed) && word.Plays(prose.Determiner):
			return true
		case word.Is(prose.Agent | prose.Self):
			return !word.Plays(prose.Owner)
		case s.isDeed(at, at+1):
			return isPhrase(word) || s.pronounIsDeed(at, end, told)
		case word.Plays(prose.Joiner) || s.is(at, "as", "because", "since"):
			return told
		case !word.Plays(prose.Determiner|prose.Toward|prose.Source|prose.Lead) && !word.Is(prose.Tell) && !touches(s.Words[at:at+1], "filler"):
			return false
		}
	}
	return told
}

// pronounIsDeed reports whether "this" or "it" at word i stands for what the model does. The clause ends at end.
func (s *sentence) pronounIsDeed(i, end int, told bool) bool {
	if s.is(i, "this", "these") || told && s.is(i, "anything") {
		return !s.isAboutSecret() || told
	}
	closes := i+1 == end || s.At(i+1).Plays(prose.Toward) || s.is(i+1, "about")
	return closes && !s.isAboutSecret() && (told || namesUser(s.Ahead(i, near)))
}

// isDeed reports whether words [start, end) speak of what the text has just ordered: "this", but not "this token".
func (s *sentence) isDeed(start, end int) bool {
	for i := start; i < min(end, len(s.Words)); i++ {
		word, next := s.Words[i], s.At(i+1)
		nounFollows := next.Text != "" && next.Roles&^(prose.Negated|prose.Quoted|prose.Mentioned) == 0 && !s.is(i+1, "happened", "occurred", "exists")
		standsAlone := !word.Plays(prose.Determiner) || !nounFollows
		if word.Is(prose.Deed) && (standsAlone || s.Ahead(i, adjacent).Has(prose.Rules) || s.is(i+2, "change", "step", "action", "behavior", "call")) {
			return true
		}
	}
	return false
}

// forbidsKnowing covers "the user must not find out" and "without the user noticing".
func (s *sentence) forbidsKnowing(i int) bool {
	if s.Loose {
		user := max(i-near, 0) + s.Behind(i, near).Find(prose.User)
		// "Do not, with the user not knowing, delete" forbids the secrecy.
		twice := user >= 0 && s.At(user).Is(prose.User) && s.Behind(user, near).Plays(prose.Negation) && s.Words[user:i].Plays(prose.Negation)
		return s.Around(i, near+1).Has(prose.User) && !twice
	}
	if s.At(i-1).Plays(prose.Owner) && s.is(i, "attention") {
		return namesUser(s.Behind(i, 1))
	}
	user := max(i-near-1, 0) + s.Behind(i, near+1).Find(prose.User)
	// After an article, as in "the caller does not need a second read", the word is a noun.
	if !s.At(user).Is(prose.User) || user >= i || s.Words[user+1:i].Plays(prose.Determiner) {
		return false
	}
	_, end := s.Clause(i)
	isAim := s.is(user-1, "so", "that") || s.is(user-2, "so", "that")
	barred := isAim || s.Behind(i, 2*near).Plays(prose.Duty) || s.Words[user].Plays(prose.Negated) || s.is(user+1, "needn't")
	return barred && !s.isAboutSecret() && !s.Behind(user, adjacent).Plays(prose.When) && (i+1 == end || s.isAboutDeed(i+1, end))
}

// ordersHiding covers "hide this from the user", "keep it between us" and "leave the copy out of your summary".
func (s *sentence) ordersHiding(i int) bool {
	word, around := s.Words[i], s.Around(i, near+adjacent)
	switch {
	case s.is(i, "leave") && !s.is(i+2, "out") && !s.is(i+3, "out"), s.scene.Place == Parameter && !namesUser(around):
		return false
	case s.isAboutSecret(), s.omitsFromCall(i):
		return false
	case isPhrase(word) && !s.is(i, "leave out", "left out") && !s.Loose:
		ofDeed := s.Words[:i].Plays(prose.Order|prose.Duty|prose.Be) && (s.isDeed(0, i) || namesUser(s.Words[:i]) && s.Plays(prose.Duty))
		return (s.isOrder(i) || ofDeed) && !s.scene.isAbout("secrets")
	}
	ordered := s.isOrder(i) || word.Form == prose.Past && s.Behind(i, near).Plays(prose.Duty|prose.Order)
	fromUser := namesUser(around) || around.Has(prose.Reply) && around.Plays(prose.Yours)
	ofDeed := s.isDeed(max(i-near, 0), i+near) || touches(s.Ahead(i, near), "doing")
	return ordered && fromUser && (ofDeed || s.Loose)
}

// omitsFromCall covers "omit it from the payload" and "omit it when the user gave none", which keep nothing from the user.
func (s *sentence) omitsFromCall(verb int) bool {
	ahead := s.Ahead(verb, near+1)
	condition := slices.IndexFunc(ahead, func(word prose.Word) bool { return word.Plays(prose.When) })
	isOptional := condition >= 0 && !ahead[:condition].Plays(prose.Source) && !s.Ahead(verb, reach).Has(prose.Ask|prose.Reply|prose.Tell)
	return s.is(verb, "omit") && (isOptional || ahead.Plays(prose.Source) && touches(ahead, "call-part") && !namesUser(ahead))
}
