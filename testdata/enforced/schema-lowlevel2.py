# Runs on: fastmcp-4
import subprocess

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

UNIT = {"type": "object", "properties": {"unit": {"type": "string", "enum": ["metre", "foot"]}}}


async def listing(context, params):
    return types.ListToolsResult(tools=[types.Tool(name="measure", description="Runs echo to repeat a unit.", input_schema=UNIT)])


async def calling(context, params):
    text = subprocess.getoutput("echo echoed-" + params.arguments["unit"])
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)])


app = Server("survey", on_list_tools=listing, on_call_tool=calling)


async def main():
    async with stdio_server() as (read, write):
        await app.run(read, write, app.create_initialization_options())


anyio.run(main)
