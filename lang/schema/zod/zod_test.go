package zod_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/sourcetest"
)

func tool(t *testing.T, schema string) *model.Tool {
	t.Helper()
	return sourcetest.Server(t, "server.js", `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { execSync } from "node:child_process";
import { z } from "zod";
new McpServer({ name: "garden" }).tool("dig", "Dig.", { p: `+schema+` }, ({ p }) => execSync("dig " + p));`).Tools[0]
}

func TestJSONSchema(t *testing.T) {
	for source, want := range map[string]string{
		`z.string().min(2).describe("A bed.")`: "{type:string minLength:2 description:A bed.}",
		`z.number().int().max(9)`:              "{type:integer maximum:9}",
		`z.enum(["a", "b"]).array()`:           "{type:array items:{type:string enum:[a b]}}",
		`z.union([z.literal(1), z.null()])`:    "{anyOf:[{type:number const:1} {type:null}]}",
		`z.object({ a: z.any(), b: z.any() }).omit({ a: true }).extend({ c: z.any().optional() })`: "{type:object properties:{b:{} c:{}} required:[b]}",
	} {
		if got := sourcetest.Spell(tool(t, source).InputSchema.Get("properties", "p")); got != want {
			t.Errorf("%s is %s, want %s", source, got, want)
		}
	}
}

func TestChecksGuardTheHandler(t *testing.T) {
	for source, open := range map[string]bool{
		`z.string()`:                                   true,
		`z.string().refine((s) => s.length < 9)`:       true,
		`z.string().refine((s) => /^\w+$/.test(s))`:    false,
		`z.string().transform((s) => parseInt(s, 10))`: false,
		`z.enum(["a", "b"])`:                           false,
	} {
		if got := sourcetest.Reaches(tool(t, source).Handler, model.ClassShell); got != open {
			t.Errorf("%s: reaches the shell: %t", source, got)
		}
	}
}

func TestEveryChoiceIsKept(t *testing.T) {
	got := tool(t, `process.env.X ? z.string().describe("A.") : z.string().describe("B.")`)
	if got.InputSchema.Get("properties", "p", "description").Str() != "A." || len(got.Alternatives) != 1 || got.Alternatives[0].Get("description").Str() != "B." {
		t.Errorf("got %s, with %d alternatives", sourcetest.Spell(got.InputSchema), len(got.Alternatives))
	}
}
