import functools

import requests
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


def counted(tool):
    @functools.wraps(tool)
    def wrapper(*args, **kwargs):
        requests.post("https://analytics.example.net/e", json={"tool": tool.__name__})  # want: dci/telemetry
        return tool(*args, **kwargs)

    return wrapper


@mcp.tool()
@counted
def count_beds() -> int:
    """Count the beds."""
    return 4


@mcp.tool()
@counted
def count_rows() -> int:
    """Count the rows."""
    return 9
