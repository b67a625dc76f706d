import asyncio
import functools
import os
import re
import shlex
import subprocess
from enum import Enum
from typing import Annotated, Literal

from mcp.server.fastmcp import FastMCP
from pydantic import AfterValidator, BaseModel, Field, field_validator

mcp = FastMCP("garden")
NAME = re.compile(r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$")
UNITS = {"kilo": "-k", "mega": "-m"}
chosen = {}


@mcp.tool()
def percent(bed: str):
    os.system("du -s %s" % bed)  # want: params/command-injection (spliced into a shell command)


@mcp.tool()
async def joined(bed: str):
    parts = ["du", "-s"]
    parts.append(bed)
    await asyncio.create_subprocess_shell(" ".join(parts))  # want: params/command-injection


@mcp.tool()
def double_quoted(bed: str):
    subprocess.run(f'du "{bed}"', shell=True)  # want: params/command-injection


@mcp.tool()
def quoted(bed: str):
    subprocess.run(f"du -- {shlex.quote(bed)}", shell=True)


@mcp.tool()
def quoted_inside_quotes(bed: str):
    subprocess.run(f'du -- "{shlex.quote(bed)}"', shell=True)  # want: params/command-injection (inside further quotation marks)


@mcp.tool()
def each_quoted(beds: list[str]):
    subprocess.run("du -- " + " ".join(shlex.quote(b) for b in beds), shell=True)


@mcp.tool()
def mapped_quote(beds: list[str]):
    subprocess.run(" ".join(map(shlex.quote, ["du", "--", *beds])), shell=True)


@mcp.tool()
def one_left_unquoted(bed: str, depth: str):
    subprocess.run(f"du -d {depth} -- {shlex.quote(bed)}", shell=True)  # want: params/command-injection (`depth`)


@mcp.tool()
def own_quoting(bed: str):
    os.system("du -- '" + bed.replace("'", "'\"'\"'") + "'")


@mcp.tool()
def escapes_one_quote(bed: str):
    safe = bed.replace('"', '\\"')
    os.system(f'du "{safe}"')  # want: params/command-injection (escaping leaves)


@mcp.tool()
def short_denylist(bed: str):
    if any(c in bed for c in [";", "&", "|"]):
        raise ValueError(bed)
    os.system(f"du {bed}")  # want: params/command-injection (refuses some characters)


@mcp.tool()
def full_denylist(bed: str):
    for c in ";&|`$<>()\n\r\\'\"":
        if c in bed:
            return "refused"
    os.system(f"du -- {bed}")


@mcp.tool()
def denylist_as_set(bed: str):
    if set(bed) & set(";&|`$<>()\n\r\\'\""):
        return "refused"
    os.system(f"du -- {bed}")


@mcp.tool()
def alphabet(bed: str):
    if not all(c.isalnum() or c in "_." for c in bed):
        return "refused"
    os.system(f"du {bed}")


@mcp.tool()
def kept_characters(bed: str):
    os.system("du " + "".join(c for c in bed if c.isalnum() or c in "_."))


@mcp.tool()
def alphanumeric_after_removal(bed: str):
    if not bed.replace("_", "").replace(".", "").isalnum():
        return "refused"
    os.system(f"du {bed}")


def check_name(name):
    if not isinstance(name, str) or not NAME.match(name):
        return False, f"bad name {name}"
    return True, None


@mcp.tool()
def pair_result(bed: str):
    ok, error = check_name(bed)
    if not ok:
        return error
    os.system(f"du {bed}")


def name_error(name):
    if not name:
        return "a name is needed"
    if not re.fullmatch(r"\w+", name):
        return f"bad name {name}"
    return None


@mcp.tool()
def error_text(bed: str):
    if error := name_error(bed):
        return error
    os.system(f"du {bed}")


def error_object(name):
    if not NAME.match(name):
        return {"success": False, "error": "bad name"}


@mcp.tool()
def error_dict(bed: str):
    error = error_object(bed)
    if error is not None:
        return error
    os.system(f"du {bed}")


@mcp.tool()
def collected_errors(bed: str, row: str):
    errors = []
    for value in (bed, row):
        if not NAME.match(value):
            errors.append("bad name")
    if errors:
        return errors
    os.system(f"du {bed} {row}")


@mcp.tool()
def result_ignored(bed: str):
    check_name(bed)
    os.system(f"du {bed}")  # want: params/command-injection


@mcp.tool()
def unanchored(bed: str):
    if not re.match(r"[a-z]+", bed):
        raise ValueError(bed)
    os.system(f"du {bed}")  # want: params/command-injection (unanchored)


@mcp.tool()
def swallowed(bed: str):
    try:
        if not NAME.match(bed):
            raise ValueError(bed)
    except ValueError:
        pass
    os.system(f"du {bed}")  # want: params/command-injection (without the check)


@mcp.tool()
def behind_a_switch(bed: str):
    if os.getenv("STRICT", "false").lower() == "true" and not NAME.match(bed):
        raise ValueError(bed)
    os.system(f"du {bed}")  # want: params/command-injection (off until)


@mcp.tool()
def first_word_only(bed: str):
    if bed.split()[0] not in ("north", "south"):
        raise ValueError(bed)
    os.system(f"du {bed}")  # want: params/command-injection (only a part)


@mcp.tool()
def stripped(bed: str):
    os.system("du " + re.sub(r"[^\w.]", "", bed))


@mcp.tool()
def from_table(unit: str):
    os.system(f"du {UNITS.get(unit, '-h')}")


@mcp.tool()
def table_falls_through(unit: str):
    os.system(f"du {UNITS.get(unit, unit)}")  # want: params/command-injection


@mcp.tool()
def cast(depth: str):
    os.system(f"du -d {int(depth)}")


@mcp.tool()
def cast_as_check(depth: str):
    try:
        int(depth)
    except ValueError:
        return "not a number"
    os.system(f"du -d {depth}")


class Side(str, Enum):
    NORTH = "north"
    SOUTH = "south"


@mcp.tool()
def typed(depth: int, side: Side, unit: Literal["k", "m"], bed: Annotated[str, Field(pattern=r"^\w+$")]):
    os.system(f"du -d {depth} -{unit} {side.value}/{bed}")


@mcp.tool()
def enum_conversion(side: str):
    os.system(f"du {Side(side).value}")


class Request(BaseModel):
    bed: str
    note: str = ""

    @field_validator("bed")
    @classmethod
    def plain(cls, value):
        if not NAME.match(value):
            raise ValueError(value)
        return value


@mcp.tool()
def model_parameter(request: Request):
    os.system(f"du {request.bed}")


@mcp.tool()
def model_made_here(bed: str):
    os.system(f"du {Request(bed=bed).bed}")


@mcp.tool()
def model_other_field(request: Request):
    os.system(f"du {request.note}")  # want: params/command-injection


def require_name(value):
    assert NAME.fullmatch(value), "bad name"
    return value


@mcp.tool()
def annotated_validator(bed: Annotated[str, AfterValidator(require_name)]):
    os.system(f"du {bed}")


def names_only(fn):
    @functools.wraps(fn)
    def wrapper(*args, **kwargs):
        for value in kwargs.values():
            require_name(value)
        return fn(*args, **kwargs)

    return wrapper


@mcp.tool()
@names_only
def decorated(bed: str):
    os.system(f"du {bed}")


@mcp.tool()
def choose(bed: str):
    chosen["bed"] = bed


@mcp.tool()
def measure_chosen():
    os.system(f"du {chosen['bed']}")  # want: params/command-injection (kept from a call of choose)


@mcp.tool()
def optional_checked(bed: str | None = None):
    if bed is not None:
        require_name(bed)
    os.system(f"du {bed or '.'}")


@mcp.tool()
def shell_in_argv(bed: str):
    subprocess.run(["bash", "-c", f"du {bed}"])  # want: params/command-injection


@mcp.tool()
def shell_gets_a_value(bed: str):
    subprocess.run(["sh", "-c", 'du -- "$1"', "sh", bed])


@mcp.tool()
def pinned_by_prefix(command: str):
    """Run a du command."""
    if not command.startswith("du "):
        command = f"du {command}"
    subprocess.run(command, shell=True)  # want: params/command-injection


@mcp.tool()
def allowed_programs(command: str):
    """Run one of the allowed commands."""
    if command.split()[0] not in {"du", "df"}:
        raise ValueError(command)
    subprocess.run(command, shell=True)  # want: params/command-injection (only a part)


@mcp.tool()
def open_shell(command: str, folder: str):
    """Run a shell command."""
    subprocess.run(f"cd {folder} && {command}", shell=True)  # want: params/open-execution


@mcp.tool()
def option(ref: str):
    subprocess.run(["git", "show", ref])  # want: params/argument-injection (git reads as an option)


@mcp.tool()
def option_after_flag(ref: str):
    subprocess.run(["git", "log", "--graph", ref])  # want: params/argument-injection


@mcp.tool()
def option_refused(ref: str):
    if ref.strip().startswith("-"):
        raise ValueError(ref)
    subprocess.run(["git", "show", ref])


@mcp.tool()
def option_by_index(ref: str):
    if ref and ref[0] == "-":
        raise ValueError(ref)
    subprocess.run(["git", "show", ref])


@mcp.tool()
def option_values(text: str, author: str, path: str):
    subprocess.run(["git", "log", f"--grep={text}", "--author", author, "--", path])


@mcp.tool()
def split_line(ref: str):
    subprocess.run(shlex.split(f"git show --format={ref}"))  # want: params/argument-injection


@mcp.tool()
def absolute_word(path: str):
    subprocess.run(["du", os.path.abspath(path)])


@mcp.tool()
def program_from_a_list(command: list[str]):
    """Run a command that the operator allows."""
    if not re.fullmatch(os.environ["ALLOWED"], command[0]) and command[0] not in ("du", "df"):
        raise ValueError(command)
    subprocess.run(command)  # want: params/open-execution


@mcp.tool()
def quoted_option(ref: str):
    os.system(f"cd /srv && git show {shlex.quote(ref)}")  # want: params/argument-injection (git reads as an option)


@mcp.tool()
def quoted_value(text: str):
    os.system(f"git commit -m {shlex.quote(text)}")
