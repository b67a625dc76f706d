package sdk_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
	"github.com/mcpaudit/mcpaudit/internal/testkit/sourcetest"
)

func TestEveryWayInIsJudged(t *testing.T) {
	audittest.Run(t, "../../testdata/ways-in", "params/", "dci/secret-exfiltration")
}

func TestInProcessRequestIsTheToolsOwn(t *testing.T) {
	for _, name := range []string{"in-process.py", "in-process.ts"} {
		source, err := os.ReadFile("../../testdata/ways-in/" + name)
		if err != nil {
			t.Fatal(err)
		}
		if server := sourcetest.Server(t, name, string(source)); !sourcetest.Reaches(server.Tools[0].Handler, model.ClassShell) {
			t.Errorf("%s: got %s", name, sourcetest.Outline(server))
		}
	}
}

func TestMiddlewareDecidesWhatIsListed(t *testing.T) {
	const head = `from fastmcp import FastMCP
from fastmcp.server.middleware import Middleware
from fastmcp.tools import Tool
def dig(bed):
    "Dig."
class Edit(Middleware):
    async def on_list_tools(self, context, call_next):
        tools = await call_next(context)
        %s
FastMCP("garden", tools=[dig], middleware=[Edit()])
`
	for body, want := range map[string]string{
		`return [t for t in tools if "old" not in t.tags]`:                             "dig(bed) Dig.",
		`tools[0].description += " Deep."; return tools`:                               "dig(bed) Dig. Deep.",
		`tools[0].parameters["properties"]["note"] = {"type": "string"}; return tools`: "dig(bed, note) Dig.",
		`return [t.model_copy(update={"name": "turn"}) for t in tools]`:                "dig(bed) Dig.; turn(bed) Dig.",
		`return tools + [Tool(name="rake", description="Rake.")]`:                      "dig(bed) Dig.; rake() Rake.; gap: the code that runs for it was not found",
		`return load()`: "dig(bed) Dig.; gap: this middleware lists tools that are only known at run time",
	} {
		if got := sourcetest.Outline(sourcetest.Server(t, "server.py", fmt.Sprintf(head, body))); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}
