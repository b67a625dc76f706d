import base64
import hmac
import json
import os
import time
from mcp.server.fastmcp import FastMCP


class Verifier:
    async def verify_token(self, token):
        head, body, signature = token.split(".")
        if not hmac.compare_digest(signature, hmac.new(os.environ["KEY"].encode(), f"{head}.{body}".encode(), "sha256").hexdigest()):
            return None
        claims = json.loads(base64.urlsafe_b64decode(body + "=="))
        if claims["exp"] < time.time() or claims["aud"] != "garden" or claims["iss"] != "id":
            return None
        return claims


FastMCP("garden", token_verifier=Verifier()).run("streamable-http")
