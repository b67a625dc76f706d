import anyio
import mcp.server.stdio
import mcp.types as types
from mcp.server.lowlevel import Server

TEXT = {"text": {"type": "string", "description": "The text to work on"}}


class Handler:
    extra = {}

    def __init__(self, name, summary):
        self.name = name
        self.summary = summary

    def definition(self):
        schema = {"type": "object", "properties": {**TEXT, **self.extra}, "required": ["text"]}
        return types.Tool(name=self.name, description=self.summary + ".", inputSchema=schema)


class CountWords(Handler):
    def __init__(self):
        super().__init__("count_words", "Count the words of a text")

    def run(self, arguments):
        return len(arguments["text"].split())


class Shorten(Handler):
    extra = {"length": {"type": "integer", "description": "Characters to keep"}}

    def __init__(self):
        super().__init__("shorten", "Keep the start of a text")

    def run(self, arguments):
        return arguments["text"][: arguments.get("length", 80)]


handlers = {handler.name: handler for handler in (CountWords(), Shorten())}
app = Server("words")


@app.list_tools()
async def list_tools():
    return [handler.definition() for handler in handlers.values()]


@app.call_tool()
async def call_tool(name, arguments):
    return [types.TextContent(type="text", text=str(handlers[name].run(arguments)))]


async def main():
    async with mcp.server.stdio.stdio_server() as streams:
        await app.run(*streams, app.create_initialization_options())


if __name__ == "__main__":
    anyio.run(main)
