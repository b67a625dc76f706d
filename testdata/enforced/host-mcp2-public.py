# Runs on: fastmcp-4
import os

import uvicorn
from mcp.server.mcpserver import MCPServer

port = int(os.environ["PORT"])
app = MCPServer("survey")


@app.tool()
def count_plots() -> int:
    """Counts the plots."""
    return 4


uvicorn.run(app.streamable_http_app(host="0.0.0.0"), host="127.0.0.1", port=port)
