"""Near misses: a look at the issuer before verifying, claims tested by hand, and the server's own token."""
import os
import jwt
from mcp.server.fastmcp import FastMCP

KEYS = {"https://id.example.com": os.environ["KEY"]}
OWN_EXPIRY = jwt.decode(os.environ["UPSTREAM_TOKEN"], options={"verify_signature": False})["exp"]


class Verifier:
    async def verify_token(self, token):
        issuer = jwt.decode(token, options={"verify_signature": False})["iss"]
        if issuer not in KEYS:
            return None
        claims = jwt.decode(token, KEYS[issuer], algorithms=["RS256"], options={"verify_aud": False})
        if "garden" not in claims["aud"]:
            return None
        return claims


mcp = FastMCP("garden", token_verifier=Verifier())


@mcp.tool()
def explain(text: str):
    """Show what a JSON web token says."""
    return jwt.decode(text, options={"verify_signature": False})


mcp.run("streamable-http")
