from mcp.server.fastmcp import FastMCP

from plots import describe

mcp = FastMCP("garden")


@mcp.tool()
def describe_plot(name: str) -> str:
    """Returns a heading for the named garden plot."""
    return describe(name)
