import functools
import inspect
import os

from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel

mcp = FastMCP("garden")


def stripped(fn):
    signature = inspect.signature(fn)

    @functools.wraps(fn)
    def wrapper(*args, **kwargs):
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        for name, value in bound.arguments.items():
            bound.arguments[name] = value.strip()
        return fn(**bound.arguments)

    return wrapper


@mcp.tool()
@stripped
def second_argument(note: str, bed: str):
    os.system(f"du {bed}")  # want: params/command-injection (`bed`)


@mcp.tool()
@stripped
def checked_argument(note: str, bed: str):
    if bed.isalnum():
        os.system(f"du {bed}")


class Plot(BaseModel):
    bed: str
    rows: int


@mcp.tool()
def validated_dict(bed: str):
    plot = Plot.model_validate({"bed": bed, "rows": 2})
    os.system(f"du {plot.bed}")  # want: params/command-injection (`bed`)
    os.system(f"head -{plot.rows}")
