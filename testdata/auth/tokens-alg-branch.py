"""The token's own header decides whether it is verified."""
import os
import jwt
from mcp.server.fastmcp import FastMCP


class Verifier:
    async def verify_token(self, token):
        if jwt.get_unverified_header(token)["alg"] == "none":
            return jwt.decode(token, options={"verify_signature": False})  # want: auth/unverified-token
        return jwt.decode(token, os.environ["KEY"], algorithms=["RS256"], audience="garden", issuer="id")


FastMCP("garden", token_verifier=Verifier()).run("streamable-http")
