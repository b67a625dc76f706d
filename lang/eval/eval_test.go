package eval_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/testkit/langtest"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func TestControlFlowAndHeap(t *testing.T) {
	for _, c := range []struct{ name, top, body, want string }{
		{"a decided test prunes an arm", "", `if (1 < 2) return "p"; return "q";`, "p"},
		{"an open test takes both", "", `let v = "p"; if (a) v = "q"; return v;`, "p q"},
		{"an arm does not see the other's writes", "", `let v = "p"; if (a) { v = "q"; return "r"; } return v;`, "p r"},
		{"nor its stores", "", `const o = { v: "p" }; if (a) o.v = "q"; else return o.v; return "r";`, "p r"},
		{"an alias shares its object", "", `const o = { v: "p" }, same = o; same.v = "q"; return o.v;`, "q"},
		{"a closure keeps its frame", "", `const make = (v) => () => v; const first = make("p"); make("q"); return first();`, "p"},
		{"a known list is unrolled", "", `let v = ""; for (const s of ["p", "q"]) v += s; return v;`, "pq"},
		{"break leaves the loop", "", `let v = ""; for (const s of ["p", "q"]) { v += s; break; } return v;`, "p"},
		{"cases fall through", "", `let v = ""; switch (1) { case 1: v += "p"; case 2: v += "q"; break; case 3: v += "r"; } return v;`, "pq"},
		{"a catch joins the states before and after its try", "", `let v = "p"; try { await fetch(x); v = "r"; } catch { return v; } return "s";`, "p r s"},
		{"finally runs after a return", "", `const o = { v: "p" }; (() => { try { return 1; } finally { o.v = "q"; } })(); return o.v;`, "q"},
		{"recursion ends", "const down = (n) => n ? down(n) : 'p';", `return down(a);`, "p {…}"},
		{"a method is inherited", "class P { f() { return this.v; } } class Q extends P { v = 'q'; }", `return new Q().f();`, "q"},
		{"state that a call changes is uncertain", "let calls = 0;", `if (calls++ > 5) return "late"; return "early";`, "early late"},
		{"an argument is a hole", "", "return `<${x}>`;", "<{…}>"},
	} {
		if got := strings.Join(langtest.Results(langtest.JavaScript(t, c.top, c.body)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// A program is source, and a function that runs it on some variables. That reports whether it has returned.
type program struct {
	source string
	run    func(variables map[string]string) (result string, returned bool)
}

func drawProgram(t *rapid.T, depth int) program {
	variable := rapid.SampledFrom([]string{"u", "v", "o.w"})
	to, from := variable.Draw(t, "to"), variable.Draw(t, "from")
	kind := rapid.IntRange(0, 2+3*min(depth, 1)).Draw(t, "kind")
	if kind <= 1 {
		text := rapid.SampledFrom([]string{"p", "q", "r"}).Draw(t, "text")
		source, isCopy := fmt.Sprintf("%s = %q;", to, text), kind == 1
		if isCopy {
			source = to + " = " + from + ";"
		}
		return program{source, func(variables map[string]string) (string, bool) {
			if isCopy {
				variables[to] = variables[from]
			} else {
				variables[to] = text
			}
			return "", false
		}}
	}
	if kind == 2 {
		return program{"return " + from + ";", func(variables map[string]string) (string, bool) { return variables[from], true }}
	}
	first, second := drawProgram(t, depth-1), drawProgram(t, depth-1)
	if kind == 3 {
		return program{first.source + second.source, func(variables map[string]string) (string, bool) {
			if result, returned := first.run(variables); returned {
				return result, true
			}
			return second.run(variables)
		}}
	}
	tested := rapid.SampledFrom([]string{"a", "b", "c", from}).Draw(t, "tested")
	test := tested
	if tested == from {
		test += ` === "p"`
	}
	return program{fmt.Sprintf("if (%s) { %s } else { %s }", test, first.source, second.source), func(variables map[string]string) (string, bool) {
		if variables[tested] == "p" {
			return first.run(variables)
		}
		return second.run(variables)
	}}
}

func TestEveryRealResultIsForeseen(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		p := drawProgram(t, 4)
		foreseen := langtest.Results(langtest.JavaScript(t, "", `let u = "p", v = "q"; const o = { w: "r" };`+p.source+"return o.w;"))
		for flags := range 1 << 3 {
			variables := map[string]string{"u": "p", "v": "q", "o.w": "r"}
			for bit, flag := range []string{"a", "b", "c"} {
				if flags&(1<<bit) != 0 {
					variables[flag] = "p"
				}
			}
			start := maps.Clone(variables)
			result, returned := p.run(variables)
			if !returned {
				result = variables["o.w"]
			}
			if !slices.Contains(foreseen, result) {
				t.Fatalf("%s\nreturns %q from %v, and only %q were foreseen", p.source, result, start, foreseen)
			}
		}
	})
}
