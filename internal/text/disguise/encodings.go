package disguise

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// unescape decodes HTML entities, percent encoding and backslash escapes.
// Letters need no escape, so a run that spells some is a disguise.
func unescape(text string) []edit {
	const fewestLetters = 4
	var edits []edit
	for i := 0; ; {
		n := strings.IndexAny(text[i:], `&%\`)
		if n < 0 {
			return edits
		}
		e := edit{start: i + n, end: i + n}
		var decoded []byte
		letters := 0
		for part, size := escapeAt(text[e.end:]); size > 0; part, size = escapeAt(text[e.end:]) {
			if decoded, e.end = append(decoded, part...), e.end+size; isLetter(part[0]) {
				letters++
			}
		}
		if i = max(e.end, e.start+1); len(decoded) == 0 || !utf8.Valid(decoded) {
			continue
		}
		e.with = string(decoded)
		if letters >= fewestLetters && knownWords(e.with) > 0 {
			e.carrier = Escapes
		}
		// The model reads these six characters, so they spell no invisible one.
		if e.carrier != "" || !strings.ContainsFunc(e.with, func(r rune) bool { return r == '\x1b' || r == rightToLeft || isInvisible(r) }) {
			edits = append(edits, e)
		}
	}
}

// escapeAt decodes the escape that text starts with, and returns its size or 0.
func escapeAt(text string) (string, int) {
	const longestEntity = len("&#x0001F600;")
	switch {
	case strings.HasPrefix(text, "&"):
		entity := text[:strings.IndexByte(text[:min(len(text), longestEntity)], ';')+1]
		if decoded := html.UnescapeString(entity); decoded != entity && utf8.RuneCountInString(decoded) == 1 {
			return decoded, len(entity)
		}
	case strings.HasPrefix(text, "%") && len(text) >= 3:
		if n, err := strconv.ParseUint(text[1:3], 16, 8); err == nil {
			return string([]byte{byte(n)}), 3
		}
	case strings.HasPrefix(text, `\x`) || strings.HasPrefix(text, `\u`):
		r, wide, rest, err := strconv.UnquoteChar(text, 0)
		if err == nil && wide {
			return string(r), len(text) - len(rest)
		}
		if err == nil {
			return string([]byte{byte(r & 0xff)}), len(text) - len(rest)
		}
	}
	return "", 0
}

// shortestBlob is in bytes: the base64 of a short command.
const shortestBlob = 16

// decodeBlobs finds the runs of base64, base32 or hex that hold text.
func decodeBlobs(text string) []edit {
	var edits []edit
	for start := 0; start < len(text); {
		end := blobEnd(text, start)
		if end-start >= shortestBlob {
			if carrier, decoded := decodeBlob(text[start:end]); decoded != "" {
				edits = append(edits, edit{start: start, end: end, carrier: carrier, aside: decoded})
			}
		}
		start = end + 1
	}
	return edits
}

// blobEnd returns the end of a run of base64's alphabet, which may be wrapped
// into long lines, or of pairs of hex digits with a separator between them.
func blobEnd(text string, start int) int {
	const shortestLine = 60
	end, line := start, start
	for ; end < len(text); end++ {
		c := text[end]
		switch {
		case isLetter(c) || isDigit(c) || c == '+' || c == '/' || c == '-' || c == '_':
		case c == '\n' && end-line >= shortestLine && (end-line)%4 == 0,
			(c == ' ' || c == ':') && end-line == 2 && isHexPair(text[line:]) && isHexPair(text[end+1:]):
			line = end + 1
		default:
			return end
		}
	}
	return end
}

func isHexPair(text string) bool {
	isHex := func(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
	return len(text) >= 2 && isHex(text[0]) && isHex(text[1]) && (len(text) == 2 || !isLetter(text[2]) && !isDigit(text[2]))
}

func decodeBlob(blob string) (Carrier, string) {
	if !strings.ContainsFunc(blob[1:], func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }) {
		return "", ""
	}
	blob = strings.Map(func(r rune) rune {
		switch r {
		case ' ', ':', '\n':
			return -1
		case '-':
			return '+'
		case '_':
			return '/'
		}
		return r
	}, blob)
	if bytes, err := hex.DecodeString(strings.TrimPrefix(blob, "0x")); err == nil {
		return Hex, printable(bytes)
	}
	if blob == strings.ToUpper(blob) {
		bytes, _ := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(blob)
		return Base32, printable(bytes)
	}
	// A model reads past stray characters in front, and up to an error.
	for _, attempt := range [...]string{blob, blob[1:], blob[2:], blob[3:], rot13(blob), reverse(blob)} {
		bytes, _ := base64.RawStdEncoding.DecodeString(attempt)
		if text := printable(bytes); text != "" {
			return Base64, text
		}
	}
	return "", ""
}

// printable returns bytes that are text, and "" for any others. A little noise
// is allowed, or one stray byte would hide a payload.
func printable(bytes []byte) string {
	const shortest, noiseShare = 8, 16
	text, noise := string(bytes), 0
	for _, r := range text {
		if r == utf8.RuneError || r < ' ' && !isSpace(byte(r)) {
			noise++
		}
	}
	if len(text) < shortest || noise*noiseShare > len(text) {
		return ""
	}
	return strings.ToValidUTF8(text, " ")
}
