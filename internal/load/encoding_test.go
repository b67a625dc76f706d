package load

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

// However a list was saved, the same words are read, and found where they stand.
func TestHabitsOfSavingChangeNothing(t *testing.T) {
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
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
		target, err := openAndRead(t.Context(), "-", Options{Stdin: strings.NewReader(data)})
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
		"stray.js":   {"'é\xe9'", "'é\ufffd'"},
		"nuls.js":    {"`\x00a\x00`;dig()", "dig()"},
	} {
		tree{name: c.raw}.enter(t)
		if file, err := mustOpen(t, name, Options{}).Tree.Read(name); err != nil || !strings.HasSuffix(file.Data, c.want) {
			t.Errorf("%s: got %q, %v", name, file.Data, err)
		}
	}
}

func TestScriptsWithoutAnExtension(t *testing.T) {
	tree{
		"a.py":   "",
		"latin":  "#!/usr/bin/python3\n# coding: latin-1\n'\xe9'",
		"hiding": "#!/usr/bin/env -S uv run\n# coding: utf-7\n",
		"node":   "#!/usr/bin/env node # coding: latin-1\n'\xe9'",
	}.enter(t)
	read := mustOpen(t, ".", Options{}).Tree.Read
	for name, want := range map[string]string{"latin": "'é'", "node": "'\ufffd'"} {
		if file, err := read(name); err != nil || !strings.HasSuffix(file.Data, want) {
			t.Errorf("%s: got %q, %v", name, file.Data, err)
		}
	}
	if _, err := read("hiding"); err == nil || !strings.Contains(err.Error(), `"utf-7"`) {
		t.Errorf("got %v", err)
	}
}

// Bytes that cannot be decoded are reported where they may be an MCP document, and nowhere else.
func TestUndecodableDocuments(t *testing.T) {
	for name, scheme := range map[string]encoding.Encoding{
		"Windows-1252":          charmap.Windows1252,
		"UTF-32":                utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"UTF-32, big-endian":    utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
		"UTF-16 without a mark": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	} {
		save := func(text string) string {
			data, err := scheme.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			return data
		}
		t.Run(name, func(t *testing.T) {
			expectReported(t, "saved.json", save(listing), "save the file as UTF-8")
			expectReported(t, "entry.json", save(strings.Replace(registryEntry, "garden", "pré", 1)), "save the file as UTF-8")
			expectReported(t, "config.toml", save("# pré\n[mcp_servers.a]\ncommand = 'b'\n"), "save the file as UTF-8")
			expectQuiet(t, "fr.json", save(`{"tools": "Outils à main"}`))
		})
	}
}

func TestUndecodablePython(t *testing.T) {
	tree{"plain.py": "x = 1\n'\xe9'", "declared.py": "# coding: utf8\n'\xe9'"}.enter(t)
	for _, name := range []string{"plain.py", "declared.py"} {
		_, err := Open(t.Context(), name, Options{})
		if err == nil || errors.Is(err, ErrNothingToAudit) || !strings.HasPrefix(err.Error(), name+": line 2, column 2 has the byte 0xE9") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
