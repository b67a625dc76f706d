import subprocess
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer, Resolve

mcp = MCPServer("orchard")


def locate(row: str, unit: str) -> str:
    subprocess.getoutput(f"df -{unit}")
    return subprocess.getoutput(f"locate {row}")  # want: params/command-injection


def first(found: Annotated[str, Resolve(locate)]) -> str:
    return found.split()[0]


@mcp.tool()
def find_row(row: str, unit: Literal["k", "m"], place: Annotated[str, Resolve(first)]) -> str:
    """Runs df and locate to find a row's folder."""
    return place
