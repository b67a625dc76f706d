import base64
import json
import time
from mcp.server.fastmcp import FastMCP


class Verifier:
    async def verify_token(self, token):
        _, body, _ = token.split(".")
        claims = json.loads(base64.urlsafe_b64decode(body + "=="))
        if claims["exp"] < time.time():  # want: auth/unverified-token
            return None
        return claims


FastMCP("garden", token_verifier=Verifier()).run("streamable-http")
