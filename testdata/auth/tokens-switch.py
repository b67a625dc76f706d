import os
import jwt
from mcp.server.fastmcp import FastMCP

VERIFY = os.getenv("VERIFY_TOKENS", "true").lower() == "true"


class Verifier:
    async def verify_token(self, token):
        if not VERIFY:
            return jwt.decode(token, options={"verify_signature": False})  # want: auth/optional-verification
        return jwt.decode(token, os.environ["KEY"], algorithms=["RS256"], audience="garden", issuer="id")


FastMCP("garden", token_verifier=Verifier()).run("streamable-http")
