"""Who is calling, and what they may do."""

from dataclasses import dataclass

import jwt
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken, TokenVerifier

from . import settings
from .errors import Refused


class TenantToken(AccessToken):
    tenant: str


class JwtVerifier(TokenVerifier):
    def __init__(self) -> None:
        self._keys = jwt.PyJWKClient(f"{settings.ISSUER}/.well-known/jwks.json")

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            claims = jwt.decode(
                token,
                self._keys.get_signing_key_from_jwt(token).key,
                algorithms=["RS256"],
                audience=settings.PUBLIC_URL,
                issuer=settings.ISSUER,
                options={"require": ["exp", "sub", "tenant"]},
            )
        except jwt.PyJWTError:
            return None
        return TenantToken(
            token=token,
            client_id=claims["sub"],
            scopes=claims.get("scope", "").split(),
            expires_at=claims["exp"],
            tenant=claims["tenant"],
        )


@dataclass(frozen=True)
class Caller:
    subject: str
    tenant: str
    scopes: frozenset[str]


def current_caller() -> Caller:
    token = get_access_token()
    if token is None:
        raise Refused("sign in first")
    return Caller(token.client_id, token.tenant, frozenset(token.scopes))


def require_scope(caller: Caller, scope: str) -> None:
    if scope not in caller.scopes:
        raise Refused(f"this needs the scope {scope}")
