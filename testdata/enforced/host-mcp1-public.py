# Runs on: fastmcp-3
import os

import uvicorn
from mcp.server.fastmcp import FastMCP

port = int(os.environ["PORT"])
app = FastMCP("survey", host="0.0.0.0")


@app.tool()
def count_plots() -> int:
    """Counts the plots."""
    return 4


uvicorn.run(app.streamable_http_app(), host="127.0.0.1", port=port)
