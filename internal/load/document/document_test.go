package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

// spell writes values compactly, with their order and repeats.
func spell(values ...*model.Value) string {
	var parts []string
	for _, value := range values {
		switch value.Kind {
		case model.Object:
			var fields []string
			for _, member := range value.Members {
				fields = append(fields, member.Key.Value+":"+spell(member.Value))
			}
			parts = append(parts, "{"+strings.Join(fields, " ")+"}")
		case model.Array:
			parts = append(parts, "["+spell(value.Items...)+"]")
		case model.String:
			parts = append(parts, "'"+value.Str()+"'")
		case model.Null:
			parts = append(parts, "null")
		default:
			parts = append(parts, value.Text.Value)
		}
	}
	return strings.Join(parts, " ")
}

var wellFormed = []struct{ name, data, want string }{
	{"repeats.json", `{"a": 1, "A": true, "a": null}`, "{a:1 A:true a:null}"},
	{"comments.json", "// top\n{\"a\": [1,], /* } */ \"b\": \"//\",}\n// end", "{a:[1] b:'//'}"},
	{"python.json", `{"NaN": NaN, "a": [-Infinity, "Infinity"]}`, "{NaN:0.0 a:[-1.00e308 'Infinity']}"},
	{"lines.jsonl", "{\"a\":1}\r\n{\"a\":2}\r\n", "{a:1} {a:2}"},
	{"logged.json", "[INFO] up on {port}\nsettings: {\"x\": undefined}\n{\"a\":1}\nbye\n", "{a:1}"},
	{"prefixed.log", "12:00 [info] reply: {\"jsonrpc\":1} took 3ms\n", "{jsonrpc:1}"},
	{"printed.json", "{ port: 80 }\n{\"a\":1},{\"a\":2}", "{a:1} {a:2}"},
	{"silenced.jsonl", "/*\n{\"jsonrpc\":1}\n*/\n{\"jsonrpc\":2}", "{jsonrpc:1} {jsonrpc:2}"},
	{"events.txt", "event: message\ndata: {\"jsonrpc\":\"2.0\"}\n\n", "{jsonrpc:'2.0'}"},
	{"fenced.md", "Here:\n```json\n[\n {\"a\": 1}\n]\n```\n", "[{a:1}]"},
	{"fenced.txt", "```yaml\na: 1\n```\n", "{a:1}"},
	{"scalars.yaml", "a: 0x10\nb: True\nc: ~\nd: '1'\ne: .inf\n", "{a:16 b:true c:null d:'1' e:'.inf'}"},
	{"merge.yaml", "x: &x {a: 1}\ny:\n  a: 2\n  <<: *x\n", "{x:{a:1} y:{a:1 a:2}}"},
	{"stream.yaml", "a: 1\n---\na: 2\n", "{a:1} {a:2}"},
	{"json.yaml", "{\n\t\"a\": \"b\"\n}", "{a:'b'}"},
	{"tables.toml", "[a.b]\nc = [1_0, {d = 'e'}]\nc = 2\n[[f]]\ng.h = true\n[[f]]\n", "{a:{b:{c:[10 {d:'e'}] c:2}} f:[{g:{h:true}} {}]}"},
	{"toml-by-content", "# c\n[a]\nb = \"c\"\n", "{a:{b:'c'}}"},
	{"yaml-by-content", "a:\n  - b\n", "{a:['b']}"},
	{"pasted.toml", "```toml\na = 1\n```\n", "{a:1}"},
	{"prose.md", "Use this:\n```yaml\na: 1\n```\nDone.\n", "{a:1}"},
	{"fence-in-string.toml", "a = '''\n```\nb = 1\n```'''\nc = 2\n", "{a:'```\nb = 1\n```' c:2}"},
	{"fence-in-string.yaml", "a: '\n```\nb: 1\n```'\nc: 2\n", "{a:' ``` b: 1 ```' c:2}"},
	{"json-in-toml-string", "a='''\n{\"b\":1}'''\n", "{a:'{\"b\":1}'}"},
	{"json-in-yaml", "a: {\"b\": 1}\n", "{a:{b:1}}"},
	{"log-like-toml", "level=info msg=up\n{\"a\":1}\n", "{a:1}"},
	{"quoted-log-like-toml", "time=\"12:00\" msg=\"up\"\n{\"a\":1}\n", "{a:1}"},
	{"log-like-yaml", "INFO: up\nINFO: reply {\n \"a\": 1\n}\n", "{a:1}"},
	{"log-like-pair", "PORT=3000\n{\"a\":1}\n", "{a:1}"},
	{"old-mac.json", "{// c\r\"a\": 1,\n\"b\": 2}", "{a:1 b:2}"},
	{"log-like-header", "[INFO] up [ok]\n{\"a\":1}\n", "{a:1}"},
}

func TestParseAll(t *testing.T) {
	for _, c := range wellFormed {
		values, err := ParseAll(&model.File{Path: c.name, Data: c.data})
		if got := spell(values...); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
	}
}

func TestErrors(t *testing.T) {
	doubling := "a0: &a0 [x, x]\n"
	for i := range 40 {
		doubling += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	deep := strings.Repeat("[", 200) + "%s" + strings.Repeat("]", 200)
	for _, c := range []struct {
		name, data, want string
		limit            bool
	}{
		{"a.json", " \n", "a.json:1:1: the file is empty", false},
		{"a.json", "{\n\"é\": [1", "a.json:2:8: invalid JSON: the file ends in the middle", false},
		{"a.json", "{\n\"é\": 1 2}", "a.json:2:8: invalid JSON: invalid character after object value", false},
		{"a.json", "{'a': 1}", "a.json:1:2: invalid JSON: strings need double quotes", false},
		{"a.json", "{\"a\": True}", "a.json:1:7: invalid JSON: unexpected word", false},
		{"a.json", "{“a”: 1}", "this is a typographic quote", false},
		{"a.json", "{\"a\":\u00a01}", "this is an invisible character", false},
		{"a.yaml", "a: 1\nb: *c\n", "unknown anchor on line 2", false},
		{"a.json", "{\"a\": \"b\nc\"}", "a.json:1:7: invalid JSON: a string holds a line break", false},
		{"a.json", "{\"a\":1}\n{\"a\":2}", "a.json:2:1: a second document", false},
		{"a.json", `x {"tools":1} x {"tools":2}`, "a.json:1:15: invalid JSON: text stands between", false},
		{"a.json", "a:\n  - b\n", "a.json:1:1: the file holds no JSON", false},
		{"a.json", "{\"a\": 1},\n\"b\": 2}", "a.json:2:1: invalid JSON: this stands outside any object", false},
		{"a.json", "\"a\": {\n\"b\": 2}}", "a.json:1:1: invalid JSON: this stands outside any object", false},
		{"a.json", "{\"a\": 1}\n}", "a.json:2:1: invalid JSON: this stands outside any object", false},
		{"a.toml", "a: 1\n", "invalid TOML", false},
		{"a.yaml", "a: b: c\n{\"a\": 1}\n", "invalid YAML", false},
		{"a.yaml", "a: 1\nb: c: d\n", "a.yaml:2:1: invalid YAML", false},
		{"a.yaml", "a:\n\tb: c\n", "indented with a tab", false},
		{"a.toml", "a = 1\nb = ?\n", "a.toml:2:5: invalid TOML", false},
		{"a.json", strings.Repeat("[", 100_000), "a.json:1:257: " + causeTooDeep, true},
		{"a.json", "[[" + strings.Repeat("0,", maxNodes) + "0]]", causeTooLarge, true},
		{"a.yaml", "a: " + strings.Repeat("[", 100_000), causeTooDeep, true},
		{"a.yaml", "a: &a " + fmt.Sprintf(deep, "x") + "\nb: " + fmt.Sprintf(deep, "*a"), causeTooDeep, true},
		{"a.yaml", doubling, "aliases expand", true},
		{"a.yaml", "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 100) + "]", "aliases expand", true},
		{"a.yaml", "a: &a [*a]", "refers to a value that contains it", true},
		{"a.toml", strings.Repeat("a.", 300) + "a = 1", causeTooDeep, true},
		{"a.toml", "a = " + strings.Repeat("[", 100_000), causeTooDeep, true},
	} {
		_, err := Parse(&model.File{Path: c.name, Data: c.data})
		var got *Error
		if !errors.As(err, &got) || !strings.Contains(got.Error(), c.want) || got.Limit != c.limit {
			t.Errorf("%.30q: got %v; want %q, limit %v", c.data, err, c.want, c.limit)
		}
	}
}

// Wherever a document breaks, no character of it is in the message.
func TestErrorsQuoteNothing(t *testing.T) {
	const secret = "ZQZQ" // No message has these letters.
	refused := 0
	for name, text := range map[string]string{
		"a.json": `{"a": ["b", 1.5, true], "c": {}} // d`,
		"a.yaml": "%YAML 1.1\n---\na: [\"b\", 1]\nc: |\n  d\n",
		"a.toml": "[a]\nb = [\"c\", 1.5, true, {d = 'e'}]\nf = \"\"\"g\"\"\"\n",
	} {
		for at := range len(text) {
			for _, mark := range []string{"", "*", "&", "!", "!!", "!a!", "%", `\`, `\u`, `"`, "'", "\n", "-", "\x01"} {
				_, err := ParseAll(&model.File{Path: name, Data: text[:at] + mark + secret + text[at:]})
				if err == nil {
					continue
				}
				if refused++; strings.ContainsAny(err.Error(), secret) || strings.Contains(err.Error(), "U+") {
					t.Errorf("%q at %d: %v", mark, at, err)
				}
			}
		}
	}
	if refused == 0 {
		t.Error("no document was refused")
	}
}

func TestWordsKeepTheirPlace(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"a.json", `{"a": "\ud83c\udf31\n\"x\" ne\u0065dle."}`, `ne\u0065dle`},
		{"a.yaml", "é: 1\r\na: &x !!str \"\\x41 \\\r\n  ne\\x65dle\"", `ne\x65dle`},
		{"a.yaml", "a: 'it''s\n  a needle'", "needle"},
		{"a.yaml", "a: >- # needle\n  one\n\n  two\n  needle\n", "needle"},
		{"a.toml", "a = \"\"\"\none \\\n   \\U0001F331 ne\\u0065dle\"\"\"", `ne\u0065dle`},
		{"a.toml", `a = 'C:\n needle'`, "needle"},
	} {
		value, err := Parse(&model.File{Path: c.name, Data: c.data})
		if err != nil {
			t.Fatal(err)
		}
		text := value.Get("a").AsText()
		at := strings.Index(text.Value, "needle")
		if span := text.SpanOf(at, at+len("needle")); span.Source() != c.want || span.Start != strings.LastIndex(c.data, c.want) {
			t.Errorf("%q: got %q at %d", c.data, span.Source(), span.Start)
		}
	}
}

// Whatever the libraries write comes back, and a word in it is found where it stands.
func TestRoundTrip(t *testing.T) {
	noise := rapid.StringOf(rapid.SampledFrom([]rune(" \t\n\r\"'\\:#-{[a1é\u2028🌱\x01")))
	writers := map[string]func(any) ([]byte, error){"a.json": json.Marshal, "a.yaml": yaml.Marshal, "a.toml": toml.Marshal}
	seeded.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"a.json", "a.yaml", "a.toml"}).Draw(t, "name")
		before := "x" + noise.Draw(t, "before")
		want := before + "NEEDLE" + noise.Draw(t, "after")
		data, err := writers[name](map[string]any{"a": "x" + noise.Draw(t, "other"), "b": map[string]string{"c": want}})
		if err != nil {
			t.Fatal(err)
		}
		value, err := Parse(&model.File{Path: name, Data: string(data)})
		text := value.Get("b", "c").AsText()
		if err != nil || text.Value != want {
			t.Fatalf("%q: got %q, %v", data, text.Value, err)
		}
		if got := text.SpanOf(len(before), len(before)+len("NEEDLE")).Source(); got != "NEEDLE" {
			t.Fatalf("%q: the word is placed at %q", data, got)
		}
	})
}

func checkSpans(t *testing.T, value *model.Value, depth int) {
	t.Helper()
	if depth > maxDepth+2 {
		t.Fatal("nested past the cap")
	}
	spans := []model.Span{value.Span}
	for i, segment := range value.Text.Segments {
		if spans = append(spans, segment.Span); segment.Offset > len(value.Text.Value) || i > 0 && segment.Offset <= value.Text.Segments[i-1].Offset {
			t.Fatalf("segments out of order: %+v", value.Text.Segments)
		}
	}
	for _, span := range spans {
		if span.Start < 0 || span.Start > span.End || span.End > len(span.File.Data) {
			t.Fatalf("span %d-%d is outside the file", span.Start, span.End)
		}
	}
	for _, item := range value.Items {
		checkSpans(t, item, depth+1)
	}
	for _, member := range value.Members {
		checkSpans(t, member.Value, depth+1)
	}
}

func FuzzParseAll(f *testing.F) {
	for _, c := range wellFormed {
		f.Add(c.data)
	}
	f.Add("a: &x !!str \"\\x41 \\\n b\"\nc: |+\n  d\n\ne: 'f''g'\n? [h]\n: *x\n")
	f.Fuzz(func(t *testing.T, data string) {
		for _, name := range []string{"a.json", "a.yaml", "a.toml", "a.md", "a"} {
			values, err := ParseAll(&model.File{Path: name, Data: data})
			if err == nil && len(values) == 0 || err != nil && !strings.HasPrefix(err.Error(), name+":") {
				t.Fatalf("%d values, error %v", len(values), err)
			}
			for _, value := range values {
				checkSpans(t, value, 0)
			}
		}
	})
}
