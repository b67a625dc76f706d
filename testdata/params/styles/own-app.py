import os

import httpx
from fastapi import FastAPI
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
app = FastAPI()


@app.post("/plans")
def save(name: str):
    open("/srv/plans/" + name, "w")  # want: params/path-traversal (argument `plan`)


def connect():
    if os.getenv("GARDEN_URL"):
        return httpx.AsyncClient(base_url=os.getenv("GARDEN_URL"))
    return httpx.AsyncClient(transport=httpx.ASGITransport(app=app))


client = connect()


@mcp.tool()
async def save_plan(plan: str):
    await client.post("/plans", params={"name": plan})
