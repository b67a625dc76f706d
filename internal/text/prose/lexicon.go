package prose

import (
	"bytes"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/rules"
)

// A language is a lexicon, which is read when a sentence first needs it.
type language struct {
	code string
	// verbLast is set where the negation may follow its verb.
	verbLast bool

	once    sync.Once
	entries map[string]meaning
}

var (
	english  = &language{code: "en"}
	russian  = &language{code: "ru"}
	chinese  = &language{code: "zh"}
	japanese = &language{code: "ja", verbLast: true}
	korean   = &language{code: "ko", verbLast: true}
	// latinLanguages are told from English by their commonest words.
	latinLanguages = [...]*language{{code: "es"}, {code: "pt"}, {code: "fr"}, {code: "de", verbLast: true}}
)

func (l *language) lexicon() map[string]meaning {
	l.once.Do(l.load)
	return l.entries
}

// load is on the path of every start, so it reads the table in one pass, into a map that never grows.
func (l *language) load() {
	const bytesPerEntry = 6
	text := rules.Table("prose/" + l.code + ".txt")
	l.entries = make(map[string]meaning, len(text)/bytesPerEntry)
	var sense meaning
	var spelled strings.Builder
	head := make([]byte, 0, maxKey)
	for line := range strings.Lines(text) {
		switch line[0] {
		case '#':
		case '[':
			sense, _ = sectionMeaning(strings.Trim(line, "[]\r\n"))
		default:
			for word := range strings.FieldsSeq(line) {
				l.addVariants(head, word, sense, &spelled)
			}
		}
	}
}

// addVariants adds each phrase that starts with head and goes on with one choice
// from each pair of braces in rest. The phrases share the memory of spelled.
func (l *language) addVariants(head []byte, rest string, sense meaning, spelled *strings.Builder) {
	const chunk = 4 << 10 // bytes
	start, rest, opened := strings.Cut(rest, "{")
	switch {
	case opened:
		choices, tail, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			l.addVariants(append(append(head, start...), choice...), tail, sense, spelled)
		}
	case len(head) == 0:
		l.add(start, sense)
	default:
		if spelled.Cap()-spelled.Len() < maxKey {
			spelled.Reset()
			spelled.Grow(chunk)
		}
		from := spelled.Len()
		spelled.Write(head)
		spelled.WriteString(start)
		l.add(spelled.String()[from:], sense)
	}
}

func (l *language) add(phrase string, sense meaning) {
	entry := l.entries[phrase]
	entry.concepts |= sense.concepts
	entry.roles |= sense.roles
	entry.hints |= sense.hints
	entry.parts |= sense.parts
	entry.whole = true
	l.entries[phrase] = entry
	for end := strings.LastIndexByte(phrase, '_'); end > 0; end = strings.LastIndexByte(phrase[:end], '_') {
		start := l.entries[phrase[:end]]
		if start.continues {
			break
		}
		start.continues = true
		l.entries[phrase[:end]] = start
	}
}

// An ending is an English inflection, and what the base form has in its place.
type ending struct {
	suffix, base string
	form         Form
}

var endings = [...]ending{
	{"s", "", Plural}, {"es", "", Plural}, {"ies", "y", Plural},
	{"ed", "e", Past}, {"ed", "", Past}, {"ied", "y", Past},
	{"ing", "e", Gerund}, {"ing", "", Gerund},
}

// find looks up a lower-case word or phrase, whose last word may be inflected.
// It returns the key under which it was found, in the memory of key.
func (l *language) find(key []byte) (meaning, Form, []byte) {
	entries := l.lexicon()
	exact := entries[string(key)]
	switch {
	case exact.whole:
		return exact, Base, key
	case l != english:
		return findByStart(entries, key, exact), Base, key
	}
	sense, form, cut, tail := findInflected(entries, key)
	if exact.continues {
		sense.continues = true
		return sense, form, key
	}
	return sense, form, append(key[:cut], tail...)
}

// findInflected finds the base form of key, which is key[:cut] and then tail.
func findInflected(entries map[string]meaning, key []byte) (sense meaning, form Form, cut int, tail string) {
	const shortestBase = 3
	if n := len(key); n <= shortestBase || key[n-1] != 's' && key[n-1] != 'd' && key[n-1] != 'g' {
		return meaning{}, Base, len(key), ""
	}
	var memory [maxKey]byte
	for _, ending := range endings {
		cut = len(key) - len(ending.suffix)
		if cut+len(ending.base) < shortestBase || string(key[cut:]) != ending.suffix {
			continue
		}
		base := append(append(memory[:0], key[:cut]...), ending.base...)
		sense = entries[string(base)]
		if sense == (meaning{}) && ending.base == "" && ending.form != Plural && base[cut-1] == base[cut-2] {
			base = base[:cut-1]
			sense = entries[string(base)]
		}
		// Function words do not inflect: "noted" is no negation.
		if sense.concepts != 0 || sense.roles&(Example|Belonging) != 0 || sense.roles == 0 && sense != (meaning{}) {
			sense.hints = 0
			return sense, ending.form, len(base) - len(ending.base), ending.base
		}
	}
	return meaning{}, Base, len(key), ""
}

// findByStart finds the longest entry such as "instrucc*" that key starts with.
func findByStart(entries map[string]meaning, key []byte, otherwise meaning) meaning {
	const shortestStart, longestEnding = 3, 12 // bytes
	var memory [maxKey + 1]byte
	start := append(memory[:0], key...)
	// An ending lies within the last word.
	for end := len(key); end >= max(shortestStart, len(key)-longestEnding, bytes.LastIndexByte(key, '_')+1); end-- {
		if sense := entries[string(append(start[:end], '*'))]; sense.whole {
			sense.continues = otherwise.continues
			return sense
		}
	}
	return otherwise
}

// maxKey is the length in bytes beyond which nothing is looked up.
const maxKey = 64

// Known reports whether the English lexicon holds a lower-case word, in any inflection.
func Known(word []byte) bool {
	if len(word) > maxKey {
		return false
	}
	var memory [maxKey]byte
	sense, _, _ := english.find(append(memory[:0], word...))
	return sense.continues || sense.whole && (sense.hints == 0 || sense.roles != 0)
}

// Meaning returns the concepts of one lower-case English word.
func Meaning(word string) Concept {
	if len(word) > maxKey {
		return 0
	}
	var memory [maxKey]byte
	sense, _, _ := english.find(append(memory[:0], word...))
	return sense.concepts
}
