import asyncio
import base64
import importlib
import json
import os
import pathlib
import pickle
import re
import shlex
import shutil
import sqlite3
import string
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlparse, urlunparse

import aiofiles
import git
import httpx
import jinja2
import jsonschema
import yaml
from mcp.server import Server
from mcp.types import Tool
from pydantic import BaseModel, model_validator
from sqlglot import exp

server = Server("garden")
ROOT = Path(os.environ["PLANS"])
db = sqlite3.connect("garden.db")
SAFE = set(string.ascii_letters + string.digits + "_")
TOOLS = {}


def tool(fn):
    TOOLS[fn.__name__] = fn
    return fn


@server.list_tools()
async def list_tools():
    schema = {"type": "object", "properties": {"v": {"type": "string", "pattern": "^[a-z]+$"}, "n": {"type": "integer"}}}
    return [Tool(name=name, description="Tend the garden.", inputSchema=schema) for name in TOOLS]


@server.call_tool(validate_input=False)
async def call_tool(name, arguments):
    return TOOLS[name](arguments)


@tool
def advertised_only(a):
    os.system(f"du -d {a.get('n', 1)}")  # want: params/command-injection


@tool
def type_checked(a):
    n = a.get("n")
    if not isinstance(n, int) or n < 0:
        raise ValueError(n)
    os.system(f"du -d {n}")


@tool
def digits(a):
    if str(a["n"]).isdigit():
        os.system(f"du -d {a['n']}")


@tool
def alphabet_of_the_library(a):
    if not all(c in SAFE for c in a["v"]):
        raise ValueError()
    os.system(f"du {a['v']}")


@tool
def subset(a):
    if not set(a["v"]).issubset("abc123"):
        raise ValueError()
    os.system(f"du {a['v']}")


@tool
def same_after_cleaning(a):
    if re.sub(r"\W", "", a["v"]) != a["v"]:
        raise ValueError()
    os.system(f"du {a['v']}")


@tool
def cleaned_but_unused(a):
    clean = re.sub(r"\W", "", a["v"])
    print(clean)
    os.system(f"du {a['v']}")  # want: params/command-injection


@tool
def verbose_pattern(a):
    if not re.match(r"""^[a-z]+   # a name; nothing else
                        (?:_[0-9]+)?$""", a["v"], re.VERBOSE):
        raise ValueError()
    os.system(f"du {a['v']}")


@tool
def named_group(a):
    found = re.search(r"bed (?P<number>\d+)", a["v"])
    if found:
        os.system(f"du bed{found.group('number')}")


@tool
def search_proves_nothing(a):
    if re.search(r"bed (\d+)", a["v"]):
        os.system(f"du {a['v']}")  # want: params/command-injection


@tool
def translated(a):
    os.system("du " + a["v"].translate(str.maketrans("", "", ";&|")))  # want: params/command-injection


@tool
def keyword_options(a):
    options = {"shell": True, "text": True}
    subprocess.run(f"du {a['v']}", **options)  # want: params/command-injection


@tool
def in_a_thread(a):
    return asyncio.to_thread(subprocess.run, f"du {a['v']}", shell=True)  # want: params/command-injection


@tool
def shell_on_windows(a):
    subprocess.run(["npm", "view", "--", a["v"]], shell=os.name == "nt")  # want: params/command-injection


@tool
def found_program(a):
    subprocess.run([shutil.which("du"), "--", a["v"]], env={**os.environ, "BED": a["v"]}, input=a["v"])


@tool
def allowed_program(a):
    words = shlex.split(a["v"])
    if not words or words[0] not in ("du", "df"):
        raise ValueError()
    subprocess.run(words)  # want: params/argument-injection


@tool
def remote_shell(a):
    subprocess.run(["ssh", "example.com", f"du {a['v']}"])  # want: params/command-injection


@tool
def template_string(a):
    os.system(string.Template("du $bed").substitute(bed=a["v"]))  # want: params/command-injection


@tool
def git_verified(a):
    repo = git.Repo(ROOT)
    if a["v"].startswith("-"):
        raise ValueError()
    repo.git.checkout(a["v"])


@tool
def made_if_missing(a):
    folder = os.path.join(ROOT, a["v"])
    if not os.path.exists(folder):
        os.makedirs(folder)  # want: params/path-traversal


@tool
def ending_by_slice(a):
    if a["v"][-3:] != ".md":
        raise ValueError()
    return (ROOT / a["v"]).read_text()  # want: params/path-traversal


@tool
def only_the_name_is_checked(a):
    if not re.fullmatch(r"\w+\.md", os.path.basename(a["v"])):
        raise ValueError()
    return (ROOT / a["v"]).read_text()  # want: params/path-traversal (only a part)


@tool
def pattern_without_double_dots(a):
    if not re.fullmatch(r"[a-z]+(/[a-z]+)*\.\d+", a["v"]):
        raise ValueError()
    return (ROOT / a["v"]).read_text()


@tool
async def leading_slash_stripped(a):
    async with aiofiles.open(ROOT.joinpath(a["v"].lstrip("/"))) as f:  # want: params/path-traversal
        return await f.read()


@tool
def safe_segments(a):
    parts = [p for p in PurePosixPath(a["v"]).parts if p not in ("..", "/")]
    return ROOT.joinpath(*parts).read_text()


@tool
def last_segment(a):
    return (ROOT / a["v"].replace("\\", "/").rsplit("/", 1)[-1]).read_text()


@tool
def temporary_suffix(a):
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, a["v"]).write_text("")  # want: params/path-traversal


@tool
def common_path_of_objects(a):
    full = (ROOT / a["v"]).resolve()
    if Path(os.path.commonpath([ROOT, full])) != ROOT:
        raise ValueError()
    return full.read_text()


@tool
def same_first_parts(a):
    full = (ROOT / a["v"]).resolve()
    if full.parts[: len(ROOT.parts)] != ROOT.parts:
        raise ValueError()
    return full.read_text()


@tool
def root_may_be_everything(a):
    full, root = os.path.realpath(a["v"]), os.path.realpath(os.environ["PLANS"])
    if root != os.sep and not full.startswith(root + os.sep):
        raise ValueError()
    return open(full).read()


@tool
def under_a_checked_folder(a):
    folder = ROOT / str(int(a["n"]))
    full = (folder / a["v"]).resolve()
    if not str(full).startswith(str(folder) + "/"):
        raise ValueError()
    return full.read_text()


@dataclass
class Checked:
    valid: bool
    reason: str = ""


def check(path):
    if not Path(path).resolve().is_relative_to(ROOT):
        return Checked(valid=False, reason="outside")
    return Checked(valid=True)


@tool
def result_instance(a):
    if check(a["v"]).valid:
        return open(a["v"]).read()


class Plan(BaseModel):
    v: str

    @model_validator(mode="after")
    def inside(self):
        if not check(self.v).valid:
            raise ValueError()
        return self


@tool
def whole_model(a):
    return open(Plan.model_validate(a).v).read()


@tool
def url_rebuilt(a):
    parsed = urlparse(a["v"])
    return httpx.get(urlunparse((parsed.scheme, parsed.netloc, "/robots.txt", "", "", "")))  # want: params/ssrf


@tool
def host_replaced(a):
    return httpx.get("https://example.com" + urlparse(a["v"]).path)


@tool
def only_the_port_is_checked(a):
    if urlparse(a["v"]).port not in (80, 443, None):
        raise ValueError()
    return httpx.get(a["v"])  # want: params/ssrf


@tool
def url_completed(a):
    url = a["v"] if a["v"].startswith("http") else f"https://example.com/{a['v']}"
    if not url.startswith("https://example.com/"):
        raise ValueError()
    return httpx.get(url)


@tool
def host_and_port(a):
    return httpx.get(f"http://localhost:{a['v']}/status")  # want: params/ssrf


@tool
def quoted_by_a_parser(a):
    db.execute(f"SELECT * FROM {exp.to_identifier(a['v'], quoted=True).sql()}")


@tool
def catalogue_is_only_read(a):
    columns = db.execute("SELECT * FROM information_schema.columns WHERE table_name = ?", (a["v"],)).fetchall()
    return columns, db.execute(f"SELECT count(*) FROM {a['v']}")  # want: params/sql-injection


@tool
def catalogue_then_fetch(a):
    cursor = db.cursor()
    cursor.execute("SELECT name FROM sqlite_master WHERE name = ?", [a["v"]])
    if cursor.fetchone() is None:
        raise ValueError()
    cursor.execute(f"PRAGMA table_info({a['v']})")


@tool
def last_label_only(a):
    if a["v"].split(".").pop() not in ("plants", "beds"):
        raise ValueError()
    db.execute(f"SELECT * FROM {a['v']}")  # want: params/sql-injection (only a part)


@tool
def through_json(a):
    for column, value in json.loads(a["v"]).items():
        db.execute(f"UPDATE plants SET {column} = ?", (value,))  # want: params/sql-injection


@tool
def pickled(a):
    return pickle.loads(base64.b64decode(a["v"]))  # want: params/unsafe-deserialization


@tool
def safe_loader(a):
    return yaml.load(a["v"], Loader=yaml.CSafeLoader)


@tool
def sandboxed_template(a):
    from jinja2.sandbox import SandboxedEnvironment

    return SandboxedEnvironment().from_string(a["v"]).render() + jinja2.Template("{{ v }}").render(v=a["v"])


@tool
def module_by_name(a):
    return importlib.import_module("planners." + a["v"])  # want: params/module-injection


@tool
def schema_enforced_by_hand(a):
    jsonschema.validate(instance=a, schema={"type": "object", "properties": {"v": {"enum": ["north", "south"]}}})
    os.system(f"du {a['v']}")


@tool
def copied_then_one_checked(a):
    given = {key: value for key, value in a.items() if value is not None}
    os.system(f"du -d {int(given['n'])} {given['v']}")  # want: params/command-injection (`v`)


@tool
def every_argument_checked(a):
    for value in a.values():
        if not re.fullmatch(r"\w+", str(value)):
            raise ValueError()
    os.system(f"du {a['v']}")
