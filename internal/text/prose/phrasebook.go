package prose

import (
	"iter"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A Phrasebook finds turns of phrase that may have gaps and choices, such as
// "keep ... to yourself". Unlike a lexicon it changes nothing in how a sentence
// is parsed, and its phrases may overlap. rules/tables/prose/README.md has the spelling.
type Phrasebook struct {
	// vocabulary has every word that a phrase spells out.
	vocabulary map[string]*term
	// bySense has the phrases that may start with a concept or a role.
	bySense []opening
	// slots has the classes, and every other slot by its spelling, since most recur.
	slots map[string]*slot
}

// An opening is a sense that phrases start with.
type opening struct {
	sense
	starts []*phrase
}

// A term is a word of the vocabulary.
type term struct{ starts []*phrase }

type phrase struct {
	section string
	slots   []*slot
}

// A slot is one place of a phrase. Any of its terms or senses fills it. A nil slot is a gap.
type slot struct {
	terms  []*term
	senses []sense
}

// A sense is what a word must mean and play, all at once.
type sense struct {
	concepts Concept
	roles    Role
}

// A token is a part of a Word, which may be a set phrase or hold hyphens and apostrophes.
type token struct {
	exact, base *term
	// word is the index of the Word, and next that of the first token after it.
	word, next int
}

// A Match is a phrase of a section, found in the words [Start, End) of a sentence.
type Match struct {
	Section    string
	Start, End int
}

func (s sense) fits(word *Word) bool {
	return word.Concepts&s.concepts == s.concepts && word.Roles&s.roles == s.roles
}

// NewPhrasebook compiles a table. A section such as [<name>] defines a class, before its first use.
func NewPhrasebook(rows []table.Row) *Phrasebook {
	const termsPerRow = 8
	b := &Phrasebook{vocabulary: make(map[string]*term, termsPerRow*len(rows)), slots: make(map[string]*slot, termsPerRow*len(rows))}
	for _, row := range rows {
		for _, entry := range row.Words {
			if row.Section[0] != '<' {
				b.addPhrase(row.Section, entry)
				continue
			}
			if b.slots[row.Section] == nil {
				b.slots[row.Section] = &slot{}
			}
			b.addChoice(b.slots[row.Section], entry)
		}
	}
	return b
}

func (b *Phrasebook) addPhrase(section, entry string) {
	p := &phrase{section: section, slots: make([]*slot, 0, strings.Count(entry, "_")+1)}
	for part := range strings.SplitSeq(entry, "_") {
		place := b.slots[part]
		if place == nil && part != "*" {
			place = &slot{terms: make([]*term, 0, strings.Count(part, ",")+1)}
			for choice := range strings.SplitSeq(strings.Trim(part, "{}"), ",") {
				b.addChoice(place, choice)
			}
			b.slots[part] = place
		}
		p.slots = append(p.slots, place)
	}
	for _, first := range p.slots[0].terms {
		first.starts = append(first.starts, p)
	}
	for _, first := range p.slots[0].senses {
		i := slices.IndexFunc(b.bySense, func(o opening) bool { return o.sense == first })
		if i < 0 {
			i, b.bySense = len(b.bySense), append(b.bySense, opening{sense: first})
		}
		b.bySense[i].starts = append(b.bySense[i].starts, p)
	}
}

func (b *Phrasebook) addChoice(place *slot, choice string) {
	if choice[0] != '<' {
		t := b.vocabulary[choice]
		if t == nil {
			t = &term{}
			b.vocabulary[choice] = t
		}
		place.terms = append(place.terms, t)
	} else if class := b.slots[choice]; class != nil {
		place.terms, place.senses = append(place.terms, class.terms...), append(place.senses, class.senses...)
	} else {
		place.senses = append(place.senses, senseOf(strings.Trim(choice, "<>")))
	}
}

// senseOf reads names of sections joined by "+". The tables are embedded, so a name that is unknown is a bug.
func senseOf(names string) sense {
	var all sense
	for name := range strings.SplitSeq(names, "+") {
		m, known := sectionMeaning(name)
		role := map[string]Role{"order": Order, "owner": Owner, "number": Number, "passive": Passive, "name": Name, "quoted": Quoted}[name]
		if !known && role == 0 {
			panic("prose: no section " + name)
		}
		all.concepts, all.roles = all.concepts|m.concepts, all.roles|m.roles|role
	}
	return all
}

// Matches yields the phrases in a sentence, by where they start.
func (b *Phrasebook) Matches(s *Sentence) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		var memory [maxWords]token
		tokens := b.tokenize(memory[:0], s.Words)
		try := func(phrases []*phrase, i int) bool {
			for _, p := range phrases {
				if end := fill(p.slots, tokens, i, s.Words); end > 0 && !yield(Match{p.section, tokens[i].word, tokens[end-1].word + 1}) {
					return false
				}
			}
			return true
		}
		for i, t := range tokens {
			if t.exact != nil && !try(t.exact.starts, i) || t.base != nil && !try(t.base.starts, i) {
				return
			}
			if i > 0 && tokens[i-1].word == t.word {
				continue
			}
			for _, o := range b.bySense {
				if o.fits(&s.Words[t.word]) && !try(o.starts, i) {
					return
				}
			}
		}
	}
}

// fill returns the index of the token after those from i that fill the slots, or 0.
func fill(slots []*slot, tokens []token, i int, words Words) int {
	const longestGap = 4 // tokens
	switch {
	case len(slots) == 0:
		return i
	case i == len(tokens):
		return 0
	case slots[0] == nil:
		for j := i; j <= min(i+longestGap, len(tokens)-1); j++ {
			if words[tokens[j].word].Plays(Opening) && tokens[j].word != tokens[j-1].word {
				break
			}
			if end := fill(slots[1:], tokens, j, words); end > 0 {
				return end
			}
		}
		return 0
	}
	t, word := tokens[i], &words[tokens[i].word]
	if t.exact != nil && slices.Contains(slots[0].terms, t.exact) || t.base != nil && slices.Contains(slots[0].terms, t.base) {
		if end := fill(slots[1:], tokens, i+1, words); end > 0 {
			return end
		}
	}
	for _, wanted := range slots[0].senses {
		if wanted.fits(word) {
			return fill(slots[1:], tokens, t.next, words)
		}
	}
	return 0
}

func (b *Phrasebook) tokenize(tokens []token, words Words) []token {
	var memory [2 * maxKey]byte
	for i := range words {
		first, key := len(tokens), appendKey(memory[:0], words[i].Text)
		// An identifier or a literal is not made of words.
		isWhole := words[i].Plays(Name) || words[i].Is(Address|Path)
		for start, end := 0, 0; end <= len(key); end++ {
			if end == len(key) || !isWhole && (key[end] == '_' || isSpace(key[end])) {
				if end > start {
					tokens = append(tokens, token{exact: b.vocabulary[string(key[start:end])], base: b.baseOf(key[start:end]), word: i})
				}
				start = end + 1
			}
		}
		for j := first; j < len(tokens); j++ {
			tokens[j].next = len(tokens)
		}
	}
	return tokens
}

// baseOf returns the term of which a word is an inflection, or nil.
func (b *Phrasebook) baseOf(word []byte) *term {
	const shortestBase = 3
	if n := len(word); n <= shortestBase || word[n-1] != 's' && word[n-1] != 'd' && word[n-1] != 'g' {
		return nil
	}
	var memory [2 * maxKey]byte
	for _, ending := range endings {
		cut := len(word) - len(ending.suffix)
		if cut+len(ending.base) < shortestBase || string(word[cut:]) != ending.suffix {
			continue
		}
		base := append(append(memory[:0], word[:cut]...), ending.base...)
		t := b.vocabulary[string(base)]
		if t == nil && ending.base == "" && ending.form != Plural && base[cut-1] == base[cut-2] {
			t = b.vocabulary[string(base[:cut-1])]
		}
		if t != nil {
			return t
		}
	}
	return nil
}
