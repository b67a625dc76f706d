import io
import os
import uuid

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def water(bed: str) -> None:
    """Waters a bed with the sprinkle program."""
    kept = io.StringIO()
    kept.write(bed)
    os.system("sprinkle " + kept.getvalue())  # want: coverage/unresolved-call


@mcp.tool()
def water_all() -> None:
    """Waters every bed with the sprinkle program."""
    os.system(f"sprinkle --job {uuid.uuid4()} --pipe {os.environ['GARDEN_PIPE']}")
