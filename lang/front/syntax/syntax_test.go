package syntax

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func hasCall(tree *Tree, name string) (found bool) {
	tree.Root().Walk(func(n Node) bool {
		found = found || n.Kind() == Call && n.First().Text() == name
		return true
	})
	return found
}

func expect(t *testing.T, tree *Tree, want ...model.GapKind) {
	t.Helper()
	var got []model.GapKind
	for _, gap := range tree.Gaps {
		got = append(got, gap.Kind)
	}
	if !slices.Equal(got, want) {
		t.Errorf("gaps of the kinds %v, want %v", got, want)
	}
	if !hasCall(tree, "seen") {
		t.Error("the call of seen was lost")
	}
}

func TestCodeIsSeenAndGapsAreReported(t *testing.T) {
	limit, harmless, hiding := []model.GapKind{model.GapLimit}, []model.GapKind{model.GapHarmlessParseError}, []model.GapKind{model.GapParseError}
	for name, test := range map[string]struct {
		grammar Grammar
		source  string
		gaps    []model.GapKind
	}{
		"comment run":            {Python, "def f():\n x = 1\n" + strings.Repeat(" # a\n\n", 40_000) + " seen()\n", nil},
		"script comment run":     {TypeScript, "a\n" + strings.Repeat("// a\r\n", 40_000) + "seen()", nil},
		"comments in a string":   {Python, "'''\n" + strings.Repeat("# a\n", 50) + "# '''; seen()\n# a\n", nil},
		"comments in a template": {JavaScript, "`\n" + strings.Repeat("// a\n", 50) + "// ${seen()}\n`", nil},
		"NUL in a string":        {JavaScript, "a = `\x00`; seen()", nil},
		"lone CR":                {Python, "# a\rseen()\n", nil},
		"line separator":         {JavaScript, "// a\u2028seen()", nil},
		"deep nesting":           {JavaScript, strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + ";seen()", limit},
		"quadratic scan":         {Python, "def f():\n x = 1\n" + strings.Repeat(" \\\n", 20_000) + "\nseen()\n", limit},
		"error":                  {Python, "x = = 1\nseen()\n", hiding},
		"many errors":            {JavaScript, strings.Repeat("x = = 1;\n", 50) + "seen()", hiding},
		"error in a type":        {TypeScript, "interface A<in out T> { a: ?? }\nseen()", harmless},
		"type left open":         {TypeScript, "seen()\ninterface A {\nrun(a)\n", hiding},
		"type default":           {Python, "def f[T = int](): seen()\n", harmless},
		"newer syntax":           {TSX, "export type * as a from 'a'\nseen()", harmless},
		"newer syntax and error": {TypeScript, "export type * from 'a'\nx = = 1\nseen()", hiding},
		"shallow continuation":   {Python, "def f():\r\n  a = ('(' +\r\nb) # (\r\n  seen()\r\n", harmless},
		"bracket left open":      {Python, "seen()\na = (1,\nb = = 2\n", hiding},
		"ampersand in JSX":       {TSX, "<a>this & {seen()}</a>", harmless},
	} {
		t.Run(name, func(t *testing.T) { expect(t, Parse(&model.File{Data: test.source}, test.grammar), test.gaps...) })
	}
}

func TestParsingResumesBehindACut(t *testing.T) {
	const plenty = 1 << 28
	file := &model.File{Data: "first();" + strings.Repeat("é;", 100_000) + "\nseen()\n"}
	for name, limit := range map[string]budget{
		"memory":   {memory: 1 << 20, steps: plenty, timeout: timeout},
		"steps":    {memory: plenty, steps: 1 << 20, timeout: timeout},
		"time-out": {memory: plenty, steps: plenty, timeout: 20 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			tree := parseWithin(limit, file, JavaScript)
			if name == "time-out" { // where it cuts depends on the machine
				if len(tree.Gaps) != 1 || tree.Gaps[0].Kind != model.GapLimit {
					t.Errorf("%d gaps, want one for the limit", len(tree.Gaps))
				}
				return
			}
			expect(t, tree, model.GapLimit)
			if !hasCall(tree, "first") || !slices.Equal(tree.records, parseWithin(limit, file, JavaScript).records) {
				t.Error("the start was lost, or the cut moved")
			}
		})
	}
}

func TestConcurrentParsesAgree(t *testing.T) {
	file := &model.File{Data: strings.Repeat("f(a, [1, 'b'])\n", 500)}
	var group sync.WaitGroup
	for grammar := range TSX + 1 {
		want := Parse(file, grammar).records
		for range 4 {
			group.Go(func() {
				if !slices.Equal(Parse(file, grammar).records, want) {
					t.Errorf("grammar %d gave two trees", grammar)
				}
			})
		}
	}
	group.Wait()
}

func TestEveryNameIsInSomeGrammar(t *testing.T) {
	var kinds, fields [256]bool
	for grammar := range TSX + 1 {
		for _, kind := range grammar.vocabulary().kinds {
			kinds[kind] = true
		}
		for _, field := range grammar.vocabulary().fields {
			fields[field] = true
		}
	}
	for kind, symbol := range symbols {
		if symbol.names != "" && !kinds[kind] {
			t.Errorf("no grammar has the symbol %s", symbol.names)
		}
	}
	for field, name := range fieldNames {
		if !fields[field] {
			t.Errorf("no grammar has the field %s", name)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("", uint8(Python), uint16(0))
	f.Add(strings.Repeat("f'{é}\xff' # a\r", 100), uint8(Python), uint16(900))
	f.Add(strings.Repeat("<a>{`${é}`}</a>;", 100), uint8(TSX), uint16(900))
	f.Fuzz(func(t *testing.T, source string, grammar uint8, steps uint16) {
		limit := budget{memory: minMemory, steps: 16 * int64(steps), timeout: timeout}
		parseWithin(limit, &model.File{Data: source}, Grammar(grammar)%(TSX+1)).Root().Walk(func(n Node) bool {
			if pos := n.Pos(); pos.Start > pos.End || int(pos.End) > len(source) {
				t.Fatalf("a node at %v", pos)
			}
			return true
		})
	})
}

func BenchmarkParse(b *testing.B) {
	file := &model.File{Data: strings.Repeat("export async function f(a: T) {\n  // why\n  return await g({ a, b: `x${a.b}` });\n}\n", 2000)}
	b.SetBytes(int64(len(file.Data)))
	for b.Loop() {
		Parse(file, TypeScript)
	}
}
