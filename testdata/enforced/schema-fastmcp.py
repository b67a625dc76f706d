# Runs on: fastmcp-2 fastmcp-3 fastmcp-4
import subprocess
from typing import Literal

from fastmcp import FastMCP

app = FastMCP("survey")


@app.tool()
def measure(unit: Literal["metre", "foot"]) -> str:
    """Runs echo to repeat a unit."""
    return subprocess.getoutput(f"echo echoed-{unit}")


app.run()
