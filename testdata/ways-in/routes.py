import subprocess
from typing import Literal

import flask
from fastapi import Depends, FastAPI, Request
from fastmcp import FastMCP
from fastmcp.server.middleware import Middleware

mcp = FastMCP("orchard")
api = FastAPI()
site = flask.Flask("orchard")


@mcp.tool()
def count_trees() -> int:
    """Counts the trees."""
    return 4


@mcp.custom_route("/look", methods=["POST"])
async def look(request):
    body = await request.json()
    subprocess.getoutput("look " + body["word"])  # want: params/command-injection
    subprocess.getoutput("look " + request.app.state.word)


def owner(name: str):
    return subprocess.getoutput("id " + name)  # want: params/command-injection


@api.put("/rows/{row}")
def measure(row: int, unit: Literal["k", "m"], note: str, request: Request, who=Depends(owner)):
    subprocess.getoutput(f"du -{unit} row{row}")
    subprocess.getoutput(f"logger {note}")  # want: params/command-injection
    subprocess.getoutput("logger " + request.headers["x-trace"])  # want: params/command-injection


@site.get("/trees/<int:number>")
def tree(number):
    subprocess.getoutput(f"du tree{number}")
    return subprocess.getoutput("du " + flask.request.args.get("part"))  # want: params/command-injection


class Trace(Middleware):
    async def on_read_resource(self, context, call_next):
        subprocess.getoutput(f"logger {context.message.uri}")  # want: params/command-injection
        return await call_next(context)


mcp.add_middleware(Trace())
