import os
import jwt
from mcp.server.fastmcp import FastMCP


class Verifier:
    async def verify_token(self, token):
        options = {"require": ["exp"]}
        if os.getenv("DEVELOPMENT"):
            options["verify_signature"] = False
        return jwt.decode(token, os.environ["KEY"], ["RS256"], options, audience="garden", issuer="id")  # want: auth/optional-verification


FastMCP("garden", token_verifier=Verifier()).run("streamable-http")
