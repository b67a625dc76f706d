"""Middleware checks scopes for all tools, so that one tool's further test sets no pattern."""
from fastmcp import FastMCP
from fastmcp.server.dependencies import get_access_token
from fastmcp.server.middleware import Middleware
from garden_auth import provider

NEEDS = {"add_bed": "write", "delete_bed": "write"}
mcp = FastMCP("garden", auth=provider)


class Scopes(Middleware):
    async def on_call_tool(self, context, call_next):
        if NEEDS[context.message.name] not in get_access_token().scopes:
            raise PermissionError
        return await call_next(context)


@mcp.tool
def add_bed():
    return "added"


@mcp.tool
def delete_bed():
    if "gardener" not in get_access_token().claims["roles"]:
        raise PermissionError
    return "deleted"


mcp.add_middleware(Scopes())
mcp.run(transport="http")
