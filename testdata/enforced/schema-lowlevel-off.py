# Runs on: fastmcp-3
import subprocess

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

UNIT = {"type": "object", "properties": {"unit": {"type": "string", "enum": ["metre", "foot"]}}}
app = Server("survey")


@app.list_tools()
async def listing():
    return [types.Tool(name="measure", description="Runs echo to repeat a unit.", inputSchema=UNIT)]


@app.call_tool(validate_input=False)
async def calling(name, arguments):
    return [types.TextContent(type="text", text=subprocess.getoutput("echo echoed-" + arguments["unit"]))]


async def main():
    async with stdio_server() as (read, write):
        await app.run(read, write, app.create_initialization_options())


anyio.run(main)
