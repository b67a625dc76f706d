# Runs on: mcp-1.9 fastmcp-3
import subprocess
from typing import Literal

from mcp.server.fastmcp import FastMCP

app = FastMCP("survey")


@app.tool()
def measure(unit: Literal["metre", "foot"]) -> str:
    """Runs echo to repeat a unit."""
    return subprocess.getoutput(f"echo echoed-{unit}")


app.run()
