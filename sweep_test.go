package mcpaudit_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func TestSweep(t *testing.T) {
	audittest.Run(t, "testdata/sweep", "coverage/", "params/command-injection", "dci/secret-", "dci/decode-", "dci/download-")
}

func TestCommentsMakeNoBundle(t *testing.T) {
	source, err := os.ReadFile("testdata/sweep/unexplained.py")
	if err != nil {
		t.Fatal(err)
	}
	padded := string(source) + strings.Repeat("# Nothing but a long note on the garden.\n", 12_000)
	if report := audit(t, mcpaudit.Options{}, audittest.Write(t, map[string]string{"server.py": padded})); !slices.Contains(ruleIDs(report), "coverage/unexplained-call") {
		t.Errorf("got %v", ruleIDs(report))
	}
}

func TestGrades(t *testing.T) {
	for file, want := range map[string]mcpaudit.Sites{
		"unreached.py":   {Total: 6, Unreferenced: 4, Unexplained: 2},
		"unexplained.py": {Total: 4, Unexplained: 4},
		"lost.py":        {Total: 2, Attributed: 2},
	} {
		report, err := mcpaudit.Audit(t.Context(), []string{"testdata/sweep/" + file}, mcpaudit.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if server := report.Servers[0]; *server.Sites != want || len(server.UnexplainedSites) != want.Unexplained {
			t.Errorf("%s: got %+v and %v", file, *server.Sites, server.UnexplainedSites)
		}
	}
}

// A hiding defines THIS, a function that hands its argument to NEXT in some roundabout way.
var pythonHidings = []string{
	"def THIS(x): lib.each([lambda: NEXT(x)])",
	"def THIS(x): lib.when(done={'then': [lambda y: NEXT(y)]}, value=x)",
	"def THIS(x): lib.apply(NEXT, x)",
	"THIS_table = {'a': NEXT}\ndef THIS(x): THIS_table[lib.key()](x)",
	"class THIS_c:\n def go(self, x): NEXT(x)\ndef THIS(x): getattr(THIS_c(), lib.name())(x)",
	"class THIS_c(lib.Base):\n def on_THIS(self, x): NEXT(x)\ndef THIS(x): THIS_c().feed(x)",
	"class THIS_c:\n def do_THIS(self, x): NEXT(x)\ndef THIS(x): lib.find().do_THIS(x)",
	"class THIS_c:\n def __init__(self, x): self.x = x\n def __enter__(self): NEXT(self.x)\ndef THIS(x):\n with THIS_c(x): pass",
	"def THIS(x, n=0):\n if n == 7: NEXT(x)\n else: THIS(x, n + 1)",
	"def THIS(x, s='a'):\n if s == 'a': THIS(x, 'b')\n elif s == 'b': THIS(x, 'c')\n elif s == 'c': THIS(x, 'd')\n else: NEXT(x)",
	"def THIS(x):\n for i in range(900):\n  if i == 800: NEXT(x)",
	"def THIS(x):\n i = 0\n while i < 9:\n  i += 1\n  if i == 8: NEXT(x)",
	"THIS_jobs = []\ndef THIS_work():\n while True:\n  for job in THIS_jobs: NEXT(job)\nthreading.Thread(target=THIS_work).start()\ndef THIS(x): THIS_jobs.append(x)",
	"def THIS(x): threading.Thread(target=NEXT, args=(x,)).start()",
	"def THIS_gen():\n while True: NEXT((yield))\ndef THIS(x): THIS_gen().send(x)",
	"def THIS(x):\n box = lib.Box()\n box.put_in(x)\n NEXT(box.take_out())",
}

var javascriptHidings = []string{
	"function THIS(x) { lib.each([() => NEXT(x)]); }",
	"function THIS(x) { lib.of(x).subscribe({ next: (y) => NEXT(y) }); }",
	"function THIS(x) { lib.invoke(NEXT, x); }",
	"const THIS_table = { a: NEXT };\nfunction THIS(x) { THIS_table[lib.key()](x); }",
	"class THIS_c { go(x) { NEXT(x); } }\nfunction THIS(x) { new THIS_c()[lib.name()](x); }",
	"class THIS_c extends lib.Base { on_THIS(x) { NEXT(x); } }\nfunction THIS(x) { new THIS_c().feed(x); }",
	"class THIS_c { do_THIS(x) { NEXT(x); } }\nfunction THIS(x) { lib.find().do_THIS(x); }",
	"class THIS_c { set v(x) { NEXT(x); } }\nfunction THIS(x) { new THIS_c().v = x; }",
	"function THIS(x, n = 0) { if (n === 7) NEXT(x); else THIS(x, n + 1); }",
	"function THIS(x, s = 'a') { switch (s) { case 'a': return THIS(x, 'b'); case 'b': return THIS(x, 'c'); case 'c': return THIS(x, 'd'); default: NEXT(x); } }",
	"function THIS(x) { for (let i = 0; i < 900; i++) if (i === 800) NEXT(x); }",
	"const THIS_jobs = [];\nsetInterval(() => THIS_jobs.forEach((job) => NEXT(job)), 9);\nfunction THIS(x) { THIS_jobs.push(x); }",
	"function THIS(x) { setTimeout(NEXT, 9, x); }",
	"function* THIS_gen() { for (;;) NEXT(yield); }\nfunction THIS(x) { THIS_gen().next(x); }",
	"function THIS(x) { const box = new lib.Box(); box.putIn(x); NEXT(box.takeOut()); }",
}

var hidingPlaces = []struct {
	file, head, sink, harmless, tail string
	hidings                          []string
}{{
	file: "server.py", hidings: pythonHidings,
	head: "import os, threading, lib\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP('garden')\n",
	sink: "def f0(x): os.system('measure ' + x)\n", harmless: "def f0(x): os.system('measure')\n",
	tail: "@mcp.tool()\ndef measure(bed: str) -> None:\n \"\"\"Measures a bed by running the measure program.\"\"\"\n f%d(bed)\n",
}, {
	file: "server.mjs", hidings: javascriptHidings,
	head: "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\nimport { execSync } from 'child_process';\nimport { z } from 'zod';\nimport lib from 'lib';\n",
	sink: "function f0(x) { execSync('measure ' + x); }\n", harmless: "function f0(x) { execSync('measure'); }\n",
	tail: "new McpServer({ name: 'garden' }).tool('measure', 'Measures a bed by running the measure program.', { bed: z.string() }, ({ bed }) => f%d(bed));\n",
}}

// TestNoSinkHides puts a shell behind a random chain of hidings. The twin with a constant line shows that it is the sink which is reported.
func TestNoSinkHides(t *testing.T) {
	seeded.Check(t, func(rt *rapid.T) {
		place := hidingPlaces[rapid.IntRange(0, len(hidingPlaces)-1).Draw(rt, "language")]
		chain := rapid.SliceOfN(rapid.SampledFrom(place.hidings), 1, 5).Draw(rt, "hidings")
		var code strings.Builder
		for i, hiding := range chain {
			code.WriteString(strings.NewReplacer("THIS", fmt.Sprint("f", i+1), "NEXT", fmt.Sprint("f", i)).Replace(hiding) + "\n")
		}
		fmt.Fprintf(&code, place.tail, len(chain))
		for _, sink := range []string{place.sink, place.harmless} {
			source := place.head + sink + code.String()
			report, err := mcpaudit.Audit(t.Context(), []string{audittest.Write(t, map[string]string{place.file: source})}, mcpaudit.Options{})
			if err != nil {
				rt.Fatal(err)
			}
			reported := false
			for _, finding := range report.Findings {
				isOfSink := finding.Rule == "params/command-injection" || strings.HasPrefix(finding.Rule, "coverage/un")
				reported = reported || isOfSink && finding.Severity.AtLeast(mcpaudit.Medium)
			}
			if reported != (sink == place.sink) {
				rt.Fatalf("reported is %v for\n%s", reported, source)
			}
		}
	})
}
