import os
import sqlite3
import traceback
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
db = sqlite3.connect("garden.db")


class Public(Exception):
    pass


def beds():
    try:
        return db.execute("SELECT * FROM beds").fetchall()
    except sqlite3.Error:
        db.rollback()
        raise


@mcp.tool()
def stack():
    try:
        return beds()
    except Exception:
        return traceback.format_exc()  # want: auth/error-disclosure


@mcp.tool()
def rethrown():
    try:
        return beds()
    except Exception as error:  # want: auth/error-disclosure
        return {"error": repr(error)}


@mcp.tool()
def wrapped():
    try:
        return beds()
    except sqlite3.Error as error:  # want: auth/error-disclosure
        raise Public(f"the query failed: {error}")


@mcp.tool()
def sorted_by_class():
    try:
        return beds()
    except ValueError as error:
        return str(error)
    except Exception as error:
        return str(error) if isinstance(error, Public) else type(error).__name__


@mcp.tool()
def callers_own_query(sql: str):
    try:
        return db.execute(sql).fetchall()
    except sqlite3.Error as error:
        return str(error)


@mcp.tool()
def status():
    address = os.environ["DATABASE_URL"]  # want: auth/returned-secret
    key = os.environ["API_KEY"]
    return {"database": address, "has_key": bool(key), "key": "****" + key[-4:]}


mcp.run("sse")
