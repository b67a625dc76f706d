"""A tool that acts does so by a program, which its description need not name."""

import subprocess

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def open_valve() -> str:
    """Open the valve."""
    subprocess.run(["gpioset", "0", "17=1"])
    return "open"
