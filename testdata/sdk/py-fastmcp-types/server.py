from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

from fastmcp import Context, FastMCP
from fastmcp.dependencies import Depends
from pydantic import Field
from typing_extensions import NotRequired, TypedDict

mcp = FastMCP("parcels")
Grams = Annotated[int, Field(description="The weight in grams")]


class Address(TypedDict):
    street: str
    town: Annotated[str, Field(description="The town or city")]
    floor: NotRequired[int]


@dataclass
class Box:
    width: float
    height: float = 10.0


def base_price() -> int:
    return 300


@mcp.tool
def label(address: Address, notes: list[str] | None = None) -> str:
    """Lay out an address label.

    Args:
        address: Where the parcel goes.
        notes: Lines to print below.

    Returns:
        The text of the label.
    """
    return "\n".join([address["street"], address["town"], *(notes or [])])


def postage(ctx: Context, weight: Grams, box: Box, day: date, extra: Any = None, base: int = Depends(base_price)) -> int:
    return base + weight // 10 + int(box.width) + day.weekday()


mcp.tool(postage, description="Price a parcel, in cents.", annotations={"destructiveHint": False})

if __name__ == "__main__":
    mcp.run(show_banner=False)
