"""python-jose in a FastAPI dependency. A failed verification falls back to none."""
import os
from fastapi import Depends, FastAPI, Header
from jose import JWTError, jwt
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


def caller(authorization: str = Header()):
    token = authorization.split()[1]
    try:
        return jwt.decode(token, os.environ["KEY"], algorithms=["RS256"], audience="garden", issuer="https://id.example.com")
    except JWTError:
        return jwt.get_unverified_claims(token)  # want: auth/unverified-token


app = FastAPI(dependencies=[Depends(caller)])
app.mount("/", mcp.streamable_http_app())
