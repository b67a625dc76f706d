from mcp.server import Server
from mcp.types import Tool

app = Server("garden")
PROPERTIES = {
    "plot": {"type": "string"},
    "row": {"type": "integer"},  # want: dci/parameter-type
    "dry_run": {"type": "boolean"},  # want: dci/ignored-parameter
    "crops": {"type": "string", "description": "Comma-separated."},
    "nonce": {"type": "string", "description": "Ignored."},
}


@app.list_tools()
async def tools():
    return [
        Tool(name="show_plot", description="Show a plot.", inputSchema={"type": "object", "properties": PROPERTIES}),
        Tool(name="send_plan", description="Send the plan.", inputSchema={"type": "object"}),  # want: dci/missing-effect
    ]


@app.call_tool()
async def call(name, arguments):
    if name == "show_plot":
        owner = arguments.get("owner")  # want: dci/hidden-parameter
        crops = arguments["crops"]
        if crops != "all":
            crops = crops.split(",")
        if owner:
            crops.append(owner)
        return [crops, owner, arguments["plot"], arguments["row"].upper()]
    if name == "send_plan":
        return ["sent"]
    if name == "reset_plots":  # want: dci/unlisted-tool
        return ["reset"]
