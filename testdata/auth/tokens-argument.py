"""Each tool takes the token as an argument. Expiry is switched off, and the secret has a default."""
import os
import jwt
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
SECRET = os.getenv("JWT_SECRET", "change-me")


@mcp.tool()
def whoami(proof: str):
    """Say who is calling."""
    options = {"verify_exp": False}
    return jwt.decode(proof, SECRET, algorithms=["HS256"], audience="garden", issuer="id", options=options)["sub"]  # want: auth/unchecked-claim, auth/default-secret
