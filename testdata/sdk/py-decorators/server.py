from enum import Enum
from typing import Annotated, Literal, Optional

from mcp.server.fastmcp import Context, FastMCP
from mcp.types import ToolAnnotations
from pydantic import Field

mcp = FastMCP("kitchen")
MAX_GUESTS = 24


class Scale(str, Enum):
    CELSIUS = "celsius"
    FAHRENHEIT = "fahrenheit"


@mcp.tool()
def scale_recipe(grams: float, guests: int = 4) -> float:
    """Scale an amount that was written for four guests.

    Args:
        grams: The amount in the recipe.
        guests: How many will eat.
    """
    return grams * guests / 4


@mcp.tool(
    name="oven_temperature",
    title="Oven temperature",
    description="Convert an oven temperature " "to the other scale.",
    annotations=ToolAnnotations(readOnlyHint=True, openWorldHint=False),
)
async def convert(
    ctx: Context,
    degrees: Annotated[int, Field(description="The temperature to convert", ge=0)],
    scale: Scale = Scale.CELSIUS,
    fan: bool = Field(False, description="Whether the oven has a fan"),
) -> float:
    await ctx.debug("converting")
    plain = degrees + 20 if fan else degrees
    return plain * 1.8 + 32 if scale is Scale.CELSIUS else (plain - 32) / 1.8


@mcp.tool("seating", description=f"Seat up to {MAX_GUESTS} guests.")
def seat(
    names: list[str] = Field(description="Who is coming"),
    table: Literal["round", "long"] = "round",
    host: Optional[str] = None,
    *,
    wishes: dict[str, str] | None = None,
) -> str:
    return f"{table}: {host} {sorted(names)} {wishes}"


@mcp.prompt()
def menu(season: str) -> str:
    """A prompt is not a tool."""
    return f"Suggest a menu for {season}."


if __name__ == "__main__":
    mcp.run()
