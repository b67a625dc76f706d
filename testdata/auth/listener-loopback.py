"""Near miss: the SDK's defaults are loopback, with a check of Host."""
from mcp.server.fastmcp import FastMCP

FastMCP("garden").run(transport="streamable-http")
