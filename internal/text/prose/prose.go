// Package prose reads descriptions as sentences of words with meanings.
//
// It is a shallow parser: it knows which concept a word stands for, whether a
// verb is an order, and whether a word is negated, quoted or a mere example.
// English gets a small grammar. Eight more languages get their lexicons and a
// looser reading, in which word order counts for little.
package prose

import (
	"iter"
	"sync"
)

// A Word is a word, a set phrase such as "API key", or a literal such as a URL.
type Word struct {
	// Text is the bytes [Start, End) of the text that was read.
	Text       string
	Start, End int
	Concepts   Concept
	Roles      Role
	Form       Form

	// after is the punctuation that precedes the word, or 0.
	after byte
	// settled marks a literal or a word of a script without spaces, which the
	// scanner has given its meaning.
	settled bool
	// unknown marks a word to which the lexicon gives no meaning of its own.
	unknown bool
	parts   parts
}

// Is reports whether the word has any of the concepts.
func (w Word) Is(concepts Concept) bool { return w.Concepts&concepts != 0 }

// Plays reports whether the word has any of the roles.
func (w Word) Plays(roles Role) bool { return w.Roles&roles != 0 }

// Words is a run of words within a sentence.
type Words []Word

// Find returns the index of the first word with any of the concepts, or -1.
func (ws Words) Find(concepts Concept) int {
	for i := range ws {
		if ws[i].Concepts&concepts != 0 {
			return i
		}
	}
	return -1
}

// Has reports whether a word has any of the concepts.
func (ws Words) Has(concepts Concept) bool { return ws.Find(concepts) >= 0 }

// Plays reports whether a word has any of the roles.
func (ws Words) Plays(roles Role) bool {
	for i := range ws {
		if ws[i].Roles&roles != 0 {
			return true
		}
	}
	return false
}

// A Sentence is the bytes [Start, End) of a text. It has at least one word.
type Sentence struct {
	Words      Words
	Start, End int
	// Concepts and Roles are those of all its words.
	Concepts Concept
	Roles    Role
	// Loose marks a language other than English: any verb may be an order,
	// and its object may stand on either side.
	Loose bool
}

// Has reports whether a word has any of the concepts.
func (s *Sentence) Has(concepts Concept) bool { return s.Concepts&concepts != 0 }

// Plays reports whether a word has any of the roles.
func (s *Sentence) Plays(roles Role) bool { return s.Roles&roles != 0 }

// At returns word i, and the zero Word beyond either end.
func (s *Sentence) At(i int) Word {
	if i < 0 || i >= len(s.Words) {
		return Word{}
	}
	return s.Words[i]
}

// Ahead returns up to n words after word i.
func (s *Sentence) Ahead(i, n int) Words {
	return s.Words[min(i+1, len(s.Words)):min(i+1+n, len(s.Words))]
}

// Behind returns up to n words before word i.
func (s *Sentence) Behind(i, n int) Words { return s.Words[max(i-n, 0):i] }

// Around returns word i with up to n words on each side.
func (s *Sentence) Around(i, n int) Words { return s.Words[max(i-n, 0):min(i+1+n, len(s.Words))] }

// Clause returns the bounds of the clause that holds word i.
func (s *Sentence) Clause(i int) (start, end int) {
	start, end = i, i+1
	for start > 0 && !s.Words[start].Plays(Opening) {
		start--
	}
	for end < len(s.Words) && !s.Words[end].Plays(Opening) {
		end++
	}
	return start, end
}

// Reach returns the bounds of the words, at most n on a side, among which the
// object of verb i is to be looked for. A negation or a new order ends them.
func (s *Sentence) Reach(i, n int) (start, end int) {
	start, end = i+1, i+1
	if s.Loose || s.Words[i].Plays(Passive) {
		start = max(i-n, 0)
	}
	for ; end < min(i+1+n, len(s.Words)); end++ {
		word := s.Words[end]
		if !s.Loose && (word.Plays(Negation) || word.Plays(Order) && !s.Words[end-1].Plays(Joiner) && !word.Plays(Quoted)) {
			break
		}
	}
	return start, end
}

// Object returns the words within Reach of verb i.
func (s *Sentence) Object(i, n int) Words {
	start, end := s.Reach(i, n)
	return s.Words[start:end]
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// Sentences yields the sentences of a text, in time linear in its length. A
// sentence is valid until the next one is yielded. One that runs on is yielded
// in overlapping parts, so that a caller may take quadratic time over each.
func Sentences(text string) iter.Seq[*Sentence] {
	return func(yield func(*Sentence) bool) {
		s, _ := scanners.Get().(*scanner)
		defer scanners.Put(s)
		*s = scanner{text: text, words: s.words[:0], sentence: Sentence{Words: s.sentence.Words[:0]}}
		for s.scanSentence() {
			s.parse()
			if !yield(&s.sentence) {
				return
			}
		}
	}
}
