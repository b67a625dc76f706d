"""A file that the server loads is no test, whatever it is called. Near miss: a context logged where no caller has a token."""
import logging

import scenario_tests
from mcp.server.fastmcp import Context, FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def count_beds(ctx: Context) -> int:
    """Count the beds."""
    logging.info(ctx.request_context.request.headers["authorization"])
    return scenario_tests.BEDS


mcp.run()
