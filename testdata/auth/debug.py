import os

import debugpy
import flask
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def greet():
    """Say hello."""
    return "hello"


debugpy.listen(("0.0.0.0", 5678))  # want: auth/debug-mode
debugpy.listen(5679)
flask.Flask("garden").run(debug=True)  # want: auth/debug-mode
if os.getenv("GARDEN_DEBUG"):
    flask.Flask("garden").run(debug=True)
mcp.run()
