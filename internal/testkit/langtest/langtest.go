// Package langtest evaluates a few lines of code as a tool's handler, for the tests of the engine.
package langtest

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang"
)

// A Failer is a test or a property test.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Python evaluates a body, below some top-level code. Its arguments are the text x and the flags a, b and c.
func Python(t Failer, top, body string) *model.Behavior {
	t.Helper()
	return handler(t, "server.py", "from fastmcp import FastMCP\nmcp = FastMCP('t')\n"+top+
		"\n@mcp.tool\ndef tool(x: str, a: bool, b: bool, c: bool):\n    "+strings.ReplaceAll(body, "\n", "\n    ")+"\n")
}

// JavaScript is like Python.
func JavaScript(t Failer, top, body string) *model.Behavior {
	t.Helper()
	return handler(t, "server.js", `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
`+top+`
new McpServer({ name: "t" }).tool("tool", { x: z.string(), a: z.boolean(), b: z.boolean(), c: z.boolean() }, async ({ x, a, b, c }) => {
`+body+"\n});\n")
}

func handler(t Failer, name, source string) *model.Behavior {
	t.Helper()
	file := &model.File{Path: name, Data: source}
	tree := &model.Tree{Name: "t", Files: []string{name}, Read: func(wanted string) (*model.File, error) {
		if wanted != name {
			return &model.File{Path: wanted}, fs.ErrNotExist
		}
		return file, nil
	}}
	result, err := lang.Understand(context.Background(), tree)
	if err != nil || len(result.Servers) != 1 || len(result.Servers[0].Tools) != 1 || result.Servers[0].Tools[0].Handler == nil {
		t.Fatalf("no handler was found (%v) in:\n%s", err, source)
	}
	return result.Servers[0].Tools[0].Handler
}

// Results returns the texts that a handler may return, sorted.
func Results(behavior *model.Behavior) []string {
	var texts []string
	for _, result := range behavior.Results {
		texts = append(texts, result.Spellings()...)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
