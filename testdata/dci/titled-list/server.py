from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool(title="Count Beds")
def count_beds() -> int:
    """Count the beds."""
    return 4
