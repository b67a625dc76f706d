"""Near miss: the user is only another argument, so there is no owner to protect."""
import sqlite3
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
db = sqlite3.connect("garden.db")


@mcp.tool()
def list_beds(user_id: int):
    return db.execute("SELECT * FROM beds WHERE user_id = ?", (user_id,)).fetchall()


@mcp.tool()
def get_bed(bed: int):
    try:
        return db.execute("SELECT * FROM beds WHERE id = ?", (bed,)).fetchone()
    except sqlite3.Error as error:
        return str(error)  # on stdio the database is the user's own
