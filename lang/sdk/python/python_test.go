package python_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/testkit/sourcetest"
)

const head = `import os
from fastmcp import Context, FastMCP
from mcp.server import Server
from mcp.types import Tool

def dig(bed: str = "roses", ctx: Context = None):
    """Dig."""
    os.system("dig " + bed)
`

func TestRegistration(t *testing.T) {
	for source, want := range map[string]string{
		`FastMCP("g").tool(dig)`:                                 "dig(bed) Dig. => process",
		`FastMCP("g").tool("turn", description="Turn.")(dig)`:    "turn(bed) Turn. => process",
		`FastMCP("g").add_tool(dig, exclude_args=["bed"])`:       "dig() Dig. => process",
		`FastMCP("g", "Be kind.", tools=[dig])`:                  "instructions Be kind.; dig(bed) Dig. => process",
		`FastMCP("g").resource("bed://{bed}", name="soil")(dig)`: "soil Dig.",
		`Server("g", on_list_tools=lambda c, p: [Tool(name="rake", description="Rake.")], on_call_tool=lambda c, p: os.remove("x"))`: "rake() Rake. => file-delete",
	} {
		if got := sourcetest.Outline(sourcetest.Server(t, "server.py", head+source)); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestDocstringsAreParsedByVersion(t *testing.T) {
	const source = `from fastmcp import FastMCP
@FastMCP("g").tool
def dig(bed):
    """Dig.

    Args:
        bed: Where.
    """
`
	for requirement, want := range map[string]string{"fastmcp>=2": "Where.", "fastmcp<3": "", "fastmcp==3.1.0": ""} {
		tool := sourcetest.Server(t, "server.py", source, "requirements.txt", requirement).Tools[0]
		if got := tool.InputSchema.Get("properties", "bed", "description").Str(); got != want {
			t.Errorf("%s: got %q, want %q", requirement, got, want)
		}
	}
}
