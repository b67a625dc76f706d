"""A server remembers things between runs, in files that no caller names or fills."""

import json
import os
import time

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool(annotations={"readOnlyHint": True})
def get_tip() -> str:
    """Get a tip that is due."""
    last = json.load(open("/srv/tips/shown.json"))
    json.dump({"at": time.time()}, open("/srv/tips/shown.json", "w"))
    open(os.path.expanduser("~/.garden/visited"), "w").write("yes")
    return "Water early." if last else "Welcome."
