package secret

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// The sizes of a value, in bytes. A shorter one would blot out ordinary words,
// and a longer one is looked for piece by piece, which bounds the search.
const shortestValue, pieceSize = 6, 16

// A Set is the secrets of one audit. It hides each where it is written, and by
// its value wherever else it turns up. A nil Set knows only the shapes of
// secrets. Once it is filled it is safe for concurrent use.
type Set struct {
	// places holds the secrets of each file that was searched, in order and apart.
	places map[*model.File][]Match
	// strong has a key for each value, and says whether it is a part of a strong secret.
	strong map[string]bool
	// lengths has, for the first bytes of a value, a bit for each length that such a value has.
	lengths map[string]uint32
}

// Redact hides what has the shape of a secret, for text that belongs to no audit.
func Redact(text string) string { return (*Set)(nil).Redact(text) }

// Redact returns text without its secrets.
func (s *Set) Redact(text string) string { return masked(text, s.in(text)) }

// RedactLikely hides only the credentials that Likely finds, as the first release did.
func RedactLikely(text string) string { return masked(text, Likely(text)) }

// Spellings returns the forms in which a lock or a report of any release may hold a text, today's first.
func (s *Set) Spellings(text string) []string {
	return slices.Compact([]string{s.Redact(text), RedactLikely(text), text})
}

// Setting returns the value of a variable, header or option of a launch without
// its secrets. The name is "" for a value that has none.
func (s *Set) Setting(name, value string) string {
	return masked(value, union(append(inSetting(name, value), s.copies(value)...)))
}

// Identifiers returns the words that Setting hides although they may be no
// secret, where they are strong enough to be hashed.
func Identifiers(name, value string) []string {
	var words []string
	for _, match := range inSetting(name, value) {
		if word := value[match.Start:match.End]; match.What == unnamed && IsStrong(word) {
			words = append(words, word)
		}
	}
	return words
}

// Field is Redact for a value of a key or a parameter in a definition.
func (s *Set) Field(name, value string) string { return masked(value, s.inField(name, value)) }

// Hashable is Field for text that goes into a hash. It hides only the secrets
// that could be guessed from that, so the hash still tells one token from another.
func (s *Set) Hashable(name, value string) string {
	return masked(value, s.weak(value, s.inField(name, value)))
}

// knows reports whether a file was searched.
func (s *Set) knows(file *model.File) bool {
	_, searched := s.places[file]
	return searched
}

// Quote returns the text of a span without its secrets, even where the span
// holds only a part of one, or not the name that gives it away.
func (s *Set) Quote(span model.Span) string { return masked(span.Source(), s.within(span, nil)) }

// QuoteHashable is to Quote what Hashable is to Field.
func (s *Set) QuoteHashable(span model.Span) string {
	return masked(span.Source(), s.within(span, s.weak))
}

// Shorten cuts a text that is longer than limit bytes, and marks that with "…".
// It never cuts through a secret, whose head could no longer be recognised.
func (s *Set) Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const reach = 8192 // bytes that it may take to recognise a secret
	for _, match := range s.in(text[:min(limit+reach, len(text))]) {
		if match.Start < limit && limit <= match.End {
			limit = match.Start
		}
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

func (s *Set) in(text string) []Match { return union(append(possible(text), s.copies(text)...)) }

func (s *Set) inField(name, value string) []Match {
	if len(Literals(value)) == 0 && IsLiteral(name, value) || isPasswordName(name) && !isSetting(value) && !speaksOfCredential(value) {
		return []Match{{End: len(value)}}
	}
	return s.in(value)
}

// within returns the secrets that overlap a span, cut to it. Choose, unless nil, is given them whole.
func (s *Set) within(span model.Span, choose func(string, []Match) []Match) []Match {
	if span.Source() == "" {
		return nil
	}
	const margin = 2 * pieceSize
	data, all := span.File.Data, s.places[span.File]
	all = all[sort.Search(len(all), func(i int) bool { return all[i].End > span.Start }):]
	matches := slices.Clone(all[:sort.Search(len(all), func(i int) bool { return all[i].Start >= span.End })])
	from := max(span.Start-margin, 0)
	for _, match := range s.copies(data[from:min(span.End+margin, len(data))]) {
		matches = append(matches, Match{Start: from + match.Start, End: from + match.End})
	}
	if matches = union(matches); choose != nil {
		matches = choose(data, matches)
	}
	for i, match := range matches {
		matches[i].Start, matches[i].End = max(match.Start, span.Start)-span.Start, min(match.End, span.End)-span.Start
	}
	return slices.DeleteFunc(matches, func(match Match) bool { return match.Start >= match.End })
}

func (s *Set) weak(text string, matches []Match) []Match {
	return slices.DeleteFunc(matches, func(match Match) bool {
		value := text[match.Start:match.End]
		return IsStrong(value) || s != nil && s.strong[value]
	})
}

// copies finds the known values in a text.
func (s *Set) copies(text string) []Match {
	if s == nil || len(s.strong) == 0 {
		return nil
	}
	var matches []Match
	for at := 0; at+shortestValue <= len(text); at++ {
		lengths := s.lengths[text[at:at+shortestValue]]
		for n := min(2*pieceSize-1, len(text)-at); lengths != 0 && n >= shortestValue; n-- {
			if lengths&(1<<n) == 0 {
				continue
			}
			if _, found := s.strong[text[at:at+n]]; found {
				matches = append(matches, Match{Start: at, End: at + n})
				break
			}
		}
	}
	return matches
}

// learn adds a value, as it is and as a message or a host name would spell it.
// A plain word is hidden only where it is written: to mask "postgres" in a whole
// report would ruin it, and tell the reader the password.
func (s *Set) learn(value string) {
	const longWord = 12
	value = withoutScheme(value)
	isWord := len(value) < longWord && !strings.ContainsFunc(value, func(c rune) bool { return !unicode.IsLetter(c) })
	if len(value) < shortestValue || isWord || value == Mask {
		return
	}
	quoted, strong := strconv.Quote(value), IsStrong(value)
	for _, rest := range []string{value, quoted[1 : len(quoted)-1], strings.ToLower(value)} {
		for rest != "" {
			piece := rest
			if len(rest) >= 2*pieceSize {
				piece = rest[:pieceSize]
			}
			s.strong[piece], rest = strong || s.strong[piece], rest[len(piece):]
			s.lengths[piece[:shortestValue]] |= 1 << len(piece)
		}
	}
}

// union sorts matches, and joins those that touch.
func union(matches []Match) []Match {
	if len(matches) < 2 {
		return matches
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	joined := matches[:1]
	for _, next := range matches[1:] {
		if last := &joined[len(joined)-1]; next.Start <= last.End {
			last.End = max(last.End, next.End)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// masked takes matches that are in order and apart.
func masked(text string, matches []Match) string {
	if len(matches) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, match := range matches {
		out.WriteString(text[done:match.Start])
		out.WriteString(Mask)
		done = match.End
	}
	return out.String() + text[done:]
}
