from fastmcp import FastMCP
from fastmcp.server.auth import require_scopes
from garden_auth import provider

mcp = FastMCP("garden", auth=provider)


@mcp.tool(auth=require_scopes("write"))
def add_bed():
    return "added"


@mcp.tool
def delete_bed():  # want: auth/missing-authorization
    return "deleted"


mcp.run(transport="http")
