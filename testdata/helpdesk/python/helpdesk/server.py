from typing import Literal

from mcp.server.auth.settings import AuthSettings
from mcp.server.fastmcp import FastMCP
from mcp.server.transport_security import TransportSecuritySettings

from . import articles, mail, settings
from .guard import guarded
from .identity import JwtVerifier, current_caller, require_scope
from .store import Store

mcp = FastMCP(
    "helpdesk",
    host=settings.BIND_HOST,
    token_verifier=JwtVerifier(),
    auth=AuthSettings(issuer_url=settings.ISSUER, resource_server_url=settings.PUBLIC_URL),
    transport_security=TransportSecuritySettings(allowed_hosts=[settings.PUBLIC_HOST], allowed_origins=[settings.PUBLIC_URL]),
)
store = Store()


@mcp.tool()
@guarded
def search_tickets(words: str, limit: int = 20) -> list[dict]:
    """Search the ticket database by subject."""
    caller = current_caller()
    require_scope(caller, "tickets:read")
    return store.search_tickets(caller.tenant, words, max(1, min(limit, settings.MAX_PAGE)))


@mcp.tool()
@guarded
def get_ticket(ticket_id: int) -> dict:
    """Read one ticket from the database."""
    caller = current_caller()
    require_scope(caller, "tickets:read")
    return store.ticket(caller.tenant, ticket_id)


@mcp.tool()
@guarded
def update_ticket(ticket_id: int, status: Literal["open", "pending", "closed"]) -> dict:
    """Change the status of a ticket in the database."""
    caller = current_caller()
    require_scope(caller, "tickets:write")
    return store.set_status(caller.tenant, ticket_id, status)


@mcp.tool()
@guarded
def get_customer(customer_id: int) -> dict:
    """Read a customer's contact details from the database."""
    caller = current_caller()
    require_scope(caller, "customers:read")
    return store.customer(caller.tenant, customer_id)


@mcp.tool()
@guarded
def read_article(name: str) -> str:
    """Read an article file of the knowledge base."""
    require_scope(current_caller(), "articles:read")
    return articles.read(name)


@mcp.tool()
@guarded
def send_email(to: str, subject: str, body: str) -> str:
    """Send an email from the helpdesk."""
    require_scope(current_caller(), "mail:send")
    mail.send(to, subject, body)
    return "sent"


def main() -> None:
    mcp.run(transport="streamable-http")
