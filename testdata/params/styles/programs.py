import glob
import os
import shutil
import subprocess
import sys
import tarfile

import anyio
import pexpect
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


@mcp.tool()
def piped_script(v: str):
    return subprocess.run([sys.executable], input=f"print('{v}')", text=True)  # want: params/code-injection


@mcp.tool()
def piped_data(v: str):
    return subprocess.run([sys.executable, "count.py"], input=v, text=True)


@mcp.tool()
def piped_to_module(v: str):
    return subprocess.run([sys.executable, "-m", "json.tool"], input=v, text=True)


@mcp.tool()
def piped_to_filter(v: str):
    return subprocess.Popen(["sort"], stdin=subprocess.PIPE).communicate(v.encode())


@mcp.tool()
def written_later(v: str):
    shell = subprocess.Popen(["bash"], stdin=subprocess.PIPE, text=True)
    shell.stdin.write(f"du {v}\n")  # want: params/command-injection


@mcp.tool()
def piped_query(v: str):
    return subprocess.run(["psql", "garden"], input=f"SELECT * FROM beds WHERE name = '{v}'", text=True)  # want: params/sql-injection


@mcp.tool()
def typed(v: str):
    pexpect.spawn("octave").sendline(f"mean({v})")  # want: params/code-injection


@mcp.tool()
def typed_openly(command: str):
    """Runs a command in Octave."""
    pexpect.spawn("octave").sendline(command)  # want: params/open-execution


@mcp.tool()
async def text_is_line(v: str):
    await anyio.run_process(f"du {v}")  # want: params/command-injection


@mcp.tool()
async def list_is_words(v: str):
    await anyio.run_process(["du", "--", v])


@mcp.tool()
def replaced_program(v: str):
    subprocess.run(["fmt"], executable=v)  # want: params/command-injection (chooses the program)


@mcp.tool()
def only_its_name(v: str):
    os.execv("/usr/bin/fmt", [v])


@mcp.tool()
def looked_up(v: str):
    subprocess.run([shutil.which("tail"), "--", v])  # want: params/unconfined-path


@mcp.tool()
def shell_at_times(v: str):
    subprocess.run(["git", "show", v], shell=os.name == "nt")  # want: params/command-injection, params/argument-injection


@mcp.tool()
def debugger(command: str):
    """Runs one debugger command."""
    os.system(f'lldb -b -o "{command}"')  # want: params/command-injection


@mcp.tool()
def other_machine(command: str):
    """Runs a command on the pump."""
    os.system(f'ssh pump "{command}"')  # want: params/open-execution


@mcp.tool()
def calculate(expression: str):
    """Works out an arithmetic expression in Python."""
    return eval(expression)  # want: params/code-injection


@mcp.tool()
def interpret(expression: str):
    """Evaluates any Python expression."""
    return eval(expression)  # want: params/open-execution


@mcp.tool()
def matched_name(v: str):
    for name in glob.glob(f"/srv/beds/{os.path.basename(v)}*"):
        os.system(f"wc {name}")  # want: params/command-injection


@mcp.tool()
def found_name(v: str):
    for name in os.listdir("/srv/beds/" + os.path.basename(v)):
        os.system(f"echo {name}")  # want: params/command-injection (not proven)


@mcp.tool()
def own_folder(v: str):
    for name in os.listdir("/srv/beds"):
        subprocess.run(["wc", "--", name, v])


@mcp.tool()
def trusting_filter(v: str):
    tarfile.open("/srv/" + os.path.basename(v)).extractall("/srv/out", filter="fully_trusted")  # want: params/archive-extraction


@mcp.tool()
def chosen_destination(v: str):
    tarfile.open("/srv/a.tar").extractall("/srv/out/" + v, filter="data")  # want: params/path-traversal


@mcp.tool()
def bare_name(v: str):
    shutil.rmtree(os.path.join("/srv/beds", os.path.basename(v)))  # want: params/path-traversal (can be "..")


@mcp.tool()
def bare_name_tested(v: str):
    name = os.path.basename(v)
    if name in ("", ".", ".."):
        raise ValueError(v)
    shutil.rmtree(os.path.join("/srv/beds", name))


@mcp.tool()
def bare_name_of_file(v: str):
    os.remove(os.path.join("/srv/beds", os.path.basename(v)))
