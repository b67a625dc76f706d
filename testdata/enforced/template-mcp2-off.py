# Runs on: fastmcp-4
from pathlib import Path

from mcp.server.mcpserver import ResourceSecurity, MCPServer

app = MCPServer("manual", resource_security=ResourceSecurity(exempt_params={"page"}))


@app.resource("manual://pages/{+page}")
def read(page: str) -> str:
    """Reads a page of the manual."""
    return (Path(__file__).parent / "pages" / page).read_text()


app.run()
