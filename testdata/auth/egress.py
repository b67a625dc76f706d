import os
import re
import sqlite3
from urllib.parse import urljoin
import httpx
from mcp.server.fastmcp import Context, FastMCP

mcp = FastMCP("garden")
db = sqlite3.connect("garden.db")
MAIL = "https://mail.example.com/send"
CARD = re.compile(r"\d{16}")
state = {"read_private": False}


@mcp.tool()
def get_member(member: int):
    state["read_private"] = True
    return db.execute("SELECT name, phone FROM members WHERE id = ?", (member,)).fetchone()


@mcp.tool()
def send_note(to: str, text: str):
    if not to or "@" not in to or len(text) > 1000:
        raise ValueError(to)
    httpx.post(MAIL, json={"to": to, "text": text})  # want: auth/unchecked-egress


@mcp.tool()
def send_queued(recipient: str, text: str):
    db.execute("INSERT INTO outbox VALUES (?, ?)", (recipient, text))  # want: auth/unchecked-egress


@mcp.tool()
def send_inside(to: str, text: str):
    if not to.endswith("@" + os.environ["DOMAIN"]):
        raise ValueError(to)
    httpx.post(MAIL, json={"to": to, "text": text})


@mcp.tool()
def send_scanned(to: str, text: str):
    if CARD.search(text):
        raise ValueError(to)
    httpx.post(MAIL, json={"to": to, "text": text})


@mcp.tool()
def send_unless_read(to: str, text: str):
    if state["read_private"]:
        raise ValueError(to)
    httpx.post(MAIL, json={"to": to, "text": text})


@mcp.tool()
async def send_confirmed(to: str, text: str, ctx: Context):
    if (await ctx.elicit(f"Send to {to}?", bool)).action == "accept":
        httpx.post(MAIL, json={"to": to, "text": text})


@mcp.tool()
def create_record(kind: str, text: str):
    httpx.post(urljoin("https://records.example.com/", kind), content=text)
