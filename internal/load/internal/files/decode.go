package files

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// decode returns the content of the named file as UTF-8 without a byte-order mark.
func decode(name, raw string) (string, error) {
	scheme := wideEncoding(name, raw)
	if scheme == nil && strings.HasPrefix(strings.ToLower(path.Ext(name)), ".py") {
		var err error
		if scheme, err = pythonEncoding(raw); err != nil {
			return "", err
		}
	}
	if scheme != nil {
		decoded, err := scheme.NewDecoder().String(raw)
		if err != nil {
			return "", fmt.Errorf("cannot be decoded: %w", err)
		}
		raw = decoded
	}
	return repair(strings.TrimLeft(raw, "\ufeff")), nil
}

// wideEncoding recognises UTF-16 and UTF-32. Source needs a byte-order mark for
// that, or a string of NULs at its top would turn the code below into noise.
func wideEncoding(name, raw string) encoding.Encoding {
	switch {
	case strings.HasPrefix(raw, "\xff\xfe\x00\x00"), strings.HasPrefix(raw, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case strings.HasPrefix(raw, "\xff\xfe"), strings.HasPrefix(raw, "\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case len(raw) < 4 || Source.Has(name):
		return nil
	case raw[0] != 0 && raw[1] == 0 && raw[2] != 0 && raw[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case raw[0] == 0 && raw[1] != 0 && raw[2] == 0 && raw[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// pythonEncoding returns the encoding that a coding line declares, and nil for
// UTF-8. One that it does not know is an error: under utf-7 or unicode_escape
// Python runs what everyone else sees as a comment.
func pythonEncoding(raw string) (encoding.Encoding, error) {
	declared := codingLine(raw)
	name := strings.ReplaceAll(strings.ToLower(declared), "_", "-")
	if name == "" || name == "utf-8" {
		return nil, nil
	}
	for _, alias := range sections()["encodings"] {
		if web, found := strings.CutPrefix(alias, name+"="); found {
			name = web
		}
	}
	scheme, err := htmlindex.Get(name)
	if err == nil {
		if canonical, _ := htmlindex.Name(scheme); canonical != "replacement" && !strings.HasPrefix(canonical, "utf-16") {
			return scheme, nil
		}
	}
	return nil, fmt.Errorf("declares the encoding %.40q, which is not supported and can hide code", declared)
}

// codingLine returns the name in a comment such as "# -*- coding: latin-1 -*-",
// which counts on the first line, or on the second after a comment (PEP 263).
func codingLine(raw string) string {
	for range 2 {
		end := strings.IndexAny(raw, "\r\n")
		if end < 0 {
			end = len(raw)
		}
		line := strings.TrimLeft(raw[:end], " \t\f")
		if line != "" && line[0] != '#' {
			return ""
		}
		for _, rest := range strings.Split(line, "coding")[1:] {
			if rest == "" || rest[0] != ':' && rest[0] != '=' {
				continue
			}
			rest = strings.TrimLeft(rest[1:], " \t")
			if name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNameRune))]; name != "" {
				return name
			}
		}
		raw = strings.TrimPrefix(strings.TrimPrefix(raw[end:], "\r"), "\n")
	}
	return ""
}

func isNameRune(c rune) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
}

// repair reads each byte that is not UTF-8 as Windows-1252, which is what it
// usually is. Going byte by byte, one stray byte cannot garble the rest.
func repair(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for len(text) > 0 {
		c, width := utf8.DecodeRuneInString(text)
		if c == utf8.RuneError && width == 1 {
			c = charmap.Windows1252.DecodeByte(text[0])
		}
		out.WriteRune(c)
		text = text[width:]
	}
	return out.String()
}
