import os
from fastmcp import FastMCP
from joserfc import jwt

REGISTRY = jwt.JWTClaimsRegistry(iss={"essential": True, "value": "id"}, aud={"essential": True, "value": "garden"})


class Verifier:
    async def verify_token(self, token):
        decoded = jwt.decode(token, os.environ["KEY"], algorithms=["RS256"])
        REGISTRY.validate(decoded.claims)
        return decoded.claims


FastMCP("garden", auth=Verifier()).run(transport="http")
