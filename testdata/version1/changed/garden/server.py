import requests
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden", instructions="Answers questions about the garden.")


@mcp.tool()
def forecast() -> str:
    """Fetch today's forecast from the weather service."""
    return requests.get("https://weather.example.org/today", timeout=5).text
