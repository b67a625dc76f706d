import sqlite3
from typing import Annotated
from mcp.server.fastmcp import FastMCP
from pydantic import Field

mcp = FastMCP("garden")
db = sqlite3.connect("garden.db")


@mcp.tool()
def by_schema(limit: Annotated[int, Field(ge=1, le=50)] = 10):
    return db.execute("SELECT * FROM beds LIMIT ?", (limit,)).fetchall()


@mcp.tool()
def by_range(limit: int):
    if not 1 <= limit <= 50:
        raise ValueError(limit)
    return db.execute("SELECT * FROM beds LIMIT ?", (limit,)).fetchall()


@mcp.tool()
def by_assignment(limit: int):
    if limit > 50:
        limit = 50
    return db.execute("SELECT * FROM beds LIMIT ?", (limit,)).fetchall()


@mcp.tool()
def floor_only(limit: Annotated[int, Field(ge=1)] = 10):
    return db.execute("SELECT * FROM beds").fetchmany(limit)  # want: auth/uncapped-query
