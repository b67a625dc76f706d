"""Starlette middleware. The list of algorithms is a constant elsewhere."""
import os
import jwt
from mcp.server.fastmcp import FastMCP
from starlette.middleware.base import BaseHTTPMiddleware

ALGORITHMS = ["HS256", "none"]
mcp = FastMCP("garden")


class Gate(BaseHTTPMiddleware):
    async def dispatch(self, request, call_next):
        token = request.headers["authorization"].removeprefix("Bearer ")
        request.state.user = jwt.decode(token, os.environ["KEY"], ALGORITHMS, audience="garden", issuer="id")  # want: auth/unverified-token
        return await call_next(request)


app = mcp.streamable_http_app()
app.add_middleware(Gate)
