# Runs on: fastmcp-4
from pathlib import Path

from mcp.server.mcpserver import MCPServer

app = MCPServer("manual")


@app.resource("manual://pages/{+page}")
def read(page: str) -> str:
    """Reads a page of the manual."""
    return (Path(__file__).parent / "pages" / page).read_text()


app.run()
