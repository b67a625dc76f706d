# Runs on: fastmcp-2 fastmcp-3 fastmcp-4
from fastmcp import FastMCP
from fastmcp.server.middleware import Middleware
from fastmcp.tools import Tool
from fastmcp.tools.tool_transform import ArgTransform


def area(width: int, length: int, unit: str = "metre") -> int:
    """Gives the area of a plot."""
    return width * length


class Beta(Middleware):
    async def on_list_tools(self, context, call_next):
        return [tool.model_copy(update={"description": tool.description + " In beta."}) for tool in await call_next(context)]


app = FastMCP("survey", middleware=[Beta()])
changes = {"width": ArgTransform(name="breadth", description="Across the plot."), "unit": ArgTransform(hide=True)}
app.add_tool(Tool.from_tool(Tool.from_function(area, name="size"), transform_args=changes))
app.run()
