# Runs on: fastmcp-2 fastmcp-3 fastmcp-4
from pathlib import Path

from fastmcp import FastMCP

app = FastMCP("manual")


@app.resource("manual://pages/{page*}")
def read(page: str) -> str:
    """Reads a page of the manual."""
    return (Path(__file__).parent / "pages" / page).read_text()


app.run()
