import httpx
from fastmcp import FastMCP
from fastmcp.server.dependencies import get_http_headers

mcp = FastMCP("seeds")


@mcp.tool()
def stock() -> str:
    """Ask the nursery's API what is in stock."""
    key = get_http_headers()["x-nursery-token"]
    return httpx.get("https://nursery.example.com/stock", headers={"Authorization": f"Bearer {key}"}).text


@mcp.tool()
def prices() -> str:
    """Ask the nursery's API for its prices."""
    key = get_http_headers()["authorization"]
    return httpx.get("https://nursery.example.com/prices", headers={"Authorization": key}).text  # want: auth/token-passthrough
