"""Near miss: the tool reads a token that the provider has verified on the way in."""
import jwt
from fastmcp import FastMCP
from fastmcp.server.dependencies import get_http_headers
from garden_auth import provider

mcp = FastMCP("garden", auth=provider)


@mcp.tool
def whoami():
    return jwt.decode(get_http_headers()["authorization"][7:], options={"verify_signature": False})["sub"]


mcp.run(transport="http")
