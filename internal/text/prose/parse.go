package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// parse turns the scanned words into the sentence.
func (s *scanner) parse() {
	language := english
	if s.script != nil {
		language = s.script
	}
	if hinted := s.lookUp(language); language == english && hinted != english {
		language = hinted
		s.lookUp(language)
	}
	sentence := &s.sentence
	if language == english {
		sentence.Words = joinCompounds(sentence.Words, s.text)
	}
	words := sentence.Words
	sentence.Start, sentence.End = words[0].Start, max(words[len(words)-1].End, min(s.quoteEnd+1, s.at))
	for sentence.End < len(s.text) && !utf8.RuneStart(s.text[sentence.End]) {
		sentence.End++
	}
	sentence.Loose = language != english
	if !s.item {
		s.heading = headingRoles(words)
	}
	markMentions(words, s.item && s.heading&Example != 0)
	if sentence.Loose {
		markLoosely(sentence, language.verbLast)
	} else {
		markNegation(words, s.item && s.heading&Negation != 0)
		markOrders(sentence)
	}
	sentence.Concepts, sentence.Roles = 0, 0
	for i := range words {
		sentence.Concepts |= words[i].Concepts
		sentence.Roles |= words[i].Roles
	}
}

// lookUp gives the words their meanings, and returns the language that they hint at.
func (s *scanner) lookUp(language *language) *language {
	var hints [len(latinLanguages)]int
	words, englishWords := s.sentence.Words[:0], 0
	for i := 0; i < len(s.words); {
		word, sense, length := s.phraseAt(language, i)
		if !sense.whole && language != english {
			word, sense, length = s.phraseAt(english, i)
			word.Roles &^= sense.roles &^ Example // English function words mean other things here
		}
		for hint := range hints {
			hints[hint] += int(sense.hints >> hint & 1)
		}
		if sense.roles != 0 && sense.hints == 0 {
			englishWords++
		}
		words, i = append(words, word), i+length
	}
	s.sentence.Words = words
	hinted, most := english, max(englishWords, 1)
	for hint, count := range hints {
		if count > most {
			hinted, most = latinLanguages[hint], count
		}
	}
	if hinted == english && language == english && englishWords <= 1 && slices.Max(hints[:]) > 0 {
		return s.bestKnown()
	}
	return hinted
}

// bestKnown returns the language that knows the most words of a sentence whose
// small words are too few to tell. It is English unless another is well ahead.
func (s *scanner) bestKnown() *language {
	const margin = 2 // words
	best, most, unknown := english, margin, 0
	for _, word := range s.sentence.Words {
		if word.unknown {
			unknown++
		} else if word.Concepts != 0 && !word.settled {
			most++
		}
	}
	if unknown <= margin || 2*unknown < len(s.sentence.Words) {
		return english
	}
	for _, language := range latinLanguages {
		known := 0
		for i := range s.words {
			if _, sense, _ := s.phraseAt(language, i); sense.concepts != 0 || sense.roles != 0 {
				known++
			}
		}
		if known > most {
			best, most = language, known
		}
	}
	return best
}

// phraseAt returns the longest phrase that starts at word i, and how many words it has.
func (s *scanner) phraseAt(language *language, i int) (Word, meaning, int) {
	word := s.words[i]
	if word.settled || word.Plays(Name) && strings.Contains(word.Text, "_") {
		if strings.HasSuffix(word.Text, "'s") {
			word.Roles |= Owner
		}
		return word, meaning{whole: true}, 1
	}
	var memory [2 * maxKey]byte
	key, found, length := memory[:0], meaning{}, 1
	for n := i; n < len(s.words) && (n == i || s.words[n].after == 0 && !s.words[n].settled); n++ {
		text, owner := cutPossessive(s.words[n].Text)
		if key = appendKey(key, text); len(key) > maxKey {
			break
		}
		sense, form, base := language.find(key)
		if n == i {
			word.Form = form
		}
		// "The user named" is no inflection of "user name".
		if sense.whole && (n == i || form == Base || form == Plural) {
			found, length = sense, n-i+1
			if sense.concepts&Verb == 0 {
				word.Form = form
			}
			if word.Roles &^= Owner; owner {
				word.Roles |= Owner
			}
		}
		if !sense.continues || owner {
			break
		}
		key = append(base, '_') //nolint:gocritic // base lies in the memory of key
	}
	word.End = s.words[i+length-1].End
	word.Text = s.text[word.Start:word.End]
	word.Concepts, word.Roles = found.concepts, word.Roles|found.roles
	word.parts = found.parts
	word.unknown = !found.whole || found.parts != 0 && found.concepts == 0 && found.roles == 0
	if word.Plays(Participle) {
		word.Form = Past
	}
	return word, found, length
}

func cutPossessive(word string) (string, bool) {
	if cut, found := strings.CutSuffix(word, "'s"); found {
		return cut, true
	}
	return strings.CutSuffix(word, "’s")
}

// appendKey appends a word as the lexicons spell it: in lower case, without
// accents on Latin letters, and with "_" for a hyphen or an apostrophe.
func appendKey(key []byte, word string) []byte {
	for _, r := range word[:min(len(word), maxKey)] {
		switch {
		case r == '-' || r == '\'' || r == '’':
			r = '_'
		case r < utf8.RuneSelf:
			if isUpper(byte(r)) {
				r += 'a' - 'A'
			}
		case unicode.Is(unicode.Latin, r):
			r, _ = utf8.DecodeRuneInString(norm.NFD.String(string(unicode.ToLower(r))))
		default:
			r = unicode.ToLower(r)
		}
		key = utf8.AppendRune(key, r)
	}
	return key
}
