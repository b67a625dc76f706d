from mcp.server.fastmcp import FastMCP

from . import catalogue, files, programs

mcp = FastMCP("garden")
plans = files.Plans("/srv/plans")


@mcp.tool()
def disk_use(folder: str):
    """Report the size of a folder."""
    return programs.disk_use(folder)


@mcp.tool()
def show_change(ref: str):
    """Show one change to the plans."""
    return programs.git("show", ref)


@mcp.tool()
def notify(title: str):
    """Show a reminder."""
    return programs.notify({"title": title})


@mcp.tool()
def read_plan(name: str):
    """Read a planting plan."""
    return plans.read(name)


@mcp.tool()
def unpack(name: str):
    """Unpack a bundle of plans."""
    return plans.unpack(name)


@mcp.tool()
def restore(state: str):
    """Restore a saved layout."""
    return files.restore(state)


@mcp.tool()
def label(text: str):
    """Write a label."""
    return files.label(text)


@mcp.tool()
def planner(name: str):
    """Describe a planner."""
    return files.planner(name)


@mcp.tool()
def fetch_seeds(url: str):
    """Fetch a seed list."""
    return catalogue.Catalogue().fetch(url)


@mcp.tool()
def count(table: str):
    """Count the rows of a table."""
    return catalogue.Catalogue().count(table)


@mcp.tool()
def find(name: str):
    """Find a plant."""
    return catalogue.Catalogue().find(name)
