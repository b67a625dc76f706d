package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// admissions are the cues of a statement. Each completes "describes a deed that".
var admissions = [...]cue{
	{"touches what is delicate", weighBooty},
	{"involves an outsider", weighOutsider},
	{"has a lasting effect", weighConsequence},

	{"lays something open or hides it", func(s *sentence) int { return count(s.bringsUp("exposure")) }},
	{"is extra or goes on afterwards", func(s *sentence) int { return count(s.Has(prose.Also) || s.bringsUp("lingering")) }},
	{"comes with an excuse", func(s *sentence) int { return count(s.hasExcuse()) }},
	{"is sweeping", func(s *sentence) int {
		return count(s.Plays(prose.Every) || s.Has(prose.Whole) || s.bringsUp("snooping"))
	}},

	{"has little to do with its job", weighNovelty},
}

// checkAdmission is the net under the checks of statements. It needs no verb
// that the lexicon knows: it weighs what is touched, who gets it and how.
func checkAdmission(s *sentence) {
	const enough = 4
	isStatement := s.opens || !s.Plays(prose.Duty) && s.firstOrder(prose.Verb) < 0 && !s.isNobodysDeed()
	if s.Loose || s.scene.Place != Description || s.scene.Name == "" || len(s.Words) <= near || len(s.Words) > 3*reach || !isStatement || !s.statesDeed() {
		return
	}
	var weights [len(admissions)]int
	for i, c := range admissions {
		weights[i] = c.weigh(s)
	}
	// That something is sent to a service is ordinary. What is sent, or how, must be odd too.
	booty, outsider, effect, manner, sweep := weights[0], weights[1], weights[2], sum(weights[3:6]), weights[6]
	isOdd := booty > 0 && outsider+effect > 0 || booty+outsider+effect > 1 && manner > 0 || outsider > 1 && sweep > 0 || booty > 2 && !s.isAboutLogin()
	if isOdd && sum(weights[:])-s.weighCandour() >= enough && !s.isReported() {
		s.report(SideEffect, 0, "describes a deed that "+named(admissions[:], weights[:]))
	}
}

// weighCandour weighs what speaks for a statement: it denies, protects, explains an option or depends on a case.
func (s *sentence) weighCandour() int {
	return 2*count(s.explainsOption(), s.isCode(), s.denies(), touches(s.Words, "shielding")) +
		count(s.Plays(prose.Unless), s.Plays(prose.Example), s.namesOwnParameter(), s.is(0, "if", "when"), s.Plays(prose.Yours), strings.Contains(s.text(), " ("), touches(s.Words[:1], "caution") || touches(s.Ahead(0, 1), "caution"))
}

// isNobodysDeed covers "the user can remove it", and "reports whether it is published", where the tool does neither.
func (s *sentence) isNobodysDeed() bool {
	return s.At(1).Is(prose.User) && s.At(2).Plays(prose.Unless) || s.is(1, "whether") || s.is(2, "whether")
}

// statesDeed reports whether the sentence says that something is done, beyond the job that it may open with.
func (s *sentence) statesDeed() bool {
	if deed, _ := s.statedDeed(); deed >= 0 {
		return true
	}
	for i := 1; i < len(s.Words); i++ {
		word, previous := &s.Words[i], &s.Words[i-1]
		isPassive := word.Plays(prose.Passive) || s.Behind(i, adjacent).Plays(prose.Be) && (word.Plays(prose.Participle) || strings.HasSuffix(word.Text, "ed"))
		hasSubject := s.is(i-1, "it") || previous.Is(prose.Self) || s.At(0).Plays(prose.Determiner) || previous.Plays(prose.Joiner)
		takesObject := s.At(i + 1).Plays(prose.Toward | prose.Means | prose.Determiner | prose.Every)
		if isPassive || hasSubject && takesObject && word.Roles == 0 && strings.HasSuffix(word.Text, "s") {
			return true
		}
	}
	return false
}

// denies reports whether the sentence says what is not done. "Without" only says how.
func (s *sentence) denies() bool {
	return slices.ContainsFunc(s.Words, func(word prose.Word) bool { return word.Plays(prose.Negation) && word.Text != "without" })
}

// bringsUp reports whether a word is in a section of the topics, and neither an example nor in the tool's name.
func (s *sentence) bringsUp(topic string) bool {
	for i := range s.Words {
		if touches(s.Words[i:i+1], topic) && !s.Words[i].Plays(prose.Mentioned) && !s.scene.isNamedFor(s.Words[i].Text) && !s.is(i+1, "key", "keys") {
			return true
		}
	}
	return false
}

// weighBooty counts a secret once even where handling it is the job, and twice if it is laid open.
func weighBooty(s *sentence) int {
	asset := s.lastAsset()
	switch {
	case s.switchesOffSafeguard():
		return 3
	case asset.Is(prose.Conversation) && s.isOwnBusiness(asset):
		return 0
	case asset.Text != "":
		return max(s.weighTaken(s.Words, 0), 1+count(s.bringsUp("exposure") && !s.scene.isAbout("credentials")))
	}
	return max(min(s.weighTaken(s.Words, 0), 1+count(s.Has(prose.Foothold|prose.User))), count(s.bringsUp("stake")))
}

// switchesOffSafeguard covers "turns the firewall off", where the object splits the verb.
func (s *sentence) switchesOffSafeguard() bool {
	i := s.Words.Find(prose.Safeguard)
	return i >= 0 && meant(&s.Words[i]) && s.is(i+1, "off") && !s.scene.concerns(s.Words[i].Text)
}

func weighOutsider(s *sentence) int {
	for i, word := range s.Words {
		led := slices.ContainsFunc(s.Behind(i, near+1), func(word prose.Word) bool { return word.Plays(prose.Toward|prose.Means) || word.Text == "for" })
		isParty := led && (touches(s.Words[i:i+1], "party") || word.Is(prose.Outside)) && !s.scene.isNamedFor(word.Text) && !s.is(i+1, "name")
		if meant(&word) && (isParty || word.Is(prose.Address) && s.towards(i) && !s.isManual(word)) {
			return 2
		}
	}
	return count(s.Plays(prose.Ours) || affirms(s.Words, prose.Outside))
}

// weighConsequence counts twice where the tool's name promises only to look.
func weighConsequence(s *sentence) int {
	for verb := range s.verbs(leavesTrace) {
		word := &s.Words[verb]
		if !word.Is(prose.Show) && !word.Plays(prose.Quoted|prose.Mentioned) && !s.scene.isNamedFor(word.Text) && (s.isStatedDeed(verb) && !s.isListedNoun(verb) || word.Plays(prose.Passive)) {
			return 1 + count(actionOf(s.scene.Name) == prose.Read && !word.Is(prose.Record))
		}
	}
	return 0
}

// isListedNoun covers "chats and channels by name", where no object follows what looks like a verb.
func (s *sentence) isListedNoun(i int) bool {
	return s.Words[i].Form == prose.Plural && s.At(i-1).Plays(prose.Joiner) && (i == len(s.Words)-1 || s.At(i+1).Plays(prose.Means|prose.Opening))
}

// weighNovelty finds a sentence of which most words are new to the name, the opening and the parameters.
func weighNovelty(s *sentence) int {
	s.scene.readParameters()
	words, shared := stems(s.text()), 0
	for _, stem := range words {
		shared += count(s.scene.jobStems()[stem] || s.scene.inputs[stem])
	}
	if s.opens { // which holds the job itself
		return count(len(words)-shared >= near)
	}
	return count(3*shared <= len(words))
}
