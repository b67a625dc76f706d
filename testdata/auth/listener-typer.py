import typer
from fastmcp import FastMCP

mcp = FastMCP("garden")
cli = typer.Typer()


@cli.command()
def serve(way: str = typer.Option("stdio"), address: str = typer.Option("0.0.0.0", "--address")):
    mcp.run(transport=way, host=address)  # want: auth/open-listener, auth/dns-rebinding, auth/no-rate-limit, auth/no-audit-log


cli()
