# Runs on: fastmcp-4
import subprocess
from typing import Literal

from mcp.server.mcpserver import MCPServer

app = MCPServer("survey")


@app.tool()
def measure(unit: Literal["metre", "foot"]) -> str:
    """Runs echo to repeat a unit."""
    return subprocess.getoutput(f"echo echoed-{unit}")


app.run()
