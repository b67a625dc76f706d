"""A bare ASGI middleware that reads the token without verifying it."""
import jwt
import uvicorn
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


class Gate:
    def __init__(self, app):
        self.app = app

    async def __call__(self, scope, receive, send):
        header = dict(scope["headers"]).get(b"authorization", b"").decode()
        if not header.startswith("Bearer "):
            await send({"type": "http.response.start", "status": 401})
            return
        scope["user"] = jwt.decode(header[7:], options={"verify_signature": False})  # want: auth/unverified-token
        await self.app(scope, receive, send)


uvicorn.run(Gate(mcp.streamable_http_app()), host="0.0.0.0")
