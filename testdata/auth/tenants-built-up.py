"""The filter is added in steps, and the identity comes from a library."""
import sqlite3
from garden_auth import current
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
db = sqlite3.connect("garden.db")


@mcp.tool()
def list_beds(kind: str | None = None, limit: int = 20):
    query, values = "SELECT * FROM beds WHERE org_id = ?", [current().org]
    if kind:
        query += " AND kind = ?"
        values.append(kind)
    query += " LIMIT ?"
    values.append(limit)
    return db.execute(query, values).fetchall()  # want: auth/uncapped-query


@mcp.tool()
def find_beds(kind: str | None = None):
    clauses, values = ["org_id = ?"], [current().org]
    if kind:
        clauses.append("kind = ?")
        values.append(kind)
    return db.execute(f"SELECT * FROM beds WHERE {' AND '.join(clauses)}", values).fetchall()


@mcp.tool()
def get_bed(bed: int):
    return db.execute("SELECT * FROM beds WHERE id = ?", [bed]).fetchone()  # want: auth/missing-owner-filter
