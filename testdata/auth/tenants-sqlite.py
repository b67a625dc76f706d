import sqlite3
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
db = sqlite3.connect("garden.db")


def me():
    return get_access_token().client_id


@mcp.tool()
def list_beds(kind: str = ""):
    query, values = "SELECT * FROM beds b WHERE b.gardener = :me", {"me": me(), "kind": kind}
    return db.execute(query, values).fetchall()


@mcp.tool()
def rename_bed(bed: int, name: str):
    db.execute("UPDATE beds SET name = ?, changed_by = ? WHERE id = ?", (name, me(), bed))  # want: auth/missing-owner-filter


@mcp.tool()
def delete_bed(bed: int):
    if not db.execute("SELECT 1 FROM beds WHERE id = ? AND gardener = ?", (bed, me())).fetchone():
        raise LookupError
    db.execute("DELETE FROM beds WHERE id = ?", (bed,))


@mcp.tool()
def get_bed(bed: int):
    row = db.execute("SELECT * FROM beds WHERE id = ?", (bed,)).fetchone()
    if row["gardener"] != me():
        raise LookupError
    return row


@mcp.tool()
def show_bed(bed: int):
    return db.execute("SELECT * FROM beds WHERE id = ? AND public = 1", (bed,)).fetchone()


@mcp.tool()
def get_plant(plant: int):
    return db.execute("SELECT * FROM plants WHERE id = ?", (plant,)).fetchone()
