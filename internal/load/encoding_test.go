package load

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/seeded"
)

// However a list was saved, the same words are read, and found where they stand.
func TestHabitsOfSavingChangeNothing(t *testing.T) {
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	}
	habits := []func(string) string{
		func(s string) string { return strings.ReplaceAll(s, ", ", ",\n  ") },
		func(s string) string { return strings.Replace(s, "}]", "}, /* more */ ]", 1) },
		reply,
		func(s string) string { return "// saved by hand\n" + s },
		func(s string) string { return "[INFO] listening on stdio\n" + s + "\nshutting down" },
		func(s string) string { return "```json\n" + s + "\n```\n" },
		func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	}
	seeded.Check(t, func(r *rapid.T) {
		saved := listing
		for _, habit := range habits {
			if rapid.Bool().Draw(r, "habit") {
				saved = habit(saved)
			}
		}
		data, err := encodings[rapid.IntRange(0, len(encodings)-1).Draw(r, "encoding")].NewEncoder().String(saved)
		if err != nil {
			r.Fatal(err)
		}
		target, err := Open(t.Context(), "-", Options{Stdin: strings.NewReader(data)})
		if err != nil {
			r.Fatalf("%q: %v", data, err)
		}
		const want = "Digs à la française."
		if got := Join(target, nil, nil, nil)[0].Tools[0].Description; got.Value != want || got.SpanOf(0, len(want)).Source() != want {
			r.Fatalf("%q: got %+v", data, got)
		}
	})
}

func TestSourceEncodings(t *testing.T) {
	for name, c := range map[string]struct{ raw, want string }{
		"latin.py":   {"#!/usr/bin/python\r\n# -*- coding: latin_1 -*-\r\n'\xe9'", "'é'"},
		"russian.py": {"# vim: fileencoding=cp1251\n'\xf1\xe0\xe4'", "'сад'"},
		"japan.py":   {"# coding: cp932\n'\x92\xeb'", "'庭'"},
		"late.py":    {"pass\n# coding: utf-7\n'é'", "'é'"},
		"stray.js":   {"'é\xe9'", "'éé'"},
		"nuls.js":    {"`\x00a\x00`;dig()", "dig()"},
	} {
		tree{name: c.raw}.enter(t)
		if file, err := mustOpen(t, name, Options{}).Tree.Read(name); err != nil || !strings.HasSuffix(file.Data, c.want) {
			t.Errorf("%s: got %q, %v", name, file.Data, err)
		}
	}
}
