import jwt
from mcp.server.fastmcp import FastMCP

JWT_SECRET = "h3Xn8QwT5rZk2Vb7LmD4"  # want: auth/literal-credential


class Verifier:
    async def verify_token(self, token):
        return jwt.decode(token, JWT_SECRET, ["HS256"], audience="garden", issuer="id")


FastMCP("garden", token_verifier=Verifier()).run("streamable-http")
