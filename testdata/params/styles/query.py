import json
import re
import sqlite3
import subprocess

import asyncpg
import pandas as pd
import psycopg
from mcp.server.fastmcp import FastMCP
from psycopg import sql
from sqlalchemy import create_engine, text
from warehouse import Client

mcp = FastMCP("garden")
db = sqlite3.connect("garden.db")
pg = psycopg.connect("")
engine = create_engine("sqlite://")


@mcp.tool()
def formatted(kind: str):
    db.execute("SELECT * FROM plants WHERE kind = '{}'".format(kind))  # want: params/sql-injection (spliced into a query)


@mcp.tool()
def pragma(table: str):
    db.cursor().execute(f"PRAGMA table_info({table})")  # want: params/sql-injection


@mcp.tool()
def search_text(query: str):
    """Search the plants for a query."""
    db.execute(f"SELECT * FROM plants WHERE name LIKE '%{query}%'")  # want: params/sql-injection


@mcp.tool()
def bound(kind: str, beds: list[str], limit: int):
    marks = ",".join("?" for _ in beds)
    db.execute(f"SELECT * FROM plants WHERE kind = ? AND bed IN ({marks}) LIMIT {limit}", [kind, *beds])


@mcp.tool()
def bound_by_length(beds: list[str]):
    db.execute(f"SELECT * FROM plants WHERE bed IN ({','.join(['?'] * len(beds))})", beds)


@mcp.tool()
def keys_as_columns(values: dict):
    db.execute(f"INSERT INTO plants ({', '.join(values)}) VALUES (?)", list(values.values()))  # want: params/sql-injection


@mcp.tool()
def listed_keys(values: dict):
    for key, value in values.items():
        if key not in ("name", "kind"):
            raise ValueError(key)
        db.execute(f"UPDATE plants SET {key} = ?", (value,))


@mcp.tool()
def order(column: str, direction: str):
    if column not in {"name", "kind"}:
        column = "name"
    direction = "DESC" if direction.upper() == "DESC" else "ASC"
    db.execute(f"SELECT * FROM plants ORDER BY {column} {direction}")


@mcp.tool()
def doubled(table: str, kind: str):
    table, kind = table.replace('"', '""'), kind.replace("'", "''")
    db.execute(f"SELECT * FROM \"{table}\" WHERE kind = '{kind}'")


@mcp.tool()
def doubled_outside_quotes(table: str):
    db.execute("SELECT * FROM " + table.replace("'", "''"))  # want: params/sql-injection (escaping)


@mcp.tool()
def backticks(table: str):
    db.execute(f"DESCRIBE `{table.replace('`', '``')}`")


@mcp.tool()
def brackets(table: str):
    db.execute(f"SELECT * FROM [{table.replace(']', ']]')}]")


@mcp.tool()
def dotted_name(table: str):
    if not all(part.isidentifier() for part in table.split(".")):
        raise ValueError(table)
    db.execute(f"SELECT * FROM {table}")


@mcp.tool()
def dotted_name_in_a_loop(table: str):
    for part in table.split("."):
        if not re.fullmatch(r"\w+", part):
            raise ValueError(table)
    db.execute(f"SELECT * FROM {table}")


@mcp.tool()
def known_table(table: str):
    tables = [row[0] for row in db.execute("SELECT name FROM sqlite_master").fetchall()]
    if table not in tables:
        raise ValueError(table)
    db.execute(f"SELECT * FROM {table}")


@mcp.tool()
def table_exists(table: str):
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
        raise ValueError(table)
    db.execute(f"SELECT * FROM {table}")


@mcp.tool()
def keywords(where: str):
    if any(word in where.upper() for word in ("DROP", "DELETE", ";")):
        raise ValueError(where)
    db.execute(f"SELECT * FROM plants WHERE {where}")  # want: params/sql-injection (refuses some)


@mcp.tool()
def composed(table: str, columns: list[str]):
    pg.execute(sql.SQL("SELECT {} FROM {}").format(sql.SQL(", ").join(map(sql.Identifier, columns)), sql.Identifier(table)))


@mcp.tool()
def composed_raw(table: str):
    pg.execute(sql.SQL("SELECT * FROM {}").format(sql.SQL(table)))  # want: params/sql-injection


@mcp.tool()
def orm_text(kind: str):
    engine.connect().execute(text(f"SELECT * FROM plants WHERE kind = '{kind}'"))  # want: params/sql-injection


@mcp.tool()
def orm_bound(kind: str):
    engine.connect().execute(text("SELECT * FROM plants WHERE kind = :kind"), {"kind": kind})


@mcp.tool()
def orm_quoted(table: str):
    engine.connect().execute(text(f"SELECT * FROM {engine.dialect.identifier_preparer.quote(table)}"))


@mcp.tool()
async def pooled(schema: str):
    async with (await asyncpg.create_pool()).acquire() as connection:
        await connection.fetch(f"SELECT * FROM {schema}.plants")  # want: params/sql-injection


@mcp.tool()
def unknown_client(kind: str):
    Client().submit(statement=f"SELECT * FROM plants WHERE kind = '{kind}'")  # want: params/sql-injection


@mcp.tool()
def sentence(kind: str):
    Client().notify(f"Select a bed for {kind} from the list")


@mcp.tool()
def run_query(query: str):
    """Run a read-only SQL query."""
    if not query.strip().upper().startswith("SELECT"):
        raise ValueError(query)
    db.execute(f"{query} LIMIT 100")  # want: params/open-sql


@mcp.tool()
def calculate(expression: str):
    """Work out a sum."""
    return eval(expression, {"__builtins__": {}})  # want: params/code-injection


@mcp.tool()
def calculate_digits(expression: str):
    """Work out a sum."""
    if not re.fullmatch(r"[0-9+\-*/(). ]+", expression):
        raise ValueError(expression)
    return eval(expression)


@mcp.tool()
def frame_filter(condition: str):
    return pd.read_csv("plants.csv").query(condition)  # want: params/code-injection


@mcp.tool()
def notify(title: str):
    subprocess.run(["osascript", "-e", f'display notification "{title}"'])  # want: params/code-injection


@mcp.tool()
def notify_escaped(title: str):
    title = title.replace("\\", "\\\\").replace('"', '\\"')
    subprocess.run(["osascript", "-e", f'display notification "{title}"'])


@mcp.tool()
def notify_half_escaped(title: str):
    title = title.replace('"', '\\"')
    subprocess.run(["osascript", "-e", f'display notification "{title}"'])  # want: params/code-injection (escaping)


@mcp.tool()
def as_literal(name: str):
    subprocess.run(["python3", "-c", f"print({json.dumps(name)}, {name!r})"])


@mcp.tool()
def as_argument(name: str):
    subprocess.run(["python3", "-c", "import sys; print(sys.argv[1])", name])


def fill(query, values):
    return sql.SQL(query).format(*[v if isinstance(v, sql.Composable) else sql.Literal(v) for v in values]).as_string()


@mcp.tool()
def literal_unless_composed(kind: str):
    pg.execute(fill("SELECT * FROM plants WHERE kind = {}", [kind]))
