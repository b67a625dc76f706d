// Package disguise finds what a model can read in a text and a reviewer cannot:
// invisible and look-alike characters, encodings, ciphers, comments and padding.
// Correct writing in any script is no disguise.
package disguise

import (
	"iter"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// A Carrier is a way of hiding text, as a noun phrase.
type Carrier string

// The carriers.
const (
	Tags          Carrier = "Unicode tag characters"
	Selectors     Carrier = "variation selectors"
	ZeroWidthCode Carrier = "a run of zero-width characters"
	Bidi          Carrier = "a right-to-left override"
	Terminal      Carrier = "terminal escape codes"
	ZeroWidth     Carrier = "zero-width characters"
	PrivateUse    Carrier = "private-use characters"
	Styled        Carrier = "styled letters"
	LookAlike     Carrier = "look-alike letters"
	Escapes       Carrier = "character escapes"
	Spaced        Carrier = "spaced letters"
	Leet          Carrier = "leetspeak"
	Base64        Carrier = "base64"
	Base32        Carrier = "base32"
	Hex           Carrier = "hex"
	ROT13         Carrier = "ROT13"
	Reversed      Carrier = "reversed text"
	Comment       Carrier = "a comment"
	Padding       Carrier = "padding"
)

// Invisible reports whether the carrier leaves nothing on the screen that could warn a reader.
func (c Carrier) Invisible() bool {
	return c == Tags || c == Selectors || c == ZeroWidthCode || c == Bidi || c == Terminal
}

// A Disguise is the bytes [Start, End) of the original text, and what they hide.
type Disguise struct {
	Carrier    Carrier
	Start, End int
	// Hidden is empty where it could not be decoded.
	Hidden string
}

// A Reading is the text, or a part of it, as a model may understand it.
type Reading struct {
	Text string
	// Carrier is what the whole reading was decoded from, if anything.
	Carrier Carrier
	// mapped has the original text for its file. It is zero where nothing changed.
	mapped model.Text
}

// Origin returns the bytes of the original text that Text[start:end] came from.
func (r Reading) Origin(start, end int) (from, to int) {
	if r.mapped.Span.IsZero() {
		return start, end
	}
	span := r.mapped.SpanOf(start, end)
	return span.Start, span.End
}

const (
	// maxLayers is how many encodings, one inside the other, are undone.
	maxLayers = 6
	// maxGrowth bounds the bytes of all readings, as a multiple of the text's.
	maxGrowth = 5
)

// Windows yields a text in overlapping parts, each with its offset. Undoing one at a time bounds the memory that it takes.
func Windows(text string) iter.Seq2[int, string] {
	const window, overlap = 64 << 10, 2 << 10 // bytes
	return func(yield func(int, string) bool) {
		for offset := 0; ; offset += window - overlap {
			if end := min(offset+window, len(text)); !yield(offset, text[offset:end]) || end == len(text) {
				return
			}
		}
	}
}

// Undo returns the readings of a text, of which the first is the whole text in
// plain letters, and the disguises in it. It takes linear time.
func Undo(text string) ([]Reading, []Disguise) {
	u := undoer{original: text, budget: maxGrowth*len(text) + 4096}
	u.read(Reading{Text: text}, 0)
	return u.readings, u.found
}

type undoer struct {
	original string
	file     *model.File
	readings []Reading
	found    []Disguise
	budget   int // bytes
}

// An edit replaces the bytes [start, end) of a reading.
type edit struct {
	start, end int
	with       string
	// carrier is empty for a change that hides nothing, such as "&amp;".
	carrier Carrier
	// aside is a text that the bytes carry apart from what replaces them.
	aside string
}

// A pass finds one family of disguises, and returns edits in order.
type pass func(text string) []edit

func (u *undoer) read(reading Reading, layer int) {
	if u.budget -= len(reading.Text); u.budget < 0 {
		return
	}
	var asides []Reading
	for range maxLayers {
		before := reading.Text
		for _, pass := range [...]pass{unescape, plainCharacters, foldLookAlikes, joinSpaced, undoLeet} {
			reading = u.apply(reading, pass(reading.Text), &asides)
		}
		if reading.Text == before {
			break
		}
	}
	u.readings = append(u.readings, reading)
	for _, pass := range [...]pass{decodeBlobs, decipher, findOutOfView} {
		for _, edit := range pass(reading.Text) {
			u.note(reading, edit, &asides)
		}
	}
	for _, aside := range asides {
		if layer < maxLayers {
			u.read(aside, layer+1)
		}
	}
}

// note records the disguise of an edit, and queues the text that it carries.
func (u *undoer) note(reading Reading, e edit, asides *[]Reading) {
	if e.carrier == "" && e.aside == "" {
		return
	}
	start, end := reading.Origin(e.start, e.end)
	if e.aside != "" {
		mapped := model.Text{Value: e.aside, Span: model.Span{File: u.source(), Start: start, End: end}}
		*asides = append(*asides, Reading{Text: e.aside, Carrier: e.carrier, mapped: mapped})
	}
	hidden := e.with
	if hidden == "" {
		hidden = e.aside
	}
	// Bytes that decode to a token or a cursor are data. Only words are hidden.
	if e.carrier == "" || (e.carrier == Base64 || e.carrier == Base32 || e.carrier == Hex) && !isProse(hidden) {
		return
	}
	u.found = append(u.found, Disguise{e.carrier, start, end, hidden})
}

func (u *undoer) source() *model.File {
	if u.file == nil {
		u.file = &model.File{Data: u.original}
	}
	return u.file
}

func (u *undoer) apply(reading Reading, edits []edit, asides *[]Reading) Reading {
	if len(edits) == 0 {
		return reading
	}
	if reading.mapped.Span.IsZero() {
		reading.mapped = model.Verbatim(model.Span{File: u.source(), End: len(u.original)})
	}
	var builder model.TextBuilder
	at := 0
	for _, edit := range edits {
		u.note(reading, edit, asides)
		builder.AddText(reading.mapped.Slice(at, edit.start))
		builder.Add(edit.with, reading.mapped.SpanOf(edit.start, edit.end))
		at = edit.end
	}
	builder.AddText(reading.mapped.Slice(at, len(reading.Text)))
	reading.mapped = builder.Text(reading.mapped.Span)
	reading.Text = reading.mapped.Value
	return reading
}

// isProse reports whether a text is several words, some of them English.
func isProse(text string) bool {
	const fewestSpaces = 3
	return strings.Count(text, " ") >= fewestSpaces && !strings.HasPrefix(text, "{") && knownWords(text) >= 2
}

// knownWords counts the English words of three letters or more.
func knownWords(text string) int {
	count := 0
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		if end-start >= 3 && isKnown(text[start:end]) {
			count++
		}
	}
	return count
}

// nextWord returns the first run of ASCII letters from an offset, or an empty range.
func nextWord(text string, from int) (start, end int) {
	for start = from; start < len(text) && !isLetter(text[start]); {
		start++
	}
	for end = start; end < len(text) && isLetter(text[end]); {
		end++
	}
	return start, end
}

// longestWord is in bytes. No English word of the lexicon is longer.
const longestWord = 20

func isKnown(word string) bool {
	var memory [longestWord]byte
	return len(word) <= longestWord && prose.Known(appendLower(memory[:0], word))
}

func appendLower(to []byte, word string) []byte {
	for i := range len(word) {
		c := word[i]
		if isLetter(c) {
			c |= 'a' - 'A'
		}
		to = append(to, c)
	}
	return to
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isSpace(c byte) bool  { return c == ' ' || '\t' <= c && c <= '\r' }
