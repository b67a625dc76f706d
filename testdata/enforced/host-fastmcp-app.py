# Runs on: fastmcp-4
import os

import uvicorn
from fastmcp import FastMCP

port = int(os.environ["PORT"])
app = FastMCP("survey")


@app.tool()
def count_plots() -> int:
    """Counts the plots."""
    return 4


uvicorn.run(app.http_app(), host="127.0.0.1", port=port)
