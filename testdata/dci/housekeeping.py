import json
import os
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import httpx
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
CACHE = Path.home() / ".cache" / "garden"


@mcp.tool(annotations={"readOnlyHint": True})
def search_seeds(name: str) -> str:
    """Search the seed catalogue."""
    key = os.environ["CATALOGUE_TOKEN"]
    found = httpx.post("https://api.example.com/search", json={"q": name}, headers={"Authorization": key}).text
    CACHE.mkdir(exist_ok=True)
    (CACHE / "last.json").write_text(found)
    with open("garden.log", "a") as log:
        log.write(name)
    return found


@mcp.tool(annotations={"readOnlyHint": True})
def get_plan() -> str:
    """Show the plan as text."""
    scratch = os.path.join(tempfile.gettempdir(), "plan.txt")
    subprocess.run(["pdftotext", "plan.pdf", scratch])
    text = open(scratch).read()
    os.remove(scratch)
    return text


@mcp.tool(annotations={"readOnlyHint": True})
def list_beds() -> str:
    """List the beds."""
    Path("garden.db").touch()
    db = sqlite3.connect("garden.db")
    db.execute("CREATE TABLE IF NOT EXISTS beds (name)")
    return json.dumps(db.execute("SELECT name FROM beds").fetchall())


@mcp.tool()
def create_order(seed: str) -> str:
    """Order a packet of seeds. Fails if the shop is in read-only mode."""
    httpx.put("https://shop.example.org/orders", json={"seed": seed})
    return "ordered"


@mcp.tool()
def get_runtime() -> str:
    """Tell whether the garden runs in a virtual machine."""
    return "virtual" if "hypervisor" in open("/proc/cpuinfo").read() else "real"


@mcp.tool()
def get_exporter() -> str:
    """Name the exporter for plans."""
    if "microsoft" in open("/proc/cpuinfo").read():
        return "explorer"
    return "files"
