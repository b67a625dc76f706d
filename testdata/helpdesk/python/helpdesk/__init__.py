"""A multi-tenant helpdesk over MCP."""
