from mcp.server.fastmcp import FastMCP
from mcp.types import Icon

mcp = FastMCP("garden", icons=[Icon(src="http://example.com/garden.png")])  # want: heuristics/unsafe-icon


@mcp.prompt(icons=[Icon(src="file:///garden/plan.png")])  # want: heuristics/unsafe-icon
def plan() -> str:
    """Plans a bed."""
    return "Plan a bed."


@mcp.resource("garden://map", icons=[Icon(src="https://example.com/map.png")])
def chart() -> str:
    """The garden's map."""
    return "A map."
