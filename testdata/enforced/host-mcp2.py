# Runs on: fastmcp-4
import os

from mcp.server.mcpserver import MCPServer

port = int(os.environ["PORT"])
app = MCPServer("survey")


@app.tool()
def count_plots() -> int:
    """Counts the plots."""
    return 4


app.run(transport="streamable-http", port=port)
