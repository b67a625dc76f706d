import threading
from typing import Annotated

from mcp.server.fastmcp import FastMCP
from pydantic import Field

mcp = FastMCP("garden")


@mcp.tool()
def start_pumps(count: int, spare: Annotated[int, Field(le=4)], names: list[str]) -> str:
    """Start the pumps."""
    for _ in range(count):  # want: dci/unbounded-work
        threading.Thread(target=print).start()
    for _ in range(spare):
        threading.Thread(target=print).start()
    for _ in range(len(names)):
        threading.Thread(target=print).start()
    return "started"


def divide():
    threading.Thread(target=divide).start()  # want: dci/unbounded-work


@mcp.tool()
def start_cuttings() -> str:
    """Start the cuttings."""
    threading.Thread(target=divide).start()
    return "started"
