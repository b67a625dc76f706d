"""A command that an argument can take over is one flaw, which the params rules report."""

import os

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def format_label(text: str) -> str:
    """Format a label."""
    os.system("typeset " + text)
    return "done"
