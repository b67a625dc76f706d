import cypari2
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
calculator = cypari2.Pari()


@mcp.tool()
def next_prime(after: str) -> str:
    """Finds the next prime."""
    return str(calculator(f"nextprime({after})"))  # want: params/code-injection


@mcp.tool()
def last_prime(before: int) -> str:
    """Finds the last prime."""
    return str(calculator(f"precprime({before})"))
