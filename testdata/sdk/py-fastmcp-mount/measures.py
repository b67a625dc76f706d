from typing import Annotated

from fastmcp import FastMCP

lengths = FastMCP("lengths")
weights = FastMCP("weights")


@lengths.tool(annotations={"readOnlyHint": True, "title": "Feet to metres"})
def convert(feet: Annotated[float, "The length in feet"]) -> float:
    """Convert feet to metres."""
    return feet * 0.3048


@weights.tool("convert", tags={"mass"})
def convert_weight(pounds: float, digits: int = 2) -> float:
    """Convert pounds to kilograms."""
    return round(pounds * 0.4536, digits)
