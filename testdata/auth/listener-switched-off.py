from mcp.server.fastmcp import FastMCP
from mcp.server.transport_security import TransportSecuritySettings

mcp = FastMCP("garden", transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False))
mcp.settings.host = "0.0.0.0"
mcp.run(transport="streamable-http")  # want: auth/open-listener, auth/dns-rebinding
