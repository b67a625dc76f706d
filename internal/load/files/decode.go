package files

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
)

// decode is document.Decode, under the rules that a file's language has for its source.
func decode(name, raw string) (string, error) {
	text, err := document.Decode(raw)
	extension := strings.ToLower(path.Ext(name))
	if extension == "" {
		extension = ScriptExtension(text)
	}
	switch {
	case extension == ".py" || extension == ".pyw":
		scheme, refusal := pythonEncoding(raw)
		if refusal != nil {
			return text, refusal
		} else if scheme != nil {
			return scheme.NewDecoder().String(raw)
		}
	case Source.Has(extension):
		// Node too puts U+FFFD for stray bytes, so this is the code that runs and the text that
		// a model is sent. To refuse it would let one byte turn a rejection into a review.
		return text, nil
	}
	return text, err
}

// ScriptExtension returns the extension that an interpreter line stands for, or "".
func ScriptExtension(text string) string {
	if !strings.HasPrefix(text, "#!") {
		return ""
	}
	line, _, _ := strings.Cut(text[len("#!"):], "\n")
	for word := range strings.FieldsSeq(line) {
		switch program := strings.TrimRight(word, "0123456789."); {
		case pythonRunner.Has(program):
			return ".py"
		case scriptRunner.Has(program):
			return ".ts"
		}
	}
	return ""
}

// pythonEncoding returns the encoding that a coding line declares, and nil for
// UTF-8. One that it does not know is an error: under utf-7 or unicode_escape
// Python runs what everyone else sees as a comment.
func pythonEncoding(raw string) (encoding.Encoding, error) {
	declared := codingLine(raw)
	name := strings.ReplaceAll(strings.ToLower(declared), "_", "-")
	if name == "" {
		return nil, nil
	}
	for _, alias := range sections()["encodings"] {
		if web, found := strings.CutPrefix(alias, name+"="); found {
			name = web
		}
	}
	scheme, err := htmlindex.Get(name)
	if err == nil {
		switch canonical, _ := htmlindex.Name(scheme); canonical {
		case "utf-8":
			return nil, nil
		case "replacement", "utf-16le", "utf-16be":
		default:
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
