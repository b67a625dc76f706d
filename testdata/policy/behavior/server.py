import subprocess

import requests
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
subprocess.run(["uptime"])  # want: policy/effect-not-allowed


@mcp.tool()
def forecast(url: str) -> None:
    """Fetch forecasts."""
    requests.get("https://Weather.example.com:8443/today")
    requests.get("https://weather.example.com.example.org/today")  # want: policy/host-not-allowed
    requests.get(url)  # want: policy/unverifiable
