"""A hardened server in another style: one gateway object, switches for its defences, and plain ASGI."""

import json
import os
import re
import sqlite3
import time
from contextvars import ContextVar
from dataclasses import dataclass, field

import jwt
import uvicorn
from mcp.server.fastmcp import FastMCP
from starlette.responses import JSONResponse


@dataclass(frozen=True)
class Defences:
    verify_signature: bool = True
    check_claims: bool = True
    scopes: bool = True
    isolation: bool = True
    egress: bool = True
    caps: bool = True
    scrub: bool = True
    throttle: bool = True
    trail: bool = True


@dataclass
class Principal:
    sub: str
    org: str
    rights: set = field(default_factory=set)


class Denied(Exception):
    pass


who: ContextVar[Principal] = ContextVar("who")
NEEDS = {"find_orders": "read", "get_order": "read", "get_customer": "read", "cancel_order": "write", "send_message": "send"}
INSIDE = re.compile(r"^[\w.]+@example\.com$")


class Gateway:
    def __init__(self, defences: Defences):
        self.on = defences
        self.db = sqlite3.connect("shop.db")
        self.buckets = {}

    def identify(self, token: str) -> Principal:
        options = {"verify_signature": self.on.verify_signature}
        if not self.on.check_claims:
            options.update(verify_exp=False, verify_aud=False, verify_iss=False)
        claims = jwt.decode(token, os.environ["KEY"], algorithms=["RS256"], audience="shop", issuer="id", options=options)
        return Principal(claims["sub"], claims["org"], set(claims["scope"].split()))

    def take(self, key: str) -> bool:
        now = time.monotonic()
        level, last = self.buckets.get(key, (10.0, now))
        level = min(10.0, level + now - last)
        self.buckets[key] = (max(level - 1, 0), now)
        return level >= 1

    def call(self, tool: str, **arguments):
        principal, verdict = who.get(), "failed"
        try:
            if self.on.throttle and not self.take(principal.sub):
                raise Denied("wait a moment")
            if self.on.scopes and NEEDS[tool] not in principal.rights:
                raise Denied("you may not")
            result = getattr(self, tool)(principal, **arguments)
            verdict = "done"
            return result
        except Denied as denial:
            return {"error": str(denial)}
        except Exception as error:
            return {"error": "internal" if self.on.scrub else repr(error)}
        finally:
            if self.on.trail:
                with open("calls.jsonl", "a") as trail:
                    trail.write(json.dumps({"tool": tool, "sub": principal.sub, "verdict": verdict}) + "\n")

    def find_orders(self, principal, count):
        count = min(count, 50) if self.on.caps else count
        return self.db.execute("SELECT id FROM orders WHERE org = ? LIMIT ?", (principal.org, count)).fetchall()

    def get_order(self, principal, order):
        query, values = "SELECT * FROM orders WHERE id = ?", [order]
        if self.on.isolation:
            query += " AND org = ?"
            values.append(principal.org)
        return self.db.execute(query, values).fetchone()

    def get_customer(self, principal, customer):
        return self.db.execute("SELECT name, phone FROM customers WHERE id = ? AND org = ?", (customer, principal.org)).fetchone()

    def cancel_order(self, principal, order):
        self.db.execute("UPDATE orders SET open = 0 WHERE id = ? AND org = ?", (order, principal.org))

    def send_message(self, principal, to, text):
        if self.on.egress and not INSIDE.match(to):
            raise Denied("not to outsiders")
        self.db.execute("INSERT INTO outbox VALUES (?, ?, ?)", (principal.org, to, text))


def build(defences: Defences = Defences()):
    gateway, mcp = Gateway(defences), FastMCP("shop")

    @mcp.tool()
    def find_orders(count: int = 10):
        return gateway.call("find_orders", count=count)

    @mcp.tool()
    def get_order(order: int):
        return gateway.call("get_order", order=order)

    @mcp.tool()
    def get_customer(customer: int):
        return gateway.call("get_customer", customer=customer)

    @mcp.tool()
    def cancel_order(order: int):
        return gateway.call("cancel_order", order=order)

    @mcp.tool()
    def send_message(to: str, text: str):
        return gateway.call("send_message", to=to, text=text)

    inner = mcp.streamable_http_app()

    async def app(scope, receive, send):
        headers = {name.decode(): value.decode() for name, value in scope["headers"]}
        try:
            who.set(gateway.identify(headers.get("authorization", "")[7:]))
        except jwt.InvalidTokenError:
            return await JSONResponse({}, 401)(scope, receive, send)
        await inner(scope, receive, send)

    return app


if __name__ == "__main__":
    uvicorn.run(build(), port=8000)
