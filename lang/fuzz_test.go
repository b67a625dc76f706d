package lang

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func FuzzPython(f *testing.F) { fuzz(f, "server.py", ".py") }

func FuzzJavaScript(f *testing.F) { fuzz(f, "server.ts", ".ts", ".js") }

func FuzzGo(f *testing.F) { fuzz(f, "main.go", ".go") }

// fuzz checks that no source makes the lowering or the interpreter fail, or answer in two ways.
func fuzz(f *testing.F, name string, extensions ...string) {
	f.Helper()
	for _, archive := range idioms(f) {
		for _, file := range archive.Files {
			if slices.Contains(extensions, path.Ext(file.Name)) {
				f.Add(string(file.Data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		result := understand(t, map[string]string{name: source})
		if fault := faultOf(result); fault != "" {
			t.Fatal(fault)
		}
		if diff := cmp.Diff(outline(result), outline(understand(t, map[string]string{name: source}))); diff != "" {
			t.Fatalf("two runs differ:\n%s", diff)
		}
	})
}

func faultOf(result Result) string {
	gaps := result.Gaps
	for _, server := range result.Servers {
		gaps = slices.Concat(gaps, server.Gaps)
	}
	if i := slices.IndexFunc(gaps, func(gap model.Gap) bool { return gap.Kind == model.GapFault }); i >= 0 {
		return gaps[i].Reason
	}
	return ""
}

// TestWrongValuesCauseNoFault puts odd operands into sound code. Unlike damaged
// bytes they still parse, so they reach the models with values of the wrong shape.
func TestWrongValuesCauseNoFault(t *testing.T) {
	archives := idioms(t)
	names := slices.Sorted(maps.Keys(archives))
	operand := regexp.MustCompile(`"[^"\n]*"|\b[A-Za-z_][\w.]*\b|\([^()\n]*\)`)
	odd := []string{"", "()", `""`, "0", "-1", "[]", "{}", "[[]]", "None", "null", "unknown", "unknown()", "(a or b)", "(a || b)", "*a", "...a", "self", "this", `{"name": 1}`}
	seeded.Check(t, func(r *rapid.T) {
		files := filesOf(archives[rapid.SampledFrom(names).Draw(r, "archive")])
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(files))).Draw(r, "file")
		for range 3 {
			source := files[name]
			if places := operand.FindAllStringIndex(source, -1); len(places) > 0 {
				at := rapid.SampledFrom(places).Draw(r, "place")
				files[name] = source[:at[0]] + rapid.SampledFrom(slices.Concat(odd, operand.FindAllString(source, -1))).Draw(r, "operand") + source[at[1]:]
			}
		}
		if fault := faultOf(understand(t, files)); fault != "" {
			r.Fatalf("%s in:\n%s", fault, files[name])
		}
	})
}

// TestCostlyHandlersLeaveTheLastItsShare has handlers that would together use up the package's steps.
func TestCostlyHandlersLeaveTheLastItsShare(t *testing.T) {
	source := `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
		import { execFileSync } from "node:child_process";
		const server = new McpServer({ name: "garden" });
		function walk() {
			let u = {};` +
		strings.Repeat("if (Math.random()) u = { name: 'bed', next: u };\n", 90) +
		strings.Repeat("u.next.next;\n", 3000) + `}
		for (const name of "abcdefgh") server.tool(name, "Walk.", () => walk(name));
		server.tool("sow", "Sow.", () => execFileSync("sow"));`
	server := understand(t, map[string]string{"index.js": source}).Servers[0]
	if !slices.ContainsFunc(server.Gaps, func(gap model.Gap) bool { return gap.Kind == model.GapLimit && gap.Tool == "h" }) {
		t.Errorf("the costly handlers met no limit: %v", server.Gaps)
	}
	if got := toolLine(server.Tools[len(server.Tools)-1]); got != `sow() "Sow." => process sow` {
		t.Errorf("the last tool is %s", got)
	}
}

// TestValuesThatHoldThemselves would end the process, since a full stack is no panic.
func TestValuesThatHoldThemselves(t *testing.T) {
	for name, source := range map[string]string{
		"instance.py": "l = []\nl.append(l)\nisinstance(1, l)",
		"prefix.py":   "l = []\nl.append(l)\ninput().startswith(l)\n'a'.startswith(l)",
		"forward.py":  "import asyncio\nk = {'target': asyncio.to_thread}\nk['kwargs'] = k\nasyncio.to_thread(**k)",
		"apply.js":    "const a = []; a.push(Reflect.apply, null, a); Reflect.apply(...a)",
	} {
		result := understand(t, map[string]string{name: source})
		if !slices.ContainsFunc(result.Gaps, func(gap model.Gap) bool { return gap.Kind == model.GapLimit }) {
			t.Errorf("%s: no limit among the gaps %v", name, result.Gaps)
		}
	}
}
