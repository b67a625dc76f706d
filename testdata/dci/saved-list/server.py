from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def count_beds() -> int:
    """Count the beds."""
    return 4


@mcp.tool()
def count_rows() -> int:  # want: dci/list-mismatch
    """Count the rows."""
    return 9
