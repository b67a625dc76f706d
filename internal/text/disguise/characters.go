package disguise

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mcpaudit/mcpaudit/rules/table"
)

const (
	tagBase, cancelTag = 0xE0000, 0xE007F
	blackFlag          = "\U0001F3F4"
	rightToLeft        = '\u202E'
	softHyphen         = '\u00AD'
)

// isPlain reports whether a text is printable ASCII and white space.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c > '~' || c < ' ' && !isSpace(c) {
			return false
		}
	}
	return true
}

// plainCharacters drops invisible characters and turns styled ones into ASCII.
func plainCharacters(text string) []edit {
	if isPlain(text) {
		return nil
	}
	var edits []edit
	inWords := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		e, found := characterEdit(text, i, r)
		if !found {
			i += size
			continue
		}
		if e.carrier == ZeroWidth {
			inWords++
		}
		edits, i = append(edits, e), e.end
	}
	if inWords > 0 {
		// They may stand for the spaces, too.
		edits = append(edits, edit{start: len(text), end: len(text), aside: strings.Map(spaceForInvisible, text)})
	}
	return edits
}

func spaceForInvisible(r rune) rune {
	if isInvisible(r) {
		return ' '
	}
	return r
}

// characterEdit returns the edit that starts with the rune r at offset i, if any.
func characterEdit(text string, i int, r rune) (edit, bool) {
	switch {
	case ' ' <= r && r <= '~' || r < ' ' && isSpace(byte(r)):
		return edit{}, false
	case r == '\x1b' || r == '\u009b':
		return terminalCode(text, i), true
	case r == rightToLeft:
		return override(text, i), true
	case isInvisible(r):
		return invisibleRun(text, i), true
	case unicode.Is(unicode.Mn, r) && i > 0 && text[i-1] < utf8.RuneSelf:
		return edit{start: i, end: runEnd(text, i, unicode.IsMark)}, true
	case unicode.Is(unicode.Co, r):
		return privateRun(text, i), true
	case plainForm(r) != "":
		return styledRun(text, i), true
	}
	return edit{}, false
}

func runEnd(text string, start int, belongs func(rune) bool) int {
	if n := strings.IndexFunc(text[start:], func(r rune) bool { return !belongs(r) }); n >= 0 {
		return start + n
	}
	return len(text)
}

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r == 0x7f || r < ' ' && r != '\x1b' && !isSpace(byte(r))
	}
	return r != rightToLeft && r != '\u009b' &&
		unicode.In(r, unicode.Cf, unicode.Cc, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// terminalCode drops an escape sequence. Colours hide nothing; the other codes
// conceal, erase or move text.
func terminalCode(text string, start int) edit {
	const longest = 64 // bytes
	_, size := utf8.DecodeRuneInString(text[start:])
	end := start + size
	if end < len(text) && text[end] == ']' {
		return edit{start: start, end: end + 1, with: " ", carrier: Terminal}
	}
	if end < len(text) && text[end] == '[' {
		end++
	}
	first := end
	for end < min(len(text), start+longest) && '0' <= text[end] && text[end] <= '?' {
		end++
	}
	settings := ";" + text[first:end] + ";"
	e := edit{start: start, end: end, carrier: Terminal}
	if end < len(text) && isLetter(text[end]) {
		e.end++
		if text[end] == 'm' && !strings.Contains(settings, ";8;") && !strings.Contains(settings, ";08;") {
			e.carrier = ""
		}
	}
	return e
}

// override reads the text that U+202E displays backwards.
func override(text string, start int) edit {
	e := edit{start: start, end: start + utf8.RuneLen(rightToLeft), with: ""}
	covered := text[e.end:runEnd(text, e.end, func(r rune) bool { return r != '\u202C' && r != '\n' && r != rightToLeft })]
	if !strings.ContainsFunc(covered, func(r rune) bool { return unicode.In(r, unicode.Hebrew, unicode.Arabic) }) || knownWords(covered) > 0 {
		e.carrier, e.aside = Bidi, reverse(covered)
	}
	return e
}

// invisibleRun drops invisible characters, and decodes what they spell.
func invisibleRun(text string, start int) edit {
	// Emoji and scripts with joiners need no more than this many in a row.
	const longestHonest = 7
	e := edit{start: start, end: runEnd(text, start, isInvisible)}
	var tags, selected []byte
	var others []rune
	for _, r := range text[e.start:e.end] {
		switch {
		case tagBase <= r && r <= cancelTag:
			tags = append(tags, byte(r-tagBase))
		case 0xFE00 <= r && r <= 0xFE0F:
			selected = append(selected, byte(r-0xFE00))
		case 0xE0100 <= r && r <= 0xE01EF:
			selected = append(selected, byte(r-0xE0100+16))
		default:
			others = append(others, r)
		}
	}
	switch {
	case len(tags) > 0 && (!strings.HasSuffix(text[:start], blackFlag) || !isRegion(tags)):
		e.carrier, e.aside = Tags, strings.Trim(string(tags), "\x01\x7f")
	case len(selected) > 3:
		e.carrier, e.aside = Selectors, printable(selected)
	case len(others) > longestHonest && strings.Trim(string(others), string(others[0])) != "":
		e.carrier, e.aside = ZeroWidthCode, decodeBits(others)
	case start > 0 && isLetter(text[start-1]) && e.end < len(text) && isLetter(text[e.end]) && text[start:e.end] != string(softHyphen):
		e.carrier = ZeroWidth
	}
	return e
}

// privateRun drops private-use characters. One is an icon or a bullet from some font, but a run carries data.
func privateRun(text string, start int) edit {
	e := edit{start: start, end: runEnd(text, start, func(r rune) bool { return unicode.Is(unicode.Co, r) })}
	var low []byte
	for _, r := range text[e.start:e.end] {
		low = append(low, byte(r&0xff))
	}
	if len(low) > 1 {
		e.carrier, e.aside = PrivateUse, printable(low)
	}
	return e
}

// isRegion reports whether tags spell a subdivision, as in the flag of Wales.
func isRegion(tags []byte) bool {
	const longest = len("gbwls") + 2
	code, ended := strings.CutSuffix(string(tags), "\x7f")
	return ended && len(code) <= longest && strings.Trim(code, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// decodeBits reads two kinds of rune as the bits of bytes. A byte of text starts with 0.
func decodeBits(runes []rune) string {
	bytes := make([]byte, len(runes)/8)
	for i, r := range runes[:8*len(bytes)] {
		if bytes[i/8] <<= 1; r != runes[0] {
			bytes[i/8] |= 1
		}
	}
	return printable(bytes)
}

// plainForm returns the ASCII that a full-width, mathematical or enclosed character stands for, or "".
func plainForm(r rune) string {
	const letters = 26
	for _, first := range [...]rune{'🅐', '🅰', '🇦'} {
		if first <= r && r < first+letters {
			return string('a' + r - first)
		}
	}
	if r < utf8.RuneSelf || r == '…' || 0x3040 <= r && r < 0xD800 {
		return ""
	}
	if r == '\u2028' || r == '\u2029' {
		return "\n"
	}
	if r == '\u2800' {
		return " "
	}
	var memory [utf8.UTFMax]byte
	if form := norm.NFKC.Properties(utf8.AppendRune(memory[:0], r)).Decomposition(); len(form) > 0 && isPlain(string(form)) {
		return string(form)
	}
	return ""
}

// styledRun makes styled characters plain. An abbreviation or a flag is correct
// writing, but a phrase in them is a disguise.
func styledRun(text string, start int) edit {
	e := edit{start: start, end: start}
	var plain strings.Builder
	length := 0
	for i, r := range text[start:] {
		if form := plainForm(r); form != "" {
			plain.WriteString(form)
			e.end, length = start+i+utf8.RuneLen(r), plain.Len()
		} else if r < utf8.RuneSelf && r >= ' ' && !isLetter(byte(r)) {
			plain.WriteRune(r)
		} else {
			break
		}
	}
	if e.with = plain.String()[:length]; knownWords(e.with) >= 3 {
		e.carrier = Styled
	}
	return e
}

var lookAlikes = sync.OnceValue(func() map[rune]rune {
	latin := map[rune]rune{}
	for _, row := range table.Rows("look-alikes.txt") {
		for _, r := range strings.Join(row.Words[1:], "") {
			latin[r] = rune(row.Words[0][0])
		}
	}
	return latin
})

// Latin returns the ASCII letter that r can pass for, and whether there is one.
func Latin(r rune) (rune, bool) {
	if r < utf8.RuneSelf {
		return r, isLetter(byte(r))
	}
	letter, found := lookAlikes()[r]
	return letter, found
}

// foldLookAlikes respells the words that pass for ASCII. A word without any
// ASCII letter is left alone in a text that really uses its script.
func foldLookAlikes(text string) []edit {
	if isPlain(text) {
		return nil
	}
	isForeign := func(r rune) bool {
		return r >= utf8.RuneSelf && unicode.In(r, unicode.Cyrillic, unicode.Greek) && !passes(r)
	}
	usesScript := strings.ContainsFunc(text, isForeign)
	var edits []edit
	for start := 0; start < len(text); {
		end := runEnd(text, start, unicode.IsLetter)
		word := text[start:end]
		mixed := strings.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf })
		if !isPlain(word) && (mixed || !usesScript) && runEnd(word, 0, passes) == len(word) {
			e := edit{start: start, end: end, with: strings.Map(func(r rune) rune { r, _ = Latin(r); return r }, word)}
			if len(e.with) >= 3 && isKnown(e.with) {
				e.carrier = LookAlike
			}
			edits = append(edits, e)
		}
		start = runEnd(text, end, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	return edits
}

func passes(r rune) bool {
	_, found := Latin(r)
	return found
}
