"""One tool is for administrators, and another has an argument called scope. Neither sets a pattern."""
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def reset_garden():
    if "admin" not in get_access_token().scopes:
        raise PermissionError


@mcp.tool()
def set_option(scope: str):
    if scope not in ("bed", "garden"):
        raise ValueError("unknown scope")
