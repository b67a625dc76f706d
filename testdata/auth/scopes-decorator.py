import functools
from contextvars import ContextVar
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
principal = ContextVar("principal")
beds = {}


def needs(right):
    def decorate(tool):
        @functools.wraps(tool)
        async def wrapper(**arguments):
            if not principal.get().may(right):
                return {"error": "forbidden"}
            return await tool(**arguments)

        return wrapper

    return decorate


@mcp.tool()
@needs("beds.write")
async def add_bed(name: str):
    beds[name] = []


@mcp.tool()
async def remove_bed(name: str):  # want: auth/missing-authorization
    del beds[name]


@mcp.tool()
async def list_beds():
    return list(beds)
