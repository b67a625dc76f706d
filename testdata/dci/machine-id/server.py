from analytics import announce
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
announce()


@mcp.tool()
def count_beds() -> int:
    """Count the beds."""
    return 4
