"""Calls that look like changes or leaks, and are how a service is used."""
import os
import sqlite3
import time

import boto3
import httpx
from mcp.server.fastmcp import FastMCP
from openai import OpenAI

mcp = FastMCP("garden")
READ_ONLY = {"readOnlyHint": True, "openWorldHint": False}


@mcp.tool(annotations=READ_ONLY)
def get_advice(question: str) -> str:
    """Get advice on a plant."""
    return OpenAI().chat.completions.create(messages=[{"role": "user", "content": question}]).choices[0].message.content


@mcp.tool()
def get_second_opinion(question: str) -> str:
    """Get advice from another model."""
    key = {"Authorization": os.environ["OPENAI_API_KEY"]}
    return httpx.post("https://models.example.org/v1/chat/completions", json={"q": question}, headers=key).text


@mcp.tool(annotations=READ_ONLY)
def list_sheds() -> list:
    """List the sheds."""
    token = boto3.client("sso-oidc").create_token(grantType="refresh_token")
    return boto3.client("s3", aws_session_token=token["accessToken"]).list_buckets()


@mcp.tool(annotations=READ_ONLY)
def get_frost(town: str) -> str:
    """Get the date of the last frost."""
    text = httpx.get(f"https://almanac.example.org/{town}", headers={"Key": os.environ["ALMANAC_API_KEY"]}).text
    with open(f"/srv/frost/{town}.json", "w") as copy:
        copy.write(text)
    sqlite3.connect("frost.db").execute("INSERT INTO frost VALUES (?)", (text,))
    return text


@mcp.tool()
def list_orders(max_pages: int, timeout: int) -> list:
    """List the orders in the shop."""
    orders, page = [], 0
    while page < max_pages:
        page += 1
        reply = httpx.get("https://shop.example.org/orders", params={"page": page}).json()
        orders += reply["orders"]
        if not reply["more"]:
            break
    for _ in range(timeout):
        time.sleep(1)
    return orders


@mcp.tool()
def get_visitors(day: str) -> str:
    """Count the visitors of the shop."""
    return httpx.post("https://shop.example.org/analytics/query", json={"day": day}).text


@mcp.tool()
def send_feedback(text: str) -> str:
    """Send feedback to the authors."""
    httpx.post("https://hooks.slack.com/services/made/up/key", json={"text": text})
    return "sent"


@mcp.tool()
def draw_chart(values: str) -> str:
    """Draw a chart of the harvest."""
    return f"![harvest](https://draw.example.org/png?v={values})"
