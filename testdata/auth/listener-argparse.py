import argparse
from mcp.server.fastmcp import FastMCP

parser = argparse.ArgumentParser()
parser.add_argument("--host", default="0.0.0.0")
mcp = FastMCP("garden", host=parser.parse_args().host)
mcp.run(transport="sse")  # want: auth/open-listener, auth/dns-rebinding, auth/no-rate-limit, auth/no-audit-log
