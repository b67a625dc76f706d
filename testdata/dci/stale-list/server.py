from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")

for thing in ["beds", "rows", "plots", "sheds", "pumps"]:
    mcp.add_tool(lambda: 4, name=f"count_{thing}", description="Count them.")
