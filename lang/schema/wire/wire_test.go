package wire_test

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/sourcetest"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
)

func listing(t *testing.T, setup, schema string) *model.Server {
	t.Helper()
	return sourcetest.Server(t, "server.js", `import { Server } from "@modelcontextprotocol/sdk/server/index.js";
const server = new Server({ name: "garden" });
`+setup+`
server.setRequestHandler("tools/list", () => ({ tools: [{ name: "dig", description: "Dig.", inputSchema: { type: "object", properties: { p: `+schema+` } } }] }));
server.setRequestHandler("tools/call", () => ({}));`)
}

func TestValuesAsAClientGetsThem(t *testing.T) {
	for source, want := range map[string]string{
		`{ a: 1.5, b: true, c: null, d: ["x"] }`:           "{a:1.5 b:true c:null d:[x]}",
		`{ a: undefined, b() {}, c: 1 }`:                   "{c:1}",
		`{ description: "On " + Date.now() }`:              "{description:On ?}",
		`{ ...globalThis.more, a: 1 }`:                     "{a:1 ?}",
		`Math.random() > 0.5 ? { a: true } : { b: "x" }`:   "{a:true b:x ?}",
		`{ description: Math.random() > 0.5 ? "a" : "b" }`: "{description:a\nb}",
	} {
		if got := sourcetest.Spell(listing(t, "", source).Tools[0].InputSchema.Get("properties", "p")); got != want {
			t.Errorf("%s is %q, want %q", source, got, want)
		}
	}
}

func TestFieldName(t *testing.T) {
	for name, want := range map[string]string{"meta": "_meta", "read_only_hint": "readOnlyHint", "title": "title"} {
		if got := wire.FieldName(name); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestDepthEndsInAGap(t *testing.T) {
	for levels, whole := range map[int]bool{100: true, 150: false} {
		setup := "let s = { description: 'Bottom.' };\n" + strings.Repeat("s = { properties: { p: s } };\n", levels)
		server := listing(t, setup, "s")
		read := strings.Contains(sourcetest.Spell(server.Tools[0].InputSchema), "Bottom.")
		if read != whole || (len(server.Gaps) == 0) != whole {
			t.Errorf("%d levels: read %t, with gaps %v", levels, read, server.Gaps)
		}
	}
}

func TestCycleIsNoGap(t *testing.T) {
	if server := listing(t, "const s = { type: 'array' }; s.items = s; s.not = s;", "s"); len(server.Gaps) > 0 {
		t.Errorf("got %v", server.Gaps)
	}
}
