import contextlib
import shlex
import subprocess
from pathlib import Path

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("phone")


@mcp.tool()
def rejoined(text: str):
    """Type text on the phone with adb."""
    subprocess.run(["adb", "shell", "input", "text", text])  # want: params/command-injection


@mcp.tool()
def rejoined_and_quoted(text: str):
    """Type text on the phone with adb."""
    subprocess.run(["adb", "shell", "input", "text", "--", shlex.quote(text)])


@mcp.tool()
def rejoined_number(x: int, y: int):
    """Tap the phone's screen with adb."""
    subprocess.run(["adb", "shell", "input", "tap", str(x), str(y)])


@mcp.tool()
def failure_suppressed(name: str):
    """Read a screenshot file."""
    path = (Path("/srv/shots") / name).resolve()
    with contextlib.suppress(ValueError):
        path.relative_to("/srv/shots")
    return path.read_text()  # want: params/path-traversal
