"""Authlib checks no claim until validate is called."""
import os
from authlib.jose import jwt
from fastmcp import FastMCP
from fastmcp.server.auth import TokenVerifier


class Verifier(TokenVerifier):
    async def verify_token(self, token):
        return jwt.decode(token, os.environ["KEY"], claims_options={"aud": {"value": "garden"}, "iss": {"value": "id"}})  # want: auth/unchecked-claim


FastMCP("garden", auth=Verifier()).run(transport="http")
