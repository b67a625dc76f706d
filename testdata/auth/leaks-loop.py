import os
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def greet():
    """Say hello."""
    return "hello"


for name, setting in os.environ.items():
    if name == "SHOP_API_KEY":
        print(name, setting)  # want: auth/logged-credential
    if name in ("SHOP_TOKEN", "SHOP_PASSWORD"):
        print(name, "is set")
    if name not in ("SHOP_TOKEN", "SHOP_PASSWORD") and name.startswith("GARDEN_"):
        print(name, setting)
