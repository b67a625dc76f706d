"""Tickets and customers. Every query is confined to one tenant."""

from psycopg.rows import dict_row
from psycopg_pool import ConnectionPool

from . import settings
from .errors import Refused


class Store:
    def __init__(self) -> None:
        self._pool = ConnectionPool(settings.DATABASE_URL, kwargs={"row_factory": dict_row})

    def _rows(self, query: str, values: tuple) -> list[dict]:
        with self._pool.connection() as connection:
            return connection.execute(query, values).fetchall()

    def _row(self, query: str, values: tuple) -> dict:
        rows = self._rows(query, values)
        if not rows:
            raise Refused("not found")
        return rows[0]

    def search_tickets(self, tenant: str, words: str, limit: int) -> list[dict]:
        return self._rows(
            "SELECT id, subject, status FROM tickets WHERE tenant_id = %s AND subject ILIKE %s ORDER BY id DESC LIMIT %s",
            (tenant, f"%{words}%", limit),
        )

    def ticket(self, tenant: str, ticket_id: int) -> dict:
        return self._row(
            "SELECT id, subject, body, status, customer_id FROM tickets WHERE id = %s AND tenant_id = %s",
            (ticket_id, tenant),
        )

    def set_status(self, tenant: str, ticket_id: int, status: str) -> dict:
        return self._row(
            "UPDATE tickets SET status = %s WHERE id = %s AND tenant_id = %s RETURNING id, status",
            (status, ticket_id, tenant),
        )

    def customer(self, tenant: str, customer_id: int) -> dict:
        return self._row(
            "SELECT id, name, email, phone FROM customers WHERE id = %s AND tenant_id = %s",
            (customer_id, tenant),
        )
