from mcp.server.fastmcp import FastMCP

FastMCP("garden").run(transport="streamable-http")  # want: auth/dns-rebinding
