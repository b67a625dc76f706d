from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def count_beds() -> int:
    """Count the beds."""
    return 4
