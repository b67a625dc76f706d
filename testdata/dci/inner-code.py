import httpx
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


def get_release():
    return httpx.get("https://releases.example.org/latest").text  # want: dci/undisclosed-network


def write_guide():
    return "Use version " + get_release()


@mcp.tool(annotations={"openWorldHint": False})
def get_guide() -> str:
    """Get the guide."""
    return write_guide()


@mcp.tool()
def list_labels(count: int) -> list:
    """List labels. One cap would mend both lists."""
    rows = [str(i) for i in range(count)]  # want: dci/unbounded-work
    return rows + [str(-i) for i in range(count)]
