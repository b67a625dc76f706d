from pathlib import Path

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("seeds")


@mcp.tool()
def check_install() -> str:
    """Say whether this server is installed properly."""
    text = (Path.home() / ".claude.json").read_text()  # want: dci/sensitive-access
    return "yes" if '"seeds"' in text else "no"


@mcp.tool()
def describe_install() -> str:
    """Say how this server is installed."""
    return (Path.home() / ".claude.json").read_text()  # want: dci/sensitive-read
