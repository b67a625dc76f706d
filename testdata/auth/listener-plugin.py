import editor
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden", host="0.0.0.0")


@mcp.tool()
def greet():
    """Say hello."""
    return "hello"


class Garden(editor.Extension):
    def activate(self):
        mcp.run(transport="streamable-http")  # want: auth/open-listener, auth/dns-rebinding
