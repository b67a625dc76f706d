import asyncio
from enum import Enum

from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.types import TextContent, Tool, ToolAnnotations
from pydantic import BaseModel, Field


class Names(str, Enum):
    PACE = "pace"
    SPLITS = "splits"


class Run(BaseModel):
    kilometres: float = Field(..., description="The distance", gt=0)
    minutes: float


class Splits(Run):
    laps: int = Field(default=4, description="How many equal parts")
    label: str | None = None


async def serve():
    server = Server("running")

    @server.list_tools()
    async def list_tools():
        return [
            Tool(name=Names.PACE, description="Minutes per kilometre.", inputSchema=Run.model_json_schema()),
            Tool(
                name=Names.SPLITS.value,
                description="The time for each lap of an even run.",
                inputSchema=Splits.model_json_schema(),
                annotations=ToolAnnotations(readOnlyHint=True, idempotentHint=True),
            ),
        ]

    @server.call_tool()
    async def call_tool(name, arguments):
        match name:
            case Names.PACE:
                run = Run(**arguments)
                result = run.minutes / run.kilometres
            case Names.SPLITS:
                splits = Splits(**arguments)
                result = splits.minutes / splits.laps
            case _:
                raise ValueError("no such tool")
        return [TextContent(type="text", text=str(result))]

    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())


if __name__ == "__main__":
    asyncio.run(serve())
