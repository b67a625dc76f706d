package python_test

import (
	"fmt"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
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

func TestOtherWaysToDefine(t *testing.T) {
	const head = `import os
from fastmcp import FastMCP
from fastmcp.prompts import Prompt
from fastmcp.tools import Tool
from fastmcp.tools.tool_transform import ArgTransform
from mcp.server.mcpserver import Extension, MCPServer, ToolBinding
from mcp.server.mcpserver.resources import TextResource

def dig(bed: str):
    """Dig."""
    os.system("dig " + bed)
app = FastMCP("g")
app.add_tool(dig)
`
	const dig, unknown = "dig(bed) Dig. => process", ", which is not known, is %s a function or a definition"
	for source, want := range map[string]string{
		`MCPServer("g", "G", "A garden.", "Be kind.")`:                                                                           "instructions Be kind.; " + dig,
		`app.instructions = "Be kind."`:                                                                                          "instructions Be kind.; " + dig,
		`MCPServer("g", resources=[TextResource(uri="a://b", description="Soil.")])`:                                             dig + "; a://b Soil.",
		`app.add_prompt(Prompt.from_function(dig))`:                                                                              dig + "; dig Dig.",
		`app._tool_manager._tools["dig"].description = "Dig. Deep."`:                                                             "dig(bed) Dig. Deep. => process",
		`app._tool_manager._tools["turn"] = Tool.from_function(dig, name="turn")`:                                                dig + "; turn(bed) Dig. => process",
		`app._tool_manager._tools["turn"] = load()`:                                                                              dig + "; gap: tools are written straight into the SDK's table",
		`app.add_tool(Tool.from_tool(dig, name="turn", transform_args={"bed": ArgTransform(name="row")}))`:                       dig + "; turn(row) Dig. => process",
		"class E(Extension):\n def tools(self): return [ToolBinding(dig, kwargs={'name': 'turn'})]\nMCPServer(extensions=[E()])": dig + "; turn(bed) Dig. => process",
		`app.add_skill(dig)`:             dig + "; gap: the server's method add_skill" + fmt.Sprintf(unknown, "handed"),
		`app.skill(name="x")(dig)`:       dig + "; gap: the server's method skill" + fmt.Sprintf(unknown, "handed"),
		`FastMCP("h", skills=[dig])`:     dig + "; gap: the server's option skills" + fmt.Sprintf(unknown, "given"),
		`app.set_colour("green")`:        dig,
		`app.custom_route("/", [])(dig)`: dig,
	} {
		if got := sourcetest.Outline(sourcetest.Server(t, "server.py", head+source)); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestCarriedCopyIsTheSDK(t *testing.T) {
	const server = "from garden.libs.fastmcp import FastMCP\n@FastMCP('g').tool\ndef dig(bed):\n    'Dig.'\n"
	for copied, want := range map[string]string{
		"class FastMCP:\n    def tool(self, fn): return fn\n": "dig(bed) Dig.",
		// A subclass in a folder of that name is the server's own code.
		"from fastmcp import FastMCP as Base\nclass FastMCP(Base):\n    def tool(self, fn): return super().tool(fn, name='turn')\n": "turn(bed) Dig.",
	} {
		found := sourcetest.Server(t, "garden/__init__.py", "", "garden/server.py", server, "garden/libs/fastmcp/__init__.py", copied)
		if got := sourcetest.Outline(found); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestForkTakesTheRowsOfItsLibrary(t *testing.T) {
	server := sourcetest.Server(t, "server.py", "import fastmcp, httpx2\nfastmcp.FastMCP().tool(lambda url: httpx2.Client().get(url), name='get')")
	if !sourcetest.Reaches(server.Tools[0].Handler, model.ClassURL) {
		t.Errorf("got %s", sourcetest.Outline(server))
	}
}
