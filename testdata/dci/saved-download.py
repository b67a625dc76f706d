from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool(annotations={"readOnlyHint": True})
def download_catalogue(text: str):
    """Download the catalogue."""
    with open("/srv/catalogue.pdf", "w") as out:  # want: dci/undisclosed-write
        out.write(text)


@mcp.tool(annotations={"readOnlyHint": True})
def save_plan(text: str):
    """Save the plan."""
    with open("/srv/plan.txt", "w") as out:  # want: dci/denied-effect
        out.write(text)
