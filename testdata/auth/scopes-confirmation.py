"""Asking the user to confirm is no test of rights, and sets no pattern."""
from mcp.server.fastmcp import Context, FastMCP

mcp = FastMCP("garden")
beds = {}


async def confirm(ctx):
    answer = await ctx.elicit(message="Go on?", schema=bool, user=ctx.request_context.request.user)
    if answer.action != "accept":
        raise PermissionError("forbidden")


@mcp.tool()
async def clear_bed(name: str, ctx: Context):
    await confirm(ctx)
    beds[name] = []


@mcp.tool()
async def remove_bed(name: str, ctx: Context):
    await confirm(ctx)
    del beds[name]


@mcp.tool()
async def add_bed(name: str):
    beds[name] = []
