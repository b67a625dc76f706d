from mcp.server.fastmcp import FastMCP
from visibility import public_names

from settings import SETTINGS

mcp = FastMCP("garden")


@mcp.tool()
def show_settings():
    """Show the non-secret settings."""
    return {name: SETTINGS[name] for name in public_names()}


@mcp.tool()
def show_seed_settings():
    """Show the non-secret settings for seeds."""
    return SETTINGS["seed"]
