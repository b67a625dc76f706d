import json
import os
import re
from pathlib import Path
from urllib.parse import quote

import httpx
import psycopg
import pymongo
import requests
from fastmcp.server.dependencies import get_http_headers
from lxml import etree
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
shop = httpx.Client(base_url="https://example.com/v1", headers={"Authorization": "Bearer " + os.environ["SHOP_TOKEN"]})
plots = pymongo.MongoClient().garden.plots
PLAN = Path("/srv/plan.txt")


@mcp.tool()
def cancel(order: str):
    return shop.delete(f"/orders/{order}")  # want: params/endpoint-traversal (DELETE)


@mcp.tool()
def cancel_encoded(order: str):
    return shop.delete(f"/orders/{quote(order, safe='')}")


@mcp.tool()
def cancel_slash_kept(order: str):
    return shop.delete(f"/orders/{quote(order)}")  # want: params/endpoint-traversal


@mcp.tool()
def cancel_by_query(order: str):
    return shop.delete(f"/orders?id={order}")


@mcp.tool()
def cancel_without_key(order: str):
    return httpx.delete(f"https://example.com/orders/{order}")


@mcp.tool()
def any_endpoint(endpoint: str):
    return shop.delete(f"/{endpoint}")


@mcp.tool()
def get_past_account(order: str):
    return shop.get(f"/accounts/{os.environ['ACCOUNT']}/orders/{order}")  # want: params/endpoint-traversal (operator)


@mcp.tool()
def save_as_text(v: str):
    path = os.path.abspath(v)
    if path.startswith("/srv/plans/"):
        open(path, "w")  # want: params/followed-link


@mcp.tool()
def save_resolved(v: str):
    path = Path(v).resolve()
    if path.is_relative_to("/srv/plans"):
        path.write_text("")


@mcp.tool()
def drop_bed(bed: str):
    PLAN.write_text(re.sub(f"bed {bed};", "", PLAN.read_text()))  # want: params/pattern-injection


@mcp.tool()
def drop_bed_escaped(bed: str):
    PLAN.write_text(re.sub(f"bed {re.escape(bed)};", "", PLAN.read_text()))


@mcp.tool()
def drop_by_pattern(pattern: str):
    PLAN.write_text(re.sub(f"bed {pattern};", "", PLAN.read_text()))


@mcp.tool()
def select(sql: str):
    """Runs a read-only query."""
    if not sql.strip().lower().startswith("select"):
        raise ValueError(sql)
    return psycopg.connect().execute(sql)  # want: params/weak-read-only


@mcp.tool()
def select_by_list(sql: str):
    """Runs a read-only query."""
    if any(word in sql.upper() for word in ("INSERT", "DROP")):
        raise ValueError(sql)
    return psycopg.connect().execute(sql)  # want: params/weak-read-only


@mcp.tool()
def select_in_transaction(sql: str):
    """Runs a read-only query."""
    if not sql.lower().startswith("select"):
        raise ValueError(sql)
    db = psycopg.connect()
    db.execute("BEGIN READ ONLY")
    return db.execute(sql)  # want: params/open-sql


@mcp.tool()
def parsed_value(owner: str):
    return plots.delete_many({"owner": json.loads(owner)})  # want: params/operator-injection


@mcp.tool()
def text_value(owner: str):
    return plots.find({"owner": owner})


@mcp.tool()
def whole_filter(query: str):
    return plots.find(json.loads(query))


@mcp.tool()
def entities(v: str):
    return etree.fromstring(v, parser=etree.XMLParser(resolve_entities=True))  # want: params/xml-entities


@mcp.tool()
def own_entities(v: str):
    return etree.fromstring(v, etree.XMLParser(resolve_entities="internal"))


@mcp.tool()
def prepared(v: str):
    session = requests.Session()
    return session.send(session.prepare_request(requests.Request("GET", url=v)))  # want: params/ssrf


@mcp.tool()
def header_host():
    return httpx.get(get_http_headers()["x-garden-site"] + "/beds")  # want: params/ssrf (x-garden-site)


@mcp.tool()
def header_listed():
    site = get_http_headers().get("x-shop-site")
    if site not in ("https://example.com", "https://example.org"):
        raise ValueError(site)
    return httpx.get(site + "/beds")


@mcp.tool()
def header_in_query():
    return httpx.get("https://example.com/beds?for=" + get_http_headers().get("x-gardener"))


@mcp.tool()
def cancel_by_session(order: str):
    session = requests.Session()
    session.headers["Authorization"] = os.environ["SHOP_TOKEN"]
    return session.delete(f"https://example.com/orders/{order}")  # want: params/endpoint-traversal


@mcp.tool()
def cancel_with_default_login(order: str):
    return httpx.delete(f"https://example.com/orders/{order}", auth=httpx.USE_CLIENT_DEFAULT)
