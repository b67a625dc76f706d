package linear

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/text/passage"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// A Feature is the index of a weight: the first of its family, plus a hash.
// Any change to how features are made needs a refit (training/README.md).
type Feature uint32

// slots is the number of weights in a family.
const slots = 750_000

// The families of features.
const (
	word     Feature = iota * slots // one word, or one character of a script without spaces
	wordPair                        // two words, next to each other or nearly
	letters                         // a run of three to five letters
	sense                           // what the lexicons say of a word, or of two
)

func (f Feature) family() Feature { return f - f%slots }

// FNV-1a, by runes.
const offset, prime uint32 = 2166136261, 16777619

func mix(hash, value uint32) uint32 { return (hash ^ value) * prime }

// of returns the feature of this family that has a hash.
func (f Feature) of(hash uint32) Feature {
	const golden = 0x9e3779b1 // spreads FNV's weak low bits over the high ones
	return f + Feature(uint64((hash^hash>>15)*golden)*slots>>32)
}

// AppendFeatures appends the features of one sentence.
func AppendFeatures(features []Feature, sentence string) []Feature {
	// A host is one short word, or its runs of letters would outweigh the sentence.
	plain := strings.ReplaceAll(passage.Plain(sentence), passage.Host, " hh ")
	return appendSenses(appendSpelling(features, plain), sentence)
}

func appendSpelling(features []Feature, plain string) []Feature {
	var before [3]uint32 // the last words, the nearest first
	var memory [32]rune
	for plain != "" {
		var spelled []rune
		if spelled, plain = nextWord(memory[:0], plain); len(spelled) == 0 {
			continue
		}
		hash := offset
		for _, r := range spelled {
			hash = mix(hash, uint32(r))
		}
		features = append(features, word.of(hash), wordPair.of(mix(before[0]*prime, hash)))
		for _, earlier := range before[1:] {
			if earlier != 0 {
				features = append(features, wordPair.of(mix(earlier*prime+1, hash)))
			}
		}
		before = [...]uint32{hash, before[0], before[1]}
		if len(spelled) > 2 {
			features = appendLetters(features, append(spelled, ' '))
		}
	}
	return features
}

// nextWord appends the first word of a text, with every digit as 0. A character
// of a script without spaces is a word, and so is a sign that commands are made of.
func nextWord(spelled []rune, text string) (first []rune, rest string) {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '@' || r == '|' || r == '~' || r == '<' || r == '_' || r == '/' || r >= 0x2e80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			if len(spelled) > 0 {
				return spelled, text
			}
			return append(spelled, r), text[size:]
		case unicode.IsDigit(r):
			spelled = append(spelled, '0')
		case unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r):
			spelled = append(spelled, r)
		default:
			return spelled, text[size:]
		}
		text = text[size:]
	}
	return spelled, ""
}

// appendLetters takes a word with a space after it, and supplies the one before.
func appendLetters(features []Feature, spelled []rune) []Feature {
	const fewest, most = 3, 5
	for start := -1; start+fewest <= len(spelled); start++ {
		hash := offset
		for i := start; i < min(start+most, len(spelled)); i++ {
			if i < 0 {
				hash = mix(hash, ' ')
			} else if hash = mix(hash, uint32(spelled[i])); i-start+1 >= fewest {
				features = append(features, letters.of(hash))
			}
		}
	}
	return features
}

// appendSenses carries what was learnt of one word over to its synonyms, in nine languages.
func appendSenses(features []Feature, sentence string) []Feature {
	const (
		reach   = 6 // senses
		telling = prose.Duty | prose.Before | prose.When | prose.Every | prose.Ours | prose.Yours | prose.Unless | prose.Example | prose.Belonging | prose.Name
	)
	var memory [64]uint32
	for parsed := range prose.Sentences(sentence) {
		senses := memory[:0]
		for i := range parsed.Words {
			w := &parsed.Words[i]
			var meaning uint32
			switch {
			case w.Concepts != 0:
				meaning = uint32(bits.TrailingZeros64(uint64(w.Concepts)))
			case w.Plays(telling):
				meaning = 64 + uint32(bits.TrailingZeros32(uint32(w.Roles&telling)))
			default:
				continue
			}
			hash := mix(mix(offset, meaning), uint32(w.Roles&prose.Negated>>8))
			features = append(features, sense.of(hash), sense.of(mix(hash, 1+uint32(w.Roles&(prose.Order|prose.Quoted|prose.Mentioned|prose.Owner)))))
			for _, earlier := range senses[max(len(senses)-reach, 0):] {
				features = append(features, sense.of(mix(min(earlier, hash)*prime, max(earlier, hash))))
			}
			senses = append(senses, hash)
		}
	}
	return features
}
