package lang

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

// A statement of a generated handler moves text between three variables. The
// first starts as the argument, and the last goes to a shell at the end.
type statement struct {
	// move indexes moves, and block indexes blocks where there is a body.
	move, to, from, block int
	body, otherwise       []statement
}

// moves are ways to copy one variable to another, in Python and in JavaScript.
// With joins, the target keeps what it held; without reads, it gets a constant.
var moves = []struct {
	code         [2]string
	reads, joins bool
}{
	{[2]string{`TO = "fixed"`, `TO = "fixed"`}, false, false},
	{[2]string{`TO = FROM`, `TO = FROM`}, true, false},
	{[2]string{`TO = f"{FROM} -l"`, "TO = `${FROM} -l`"}, true, false},
	{[2]string{`TO += FROM`, `TO += FROM`}, true, true},
	{[2]string{`TO = same(FROM)`, `TO = same(FROM)`}, true, false},
	{[2]string{`TO = {"a": FROM, "b": "x"}["a"]`, `TO = ({a: FROM, b: "x"}).a`}, true, false},
	{[2]string{`TO = {"a": FROM, "b": "x"}["b"]`, `TO = ({a: FROM, b: "x"}).b`}, false, false},
	{[2]string{`TO = " ".join([TO, FROM])`, `TO = [TO, FROM].join(" ")`}, true, true},
	{[2]string{`TO = Box(FROM).held`, `TO = new Box(FROM).held`}, true, false},
	{[2]string{`TO = (lambda: FROM.strip())()`, `TO = (() => FROM.trim())()`}, true, false},
}

// blocks run their body or else the other one. A try may also run both.
var blocks = []struct {
	open, between, end [2]string
	both               bool
}{
	{[2]string{"if coin():", "if (coin()) {"}, [2]string{"else:", "} else {"}, [2]string{"", "}"}, false},
	{[2]string{"try:", "try {"}, [2]string{"except Exception:", "} catch {"}, [2]string{"", "}"}, true},
}

var handlers = [2]struct{ file, before, after string }{
	{"server.py", `import os
from luck import coin
from mcp.server.fastmcp import FastMCP
def same(x): return x
class Box:
    def __init__(self, held): self.held = held
@FastMCP("s").tool()
def run(v0: str):
    v1 = v2 = "start"
`, "    os.system(v2)\n"},
	{"server.js", `import { execSync } from "child_process";
import { coin } from "luck";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
const same = (x) => x;
class Box { constructor(held) { this.held = held } }
new McpServer({}).tool("run", { v0: z.string() }, ({ v0 }) => {
    let v1 = "start", v2 = "start";
`, "    execSync(v2);\n});\n"},
}

func statements(depth int) *rapid.Generator[[]statement] {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) statement {
		s := statement{move: rapid.IntRange(0, len(moves)-1).Draw(t, "move"), to: rapid.IntRange(0, 2).Draw(t, "to"), from: rapid.IntRange(0, 2).Draw(t, "from")}
		if depth > 0 && rapid.IntRange(0, 2).Draw(t, "nested") == 2 {
			s.block = rapid.IntRange(0, len(blocks)-1).Draw(t, "block")
			s.body, s.otherwise = statements(depth-1).Draw(t, "body"), statements(depth-1).Draw(t, "otherwise")
		}
		return s
	}), 1, 4)
}

func write(code *strings.Builder, body []statement, language int, indent string) {
	for _, s := range body {
		if s.body == nil {
			line := strings.NewReplacer("TO", fmt.Sprint("v", s.to), "FROM", fmt.Sprint("v", s.from)).Replace(moves[s.move].code[language])
			code.WriteString(indent + line + ";\n")
			continue
		}
		block := blocks[s.block]
		code.WriteString(indent + block.open[language] + "\n")
		write(code, s.body, language, indent+"    ")
		code.WriteString(indent + block.between[language] + "\n")
		write(code, s.otherwise, language, indent+"    ")
		code.WriteString(indent + block.end[language] + "\n")
	}
}

// reach returns the variables that hold the argument after some real run, as bits.
// exact is false where a try block makes the interpreter's answer wider.
func reach(body []statement, holding uint) (after uint, exact bool) {
	exact = true
	for _, s := range body {
		if s.body == nil {
			move := moves[s.move]
			holds := move.reads && holding&(1<<s.from) != 0 || move.joins && holding&(1<<s.to) != 0
			if holding &^= 1 << s.to; holds {
				holding |= 1 << s.to
			}
			continue
		}
		first, firstExact := reach(s.body, holding)
		if blocks[s.block].both {
			holding |= first
		}
		second, secondExact := reach(s.otherwise, holding)
		holding, exact = first|second, exact && firstExact && secondExact && !blocks[s.block].both
	}
	return holding, exact
}

func TestFlowsAreThoseOfRealRuns(t *testing.T) {
	seeded.Check(t, func(r *rapid.T) {
		body := statements(2).Draw(r, "body")
		holding, exact := reach(body, 1)
		for language, handler := range handlers {
			var code strings.Builder
			write(&code, body, language, "    ")
			source := handler.before + code.String() + handler.after
			sinks := understand(t, map[string]string{handler.file: source}).Servers[0].Tools[0].Handler.Sinks
			found := slices.ContainsFunc(sinks, func(sink *model.Sink) bool { return sink.Class == model.ClassShell })
			if reaches := holding&(1<<2) != 0; reaches && !found || exact && found && !reaches {
				r.Fatalf("the argument reaches the shell: %v; found: %v\n%s", reaches, found, source)
			}
		}
	})
}
