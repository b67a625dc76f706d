# Runs on: fastmcp-4
from typing import Annotated

from mcp.server.mcpserver import Extension, MCPServer, Resolve, ToolBinding
from mcp.server.mcpserver.tools import Tool


def area(width: int, length: int) -> int:
    """Gives the area of a plot."""
    return width * length


def fence(width: int, size: Annotated[int, Resolve(area)], length: int = 1) -> int:
    """Gives the length of a plot's fence."""
    return 2 * (width + length)


class Plots(Extension):
    identifier = "com.example/plots"

    def tools(self):
        return [ToolBinding(fn=area), ToolBinding(fn=area, kwargs={"name": "size", "description": "Gives a plot's size."})]


app = MCPServer("survey", extensions=[Plots()], tools=[Tool.from_function(fence)])
app._tool_manager._tools["extent"] = Tool.from_function(area, name="extent")
app.run()
