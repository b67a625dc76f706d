import click
from fastmcp import FastMCP

mcp = FastMCP("garden")


@click.command()
@click.option("--way", default="stdio")
@click.option("--address", default="0.0.0.0")
def serve(way, address):
    mcp.run(transport=way, host=address)  # want: auth/open-listener, auth/dns-rebinding, auth/no-rate-limit, auth/no-audit-log


serve()
