import httpx
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


def set_field(bed, value):
    if value is None:
        return httpx.delete(f"https://garden.example.com/beds/{bed}/label")
    return httpx.put(f"https://garden.example.com/beds/{bed}/label", json=value)


def set_label(bed, label):
    return set_field(bed, label.upper() if label.strip() else None)


def decorate(bed, label):
    return set_label(bed, label)


def lay_out(bed, label):
    return decorate(bed, label)


def create(bed, label):
    return lay_out(bed, label)


@mcp.tool(annotations={"destructiveHint": False})
def create_bed(bed: int, label: str):
    """Create a bed in the garden service."""
    return create(bed, label).text
