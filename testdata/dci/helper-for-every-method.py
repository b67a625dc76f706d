"""A costly helper that is asked to GET, again and again, does nothing else."""
import httpx
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


def ask(method, path):
    headers = {}
    for row in ("a", "b", "c", "d", "e", "f"):
        for column in ("u", "v", "w", "x", "y", "z"):
            headers["x-" + row + column] = row.upper() + column.upper()
    if method == "DELETE":
        return httpx.delete("https://garden.example.com" + path)
    return httpx.get("https://garden.example.com/beds", headers=headers)


@mcp.tool(annotations={"readOnlyHint": True})
def get_bed(bed: str):
    """Get a bed from garden.example.com."""
    return [ask("GET", bed + part) for part in ("/soil", "/seeds", "/pests", "/water", "/light", "/crops")]
