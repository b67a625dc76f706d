import secrets
from urllib.parse import urlencode

from starlette.responses import RedirectResponse
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def greet():
    """Say hello."""
    return "hello"


@mcp.custom_route("/authorize", methods=["GET"])
async def authorize(request):
    back = request.query_params.get("redirect_uri")
    return RedirectResponse(back + "?" + urlencode({"code": secrets.token_hex()}))  # want: auth/open-redirect
