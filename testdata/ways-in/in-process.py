import subprocess

from fastapi import FastAPI
from fastapi.testclient import TestClient
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("orchard")
api = FastAPI()
client = TestClient(api)


@api.get("/rows/{row}/size")
def size(row: str):
    return subprocess.getoutput(f"du {row}")  # want: params/command-injection


@mcp.tool()
def row_size(row: str) -> str:
    """Runs du to give the size of a row's folder."""
    return client.get(f"/rows/{row}/size").text
