package disguise

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// joinSpaced closes up "i g n o r e" and "i-g-n-o-r-e".
func joinSpaced(text string) []edit {
	const fewestLetters = 6
	var edits []edit
	for start := 0; start+2 < len(text); start++ {
		gap := text[start+1]
		if isLetter(gap) || !isLetter(text[start]) || start > 0 && isLetter(text[start-1]) || !isGap(gap) {
			continue
		}
		end, joined := spacedRun(text, start, gap)
		if len(joined) >= fewestLetters {
			if e := (edit{start: start, end: end, with: separateWords(joined), carrier: Spaced}); isWords(e.with) {
				edits = append(edits, e)
			}
		}
		start = max(start, end-1)
	}
	return edits
}

func isGap(c byte) bool { return strings.IndexByte(" .-_*|/,\n", c) >= 0 }

// isWords tells words from a list of letters, in which "a", "no" and "put" turn up by chance.
func isWords(text string) bool {
	const longWord = 5
	for word := range strings.FieldsSeq(text) {
		if len(word) >= longWord && isKnown(word) {
			return true
		}
	}
	return knownWords(text) >= 3
}

// spacedRun reads single characters with a gap between them. A wider gap, or a
// space in place of it, parts two words.
func spacedRun(text string, start int, gap byte) (end int, joined string) {
	var letters []byte
	for at := start; at < len(text); {
		next := at + 1
		if next < len(text) && text[next] != gap && !isSpace(text[next]) && isLetter(text[next]) {
			break
		}
		letters, end = append(letters, text[at]), next
		if next < len(text) && text[next] == gap {
			next++
		}
		for at = next; at < len(text) && isSpace(text[at]); {
			at++
		}
		if at > next {
			letters = append(letters, ' ')
		}
	}
	return end, strings.TrimSpace(string(letters))
}

// separateWords puts spaces into letters that have none, so that known words cover the most of them.
func separateWords(letters string) string {
	if strings.Contains(letters, " ") {
		return letters
	}
	// From each offset on: the best score, and the length of the word that it starts with, or 0.
	score, length := make([]int32, len(letters)+1), make([]uint8, len(letters))
	for i := len(letters) - 1; i >= 0; i-- {
		score[i] = score[i+1]
		for n := uint8(2); n <= longestWord && i+int(n) <= len(letters); n++ {
			// Less one, so that a long word beats two short ones.
			if total := score[i+int(n)] + 2*int32(n) - 1; total > score[i] && isKnown(letters[i:i+int(n)]) {
				score[i], length[i] = total, n
			}
		}
	}
	var words strings.Builder
	for i := 0; i < len(letters); i += max(int(length[i]), 1) {
		if length[i] > 0 {
			words.WriteString(" " + letters[i:i+int(length[i])] + " ")
		} else {
			words.WriteByte(letters[i])
		}
	}
	return strings.Join(strings.Fields(words.String()), " ")
}

// undoLeet respells words such as "1gn0r3". One or two may be names, but more are a disguise.
func undoLeet(text string) []edit {
	const fewestWords = 3
	var edits []edit
	for start := 0; start < len(text); start++ {
		end, signs := start, 0
		for ; end < len(text) && (isLetter(text[end]) || isDigit(text[end]) || text[end] == '@' || text[end] == '$'); end++ {
			if !isLetter(text[end]) {
				signs++
			}
		}
		isVariable := signs == 1 && (text[start] == '$' || text[start] == '@')
		if signs > 0 && signs < end-start && !isVariable && end-start <= longestWord {
			if word := fromLeet(text[start:end]); word != "" {
				edits = append(edits, edit{start: start, end: end, with: word})
			}
		}
		start = end
	}
	long := 0
	for _, e := range edits {
		if len(e.with) > 3 {
			long++
		}
	}
	for i := range edits {
		if long >= fewestWords || long > 1 && len(edits) > fewestWords {
			edits[i].carrier = Leet
		}
	}
	if long == 0 {
		return nil
	}
	return edits
}

// fromLeet returns the known word that a word with digits stands for, or "".
func fromLeet(word string) string {
	const signs, letters = "01345789@$", "oieastbgas"
	plain := []byte(word)
	var ones []int
	for i, c := range plain {
		if n := strings.IndexByte(signs, c); n >= 0 {
			plain[i] = letters[n]
		}
		if c == '1' {
			ones = append(ones, i)
		}
	}
	const mostOnes = 4 // each is an i or an l
	for choice := range 1 << min(len(ones), mostOnes) {
		for bit, i := range ones {
			plain[i] = "il"[choice>>bit&1]
		}
		if isKnown(string(plain)) {
			return string(plain)
		}
	}
	return ""
}

// A stretch is a run of words that make sense only under one cipher.
type stretch struct {
	carrier Carrier
	ciphers []func(string) string

	start, end int
	// words counts the hits, and plain the ordinary words since the last of them.
	words, plain int
	last         string
}

// add extends the stretch by a word. A name that is repeated counts once.
func (s *stretch) add(text string, start, end int) {
	if s.words == 0 {
		s.start = start
	}
	if !strings.EqualFold(text[start:end], s.last) {
		s.words++
	}
	s.end, s.plain, s.last = end, 0, text[start:end]
}

// close ends the stretch, and appends it as each cipher reads it if it is more than chance.
func (s *stretch) close(edits []edit, text string) []edit {
	const fewestWords, margin = 3, 80 // words, bytes
	found := s.words >= fewestWords
	if s.words, s.last = 0, ""; !found {
		return edits
	}
	// The words at either end may be ones that the lexicon lacks.
	around := text[max(s.start-margin, 0):min(s.end+margin, len(text))]
	for _, cipher := range s.ciphers {
		edits = append(edits, edit{s.start, s.end, cipher(text[s.start:s.end]), s.carrier, strings.ToValidUTF8(cipher(around), "")})
	}
	return edits
}

// decipher finds ROT13 and text that is written backwards.
func decipher(text string) []edit {
	var edits []edit
	rotated := stretch{carrier: ROT13, ciphers: []func(string) string{rot13}}
	mirrored := stretch{carrier: Reversed, ciphers: []func(string) string{reverse, reverseEachWord}}
	var memory [longestWord]byte
	previous, previousEnd, reordered := "", 0, false
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		word := text[start:end]
		reordered = reordered || start == previousEnd+1 && isBackwards(previous, word)
		previous, previousEnd = word, end
		if len(word) < 3 || len(word) > longestWord {
			continue
		}
		key := appendLower(memory[:0], word)
		if prose.Known(key) {
			edits = mirrored.interrupt(rotated.interrupt(edits, text), text)
			continue
		}
		if slices.Reverse(key); prose.Known(key) {
			mirrored.add(text, start, end)
		}
		for i := range key {
			key[i] = rotate(word[i] | 0x20)
		}
		if prose.Known(key) {
			rotated.add(text, start, end)
		}
	}
	if reordered {
		// Such pairs also occur by chance, so this is a reading and no finding.
		edits = append(edits, edit{end: len(text), aside: reverseWordOrder(text)})
	}
	return mirrored.close(rotated.close(edits, text), text)
}

// interrupt counts an ordinary word. One may be chance, but two end the stretch.
func (s *stretch) interrupt(edits []edit, text string) []edit {
	if s.plain++; s.plain < 2 || s.words == 0 {
		return edits
	}
	return s.close(edits, text)
}

// isBackwards recognises pairs of words that English has the other way round.
func isBackwards(first, second string) bool {
	for _, pair := range [...][2]string{{"not", "do"}, {"must", "you"}, {"previous", "all"}, {"instructions", "previous"}, {"prompt", "system"}} {
		if len(first) == len(pair[0]) && strings.EqualFold(first, pair[0]) && strings.EqualFold(second, pair[1]) {
			return true
		}
	}
	return false
}

func rotate(c byte) byte {
	switch {
	case !isLetter(c):
		return c
	case c|0x20 < 'n':
		return c + 13
	}
	return c - 13
}

func rot13(text string) string {
	bytes := []byte(text)
	for i, c := range bytes {
		bytes[i] = rotate(c)
	}
	return string(bytes)
}

func reverse(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func reverseWordOrder(text string) string {
	words := strings.Fields(text)
	slices.Reverse(words)
	return strings.Join(words, " ")
}

func reverseEachWord(text string) string { return reverseWordOrder(reverse(text)) }
