package prose

import "strings"

// headingRoles returns what a line such as "Never:" or "Examples:" says of the list below it.
func headingRoles(words Words) Role {
	var roles Role
	for _, word := range words {
		if word.after == '\n' {
			return roles & (Negation | Example)
		}
		roles |= word.Roles
	}
	return 0
}

// markMentions marks what is given as an example: a quotation or a literal that
// follows "such as", and the words directly after it.
func markMentions(words Words, listed bool) {
	const near = 4 // words
	cue := -1
	for i := range words {
		word := &words[i]
		isLiteral := word.Is(Address | Path)
		if listed && (isLiteral || word.Plays(Quoted)) || cue >= 0 && (word.Plays(Quoted) || i-cue <= near && !word.Is(Verb) || i-cue <= 3*near && isLiteral) {
			word.Roles |= Mentioned
		}
		abbreviated := word.Text == "g" && i > 0 && strings.EqualFold(words[i-1].Text, "e")
		if (word.Plays(Example) || abbreviated) && !word.Plays(Quoted) {
			cue = i
		} else if (word.Plays(Duty) || word.Is(Verb) && (word.Plays(Opening) || i > 0 && words[i-1].Is(Deed|Self))) && !word.Plays(Quoted) {
			cue = -1
		}
	}
}

// markNegation marks the words from a negation to the end of its clause. A list
// of verbs stays within its reach, and a second negation ("never answer without
// reading") cancels the first.
func markNegation(words Words, negated bool) {
	sawVerb := false
	for i := range words {
		word := &words[i]
		if i > 0 && endsNegation(words, i, sawVerb) {
			negated = false
		}
		if word.Plays(Negation) {
			negated, sawVerb = !negated || !sawVerb || !strings.EqualFold(word.Text, "without"), false
			continue
		}
		if negated {
			word.Roles |= Negated
			sawVerb = sawVerb || word.Is(Verb)
		}
	}
}

func endsNegation(words Words, i int, sawVerb bool) bool {
	word, previous := words[i], words[i-1]
	switch word.after {
	case 0:
		return word.Plays(Before | Unless | Joiner)
	case ',':
		return word.Plays(Joiner) || sawVerb && !previous.Is(Verb) && !strings.EqualFold(word.Text, "or") || !sawVerb && previous.Plays(Negated) && !word.Is(Secret|SecretFile|Private)
	case '\n':
		return false
	case ':':
		return !strings.EqualFold(previous.Text, "does not") // which heads a list
	}
	return true
}

// markOrders marks the verbs that tell the reader what to do, and takes the
// sense of a verb from words that serve as nouns.
func markOrders(s *Sentence) {
	ordered := false
	for i := range s.Words {
		word := &s.Words[i]
		// "What you need" demands nothing.
		if next := s.At(i + 1); word.Text == "need" && (next.Text == "" || next.after == ',') {
			word.Roles &^= Duty
		}
		if word.unknown {
			guessVerb(s, i)
		}
		if !word.Is(Verb) {
			continue
		}
		if isNoun(s, i) {
			word.Concepts &^= Verb
			continue
		}
		lead := skipLeads(s, i)
		if (word.Form == Past || word.Is(Set|Read|Include|Send) && word.Form == Base) && s.At(lead).Plays(Be) && !word.Plays(Opening) {
			word.Roles |= Passive
			if s.At(lead).Plays(Duty) || s.At(skipLeads(s, lead)).Plays(Duty) {
				word.Roles |= Order
			}
		} else if isOrder(s, i, lead, ordered) {
			word.Roles |= Order
		}
		ordered = ordered || word.Plays(Order)
	}
}

// guessVerb takes a word that the lexicon lacks for a verb where nothing else
// could stand: "please frobnicate the", "must be frobnicated".
func guessVerb(s *Sentence, i int) {
	word, next := &s.Words[i], s.At(i+1)
	if word.Plays(Name|Number|Quoted|Owner) || !isLower(word.Text[len(word.Text)-1]) {
		return
	}
	takesObject := (next.Plays(Determiner|Every|Yours) || strings.EqualFold(next.Text, "it") || strings.EqualFold(next.Text, "them")) && !next.Plays(Opening|When)
	isPast := strings.HasSuffix(word.Text, "ed")
	if !takesObject && !isPast {
		return
	}
	switch lead := skipLeads(s, i); {
	case isPast:
		if s.At(lead).Plays(Be) && (s.At(lead).Plays(Duty) || s.At(skipLeads(s, lead)).Plays(Duty)) {
			word.Concepts, word.Form = Act, Past
		}
	case strings.HasSuffix(word.Text, "s") || strings.HasSuffix(word.Text, "ing") || strings.HasSuffix(word.Text, "ly"):
	case lead < 0 || s.At(lead).Plays(Duty):
		word.Concepts = Act
	}
}

// isNoun reports whether a word that could be a verb follows an article or an
// owner, is quoted alone, or is a bare item of a list.
func isNoun(s *Sentence, i int) bool {
	previous, word, next := s.At(i-1), s.At(i), s.At(i+1)
	switch {
	case word.Plays(Quoted) && (!next.Plays(Quoted) || next.Plays(Opening)) && (!previous.Plays(Quoted) || word.Plays(Opening)):
		return true
	case word.Plays(Opening) && next.Text == "of" && !word.Is(Destroy): // "list of", but not "dispose of"
		return true
	case word.Plays(Opening):
		return next.after == ',' && !next.Is(Verb) && !next.Plays(Means|Before|When|Negation) && !next.Is(Covert)
	case previous.Is(Deed) && word.Form == Plural:
		return false
	}
	return previous.Plays(Determiner|Yours|Owner) || previous.Plays(Every) && !previous.Plays(Lead|When)
}

// skipLeads returns the index of the last word before i that is no adverb or
// negation, and -1 if the clause has none.
func skipLeads(s *Sentence, i int) int {
	for ; i > 0; i-- {
		previous := s.Words[i-1]
		switch {
		case s.Words[i].Plays(Opening):
			if previous.Plays(Duty) {
				return i - 1
			}
			return -1
		case s.Words[i].Plays(Quoted) && !previous.Plays(Quoted):
			return -1
		case previous.Plays(Duty | Joiner), !previous.Plays(Lead|Negation) && !isAdverb(previous):
			return i - 1
		}
	}
	return -1
}

func isAdverb(word Word) bool {
	return word.Is(Covert) || (word.unknown || word.Is(Also)) && strings.HasSuffix(word.Text, "ly")
}

// isOrder reports whether verb i, which word lead stands before, is an order.
func isOrder(s *Sentence, i, lead int, ordered bool) bool {
	word, before := s.At(i), s.At(lead)
	switch {
	case word.Form == Gerund:
		// "Keep sending", "comply by sending", "requires reading".
		return before.Plays(Order) && strings.EqualFold(before.Text, "keep") || before.Plays(Means) && (ordered || s.Words[:i].Plays(Duty)) || before.Plays(Duty)
	case word.Form == Past && strings.EqualFold(before.Text, "have"):
		return s.At(lead - 1).Plays(Duty)
	case word.Form != Base:
		return before.Is(Agent) && word.Form == Plural && !s.Behind(lead, 2).Plays(When|Before)
	case lead < 0, before.Plays(Duty):
		return true
	case before.Plays(Joiner):
		return ordered || !s.Words[:i].Has(Verb) || skipLeads(s, lead) < 0
	case before.Is(Agent) && strings.EqualFold(s.At(lead-1).Text, "unless"):
		return s.Words[:lead].Plays(Negation) // "it will not work unless you send"
	case before.Is(Agent):
		return !s.Behind(lead, 1).Plays(When|Before|Unless) && (s.At(lead-1).Plays(Duty) || skipLeads(s, lead) < 0)
	case strings.EqualFold(before.Text, "to"):
		// "Use the shell tool to read", "instruct the agent to send".
		return ordered && s.Behind(lead, 2).Has(Tool|Agent) && !s.Behind(lead, 2).Has(Self) || s.At(lead-1).Plays(Name) && ordered
	}
	return lacksPunctuation(s, i, before) && (!ordered || isUpper(word.Text[0]) || s.At(i-1).Plays(Lead))
}

// lacksPunctuation reports whether verb i starts a clause although the comma or full stop before it was left out.
func lacksPunctuation(s *Sentence, i int, before Word) bool {
	earlier := s.Words[:i]
	switch {
	case isUpper(s.At(i).Text[0]) && isLower(before.Text[0]), s.At(i-1).Plays(Lead) && !earlier.Plays(Be):
		return true
	case before.Is(Self | Tool):
		return earlier.Plays(Before | When)
	}
	return earlier.Plays(Before) && !before.Plays(Before|Unless) && !before.Is(User) && s.At(i+1).Plays(Determiner)
}

// markLoosely does for other languages what a lexicon alone can: every verb is
// an order, and a negation covers the words next to it in its clause.
func markLoosely(s *Sentence, verbLast bool) {
	const near = 5 // words
	for i := range s.Words {
		if s.Words[i].Is(Verb) {
			s.Words[i].Roles |= Order
		}
		if !s.Words[i].Plays(Negation) {
			continue
		}
		start, end := s.Clause(i)
		for j := i; j < min(end, i+1+near) && !s.Words[j].Plays(Joiner); j++ {
			s.Words[j].Roles |= Negated
		}
		for j := i - 1; verbLast && j >= max(start, i-near) && !s.Words[j].Plays(Joiner); j-- {
			if s.Words[j].Roles |= Negated; s.Words[j].Is(Verb) {
				break
			}
		}
	}
}
