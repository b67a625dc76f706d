# Runs on: fastmcp-2 fastmcp-3.4.7 fastmcp-3 fastmcp-4
import os

from fastmcp import FastMCP

port = int(os.environ["PORT"])
app = FastMCP("survey")


@app.tool()
def count_plots() -> int:
    """Counts the plots."""
    return 4


app.run(transport="http", port=port)
