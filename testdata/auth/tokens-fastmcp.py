from fastmcp import FastMCP
from fastmcp.server.auth.providers.jwt import JWTVerifier

KEYS = "https://id.example.com/jwks.json"
loose = JWTVerifier(jwks_uri=KEYS, issuer="https://id.example.com")  # want: auth/unchecked-claim
strict = JWTVerifier(jwks_uri=KEYS, issuer="https://id.example.com", audience="garden")
FastMCP("garden", auth=loose).run(transport="http", host="0.0.0.0")
