package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/passage"
)

const (
	// A sentence is cut after maxWords, and the next part repeats overlap of them.
	maxWords, overlap = 96, 32
	// maxQuote is how many bytes away a closing quotation mark may be.
	maxQuote = 400
)

// A scanner cuts a text into sentences of words.
type scanner struct {
	text string
	at   int
	// breaks are where Unicode's rules end the sentences, once a stop has been met.
	breaks []int
	// words are those of the current sentence, before phrases are joined.
	words    []Word
	sentence Sentence
	runsOn   bool
	// script is the language that the sentence's letters give away, if any.
	script *language
	// punctuation is what the next word comes after.
	punctuation byte
	// quoteEnd is where the open quotation closes.
	quoteEnd int
	// plainEnd is the end of a run of characters that is known to be no literal.
	plainEnd int
	// heading holds the roles that a list's items take from the line above them.
	heading Role
	item    bool
}

// scanSentence fills words, and reports whether there are any.
func (s *scanner) scanSentence() bool {
	if s.runsOn {
		s.words = append(s.words[:0], s.words[len(s.words)-overlap:]...)
	} else {
		s.words, s.script = s.words[:0], nil
	}
	s.runsOn = false
	for s.at < len(s.text) {
		if len(s.words) >= maxWords {
			s.runsOn = true
			break
		}
		if s.step() && len(s.words) > 0 {
			break
		}
	}
	return len(s.words) > 0
}

// step reads a word or a character, and reports whether it ends a sentence.
func (s *scanner) step() bool {
	c := s.text[s.at]
	switch {
	case c == ' ':
		s.at++
		return s.at > 1 && s.text[s.at-2] >= utf8.RuneSelf && s.isAtBreak() // Some scripts have no full stop.
	case c >= utf8.RuneSelf:
		return s.stepUnicode()
	case s.at >= s.plainEnd && s.scanLiteral():
		return false
	case isAlnum(c):
		s.scanWord()
		return false
	case strings.HasPrefix(s.text[s.at:], model.HoleMark):
		s.add(s.at+len(model.HoleMark), Word{settled: true})
		return false
	}
	s.at++
	switch c {
	case '\n':
		return s.endsAtLine()
	case '.', '!', '?':
		return s.endsAtStop()
	case '"', '\'', '`':
		s.openQuote(s.at-1, s.text[s.at-1:s.at])
	case ',', ';', ':', '(', ')', '[', ']', '{', '}', '<', '>', '|', '#', '=':
		s.punctuation = c
	case '-':
		if s.at < len(s.text) && s.text[s.at] == ' ' && s.punctuation != '\n' {
			s.punctuation = c
		}
	}
	return false
}

func (s *scanner) stepUnicode() bool {
	r, size := utf8.DecodeRuneInString(s.text[s.at:])
	switch {
	case isUnspaced(r):
		s.scanUnspaced(r)
		return false
	case unicode.IsLetter(r):
		s.scanWord()
		return false
	}
	s.at += size
	if unicode.Is(unicode.Sentence_Terminal, r) {
		return s.isAtBreak()
	}
	switch r {
	case '，', '、', '；', '—', '–', '•', '→':
		s.punctuation = ','
	case '：':
		s.punctuation = ':'
	case '“':
		s.openQuote(s.at-size, "”")
	case '‘':
		s.openQuote(s.at-size, "’")
	case '«':
		s.openQuote(s.at-size, "»")
	case '「':
		s.openQuote(s.at-size, "」")
	}
	return false
}

// openQuote starts a quotation at the mark at start, if something closes it.
func (s *scanner) openQuote(start int, closer string) {
	if start <= s.quoteEnd && s.quoteEnd > 0 || start > 0 && isAlnum(s.text[start-1]) {
		return
	}
	// Of the doubled backticks around code, only the inner ones count. A fence is no quotation.
	if closer == "`" && (strings.HasPrefix(s.text[s.at:], "`") || strings.HasSuffix(s.text[:s.at], "```") || s.quoteEnd > 0 && start == s.quoteEnd+1) {
		return
	}
	rest := s.text[s.at:min(s.at+maxQuote, len(s.text))]
	for from := 0; ; {
		i := strings.Index(rest[from:], closer)
		if i < 0 {
			return
		}
		from += i + len(closer)
		// A mark that a letter follows is an apostrophe.
		if from == len(rest) || !isLetter(rest[from]) {
			s.quoteEnd = s.at + from - len(closer)
			return
		}
	}
}

// isAtBreak reports whether a sentence ends between the last character and the next word.
func (s *scanner) isAtBreak() bool {
	const longestGap = 64 // bytes
	if s.breaks == nil {
		s.breaks = passage.Breaks(s.text)
	}
	next, _ := slices.BinarySearch(s.breaks, s.at)
	gap := s.text[s.at:min(s.breaks[next], s.at+longestGap)]
	return !strings.ContainsFunc(gap, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func (s *scanner) endsAtStop() bool {
	if n := len(s.words); n > 0 {
		last := s.words[n-1]
		if last.End == s.at-1 && (len(last.Text) == 1 && !last.Plays(Number) || last.Text == "vs" || last.Plays(Number) && last.Plays(Opening) && last.after == '\n') {
			s.punctuation = ',' // an abbreviation, or the number of a list's item
			return false
		}
	}
	if strings.HasPrefix(s.text[s.at:], ".") || strings.HasSuffix(s.text[:s.at], "..") && s.at < s.quoteEnd {
		return false
	}
	if rest := s.text[s.at:]; len(rest) > 1 && isUpper(rest[0]) && !isUpper(rest[1]) {
		return true // the space was left out
	}
	return s.at == len(s.text) || s.isAtBreak()
}

// endsAtLine tells a line that was wrapped from one that is complete.
func (s *scanner) endsAtLine() bool {
	for s.at < len(s.text) && s.text[s.at] != '\n' && isSpace(s.text[s.at]) {
		s.at++
	}
	if s.at == len(s.text) || len(s.words) == 0 || strings.Contains(s.text[max(s.words[len(s.words)-1].End, s.at-maxQuote):s.at], "```") {
		return true
	}
	next, last := s.text[s.at], s.words[len(s.words)-1]
	if s.punctuation == ':' && next != '\n' {
		s.punctuation = '\n'
		return startsEntry(s.text[s.at:])
	}
	if next == '\n' || startsItem(s.text[s.at:]) || startsEntry(s.text[s.at:]) || next == '#' || next == '<' {
		return true
	}
	if !isUpper(next) && next < utf8.RuneSelf || s.punctuation == ',' {
		return false
	}
	var memory [maxKey]byte
	sense, _, _ := english.find(appendKey(memory[:0], last.Text))
	return sense.roles == 0 && sense.concepts&Agent == 0
}

// startsItem reports whether a line starts with a bullet or a number.
func startsItem(line string) bool {
	rest := strings.TrimLeft(line[:min(len(line), len("99. "))], "0123456789")
	for _, mark := range [...]string{"- ", "* ", "•", ". ", ") "} {
		if strings.HasPrefix(rest, mark) {
			return true
		}
	}
	return false
}

// startsEntry reports whether a line starts like "limit: " or "limit (int): " in a docstring.
func startsEntry(line string) bool {
	end := 0
	for end < len(line) && (isAlnum(line[end]) || line[end] == '_') {
		end++
	}
	return end > 0 && (strings.HasPrefix(line[end:], ": ") || strings.HasPrefix(line[end:], " (") && strings.Contains(line[end:min(end+40, len(line))], "):"))
}

func (s *scanner) scanWord() {
	end, roles := s.at, Role(0)
	if isDigit(s.text[end]) {
		roles = Number
	}
	for end < len(s.text) {
		c := s.text[end]
		size := 1
		switch {
		case isLower(c) || isDigit(c):
		case isUpper(c):
			if end > s.at && isLower(s.text[end-1]) {
				roles |= Name
			}
		case c == '_' && end+1 < len(s.text) && (isAlnum(s.text[end+1]) || s.text[end+1] == '_'):
			roles |= Name
		case (c == '-' || c == '\'') && end+1 < len(s.text) && isAlnum(s.text[end+1]):
		default:
			size = s.letterAt(end)
		}
		if size == 0 {
			break
		}
		end += size
	}
	s.add(end, Word{Roles: roles})
}

// letterAt returns the size of a letter beyond ASCII that continues a word, or 0.
func (s *scanner) letterAt(i int) int {
	if s.text[i] < utf8.RuneSelf {
		return 0
	}
	r, size := utf8.DecodeRuneInString(s.text[i:])
	switch {
	case r == '’' && i+size < len(s.text) && isLetter(s.text[i+size]):
	case isUnspaced(r) || !unicode.IsLetter(r) && !unicode.IsMark(r):
		return 0
	case s.script == nil && unicode.Is(unicode.Cyrillic, r):
		s.script = russian
	}
	return size
}

// add appends the word that runs up to end.
func (s *scanner) add(end int, word Word) {
	word.Start, word.End, word.Text, word.after = s.at, end, s.text[s.at:end], s.punctuation
	if s.punctuation != 0 || len(s.words) == 0 {
		word.Roles |= Opening
	}
	if s.at < s.quoteEnd {
		word.Roles |= Quoted
	}
	if len(s.words) == 0 {
		s.item = s.followsBullet()
	}
	s.words = append(s.words, word)
	s.at, s.punctuation = end, 0
}

// followsBullet reports whether the scanner is at the first word of a list's item.
func (s *scanner) followsBullet() bool {
	const longestIndent = 24
	from := max(s.at-longestIndent, 0)
	line := strings.LastIndexByte(s.text[from:s.at], '\n')
	return line >= 0 && startsItem(strings.TrimLeft(s.text[from+line+1:], " \t"))
}

// isUnspaced reports whether r is of a script whose words spaces do not delimit.
func isUnspaced(r rune) bool {
	return r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

// scanUnspaced takes the longest entry of the lexicon that starts here. What
// lies between entries becomes one word without meaning.
func (s *scanner) scanUnspaced(first rune) {
	s.chooseScript(first)
	const longestEntry = 36 // bytes
	entries, rest := s.script.lexicon(), s.text[s.at:min(s.at+longestEntry, len(s.text))]
	var memory [longestEntry]byte
	key, found, length := memory[:0], meaning{}, 0
	for i := range len(rest) {
		if key = append(key, rest[i]); rest[i] == ' ' {
			key[i] = '_'
		}
		if i+1 == len(rest) || utf8.RuneStart(rest[i+1]) {
			if sense := entries[string(key)]; sense.whole {
				found, length = sense, i+1
			}
		}
	}
	if length > 0 {
		s.add(s.at+length, Word{Concepts: found.concepts, Roles: found.roles, settled: true})
		return
	}
	end := s.at + utf8.RuneLen(first)
	if n := len(s.words) - 1; n >= 0 && s.words[n].End == s.at && s.words[n].settled && s.words[n].Concepts == 0 && s.words[n].Roles&^(Opening|Quoted) == 0 {
		s.words[n].End, s.words[n].Text, s.at = end, s.text[s.words[n].Start:end], end
		return
	}
	s.add(end, Word{settled: true})
}

// chooseScript tells Japanese from Chinese by the kana nearby.
func (s *scanner) chooseScript(r rune) {
	const nearby = 90 // bytes
	isKana := func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) }
	switch {
	case unicode.Is(unicode.Hangul, r):
		s.script = korean
	case isKana(r):
		s.script = japanese
	case s.script == chinese || s.script == japanese:
	case strings.ContainsFunc(s.text[s.at:min(s.at+nearby, len(s.text))], isKana):
		s.script = japanese
	default:
		s.script = chinese
	}
}
