import asyncio
import os
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional, TypedDict
from urllib.parse import urlsplit

import click
import duckdb
import httpx
import pymysql
from fastmcp import Context, FastMCP
from neo4j import AsyncGraphDatabase
from pydantic import BaseModel, Field, constr
from pydantic_settings import BaseSettings


class Settings(BaseSettings):
    root: Optional[str] = None
    strict: bool = False
    allow_any_host: bool = False


@dataclass
class App:
    db: object
    opened: dict = field(default_factory=dict)


@asynccontextmanager
async def lifespan(server):
    yield App(db=duckdb.connect())


mcp = FastMCP("garden", lifespan=lifespan)
settings = Settings()
graph = AsyncGraphDatabase.driver("bolt://example.com")


@mcp.tool
async def through_the_context(table: str, ctx: Context):
    ctx.request_context.lifespan_context.db.execute(f"DESCRIBE {table}")  # want: params/sql-injection


@mcp.tool
async def graph_label(label: str):
    async with graph.session() as session:
        await session.run(f"MATCH (n:{label}) RETURN n")  # want: params/sql-injection


class Entity(BaseModel):
    label: str = Field(pattern=r"^[A-Za-z_]\w*$")
    name: constr(max_length=40)


@mcp.tool
async def graph_models(entities: list[Entity]):
    for entity in entities[:10]:
        await graph.execute_query(f"MERGE (n:`{entity.label}` {{name: $name}})", name=entity.name)


class Filter(TypedDict):
    column: str
    limit: int


class Query:
    def __init__(self):
        self.parts = ["SELECT * FROM plants"]

    def add(self, text):
        self.parts.append(text)
        return self

    def __str__(self):
        return " ".join(self.parts)


@mcp.tool
def builder(wanted: Filter):
    with pymysql.connect().cursor() as cursor:
        cursor.execute(str(Query().add(f"ORDER BY {wanted['column']}").add(f"LIMIT {wanted['limit']}")))  # want: params/sql-injection (`wanted.column`)


@mcp.tool
def matched(unit: str):
    match unit:
        case "k" | "m":
            os.system(f"du -{unit}")
        case _:
            raise ValueError(unit)


@mcp.tool
def in_a_closure(bed: str):
    def work():
        return subprocess.check_output("du " + bed, shell=True)  # want: params/command-injection

    return asyncio.get_running_loop().run_in_executor(None, work)


def run(*words, shell=False):
    return subprocess.run(" ".join(words) if shell else list(words), shell=shell)


@mcp.tool
def wrapper_without_shell(bed: str):
    run("du", "--", bed)


@mcp.tool
def joined_by_the_library(bed: str):
    subprocess.run(shlex.join(["du", "--", bed]), shell=True)


@mcp.tool
def on_standard_input(bed: str):
    subprocess.run(["wc"], input=bed, text=True)
    subprocess.run(["sh"], input="du " + bed, text=True)  # want: params/command-injection


@mcp.tool
def joined_for_windows(bed: str):
    subprocess.run(subprocess.list2cmdline(["du", bed]), shell=True)  # want: params/command-injection


@mcp.tool
def several_values(selector: str):
    subprocess.run(["plan", "--select", *selector.split(" ")])  # want: params/argument-injection


@mcp.tool
def several_checked_values(selector: str):
    words = selector.split()
    if any(word.startswith("-") for word in words):
        raise ValueError(selector)
    subprocess.run(["plan", "--select"] + words)


@mcp.tool
def one_option_each(names: list[str]):
    words = ["plan"]
    for name in names:
        words.extend(["--select", name])
    subprocess.run(words)


@mcp.tool
def script_file(title: str):
    with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
        script.write(f"print('{title}')")
        subprocess.run([sys.executable, script.name])  # want: params/code-injection


@mcp.tool
def data_file(title: str):
    Path("/tmp/title.txt").write_text(title)
    subprocess.run(["python3", "plan.py", "/tmp/title.txt"])


@mcp.tool
def run_python(code: str):
    """Run Python code."""
    Path("/tmp/job.py").write_text(code)
    subprocess.run(["python3", "/tmp/job.py"])  # want: params/open-execution


@mcp.tool
def root_from_settings(path: str):
    full = Path(path).resolve()
    if settings.root is not None:
        full.relative_to(settings.root)  # want: params/optional-root
    return full.read_text()


@mcp.tool
def strict_from_settings(path: str):
    full = Path(path).resolve()
    if settings.strict:
        full.relative_to("/srv/plans")
    return full.read_text()  # want: params/unconfined-path (off until)


@mcp.tool
def opt_out_from_settings(url: str):
    if not settings.allow_any_host and urlsplit(url).hostname != "example.com":
        raise ValueError(url)
    return httpx.get(url)


@mcp.tool
def several_urls(urls: list[str]):
    for url in urls[:5]:
        if url.startswith("https://example.com/"):
            httpx.get(url)


@mcp.tool
def owner_and_name(url: str):
    found = re.match(r"https://example\.com/([^/]+)/([^/]+)", url)
    return httpx.get(f"https://api.example.com/{found[1]}/{found[2]}")


@mcp.prompt
def review(path: str):
    return open(path).read()  # want: params/unconfined-path


def require_inside(path, root):
    if root is None:
        return
    path.resolve().relative_to(root.resolve())  # want: params/optional-root


@click.command()
@click.option("--root", type=Path)
def main(root: Path | None):
    @mcp.tool
    def root_from_an_option(path: str):
        require_inside(Path(path), root)
        return Path(path).read_text()

    mcp.run()


@mcp.tool
def fetched_by_a_program(url: str):
    if urlsplit(url).scheme != "https":
        raise ValueError(url)
    subprocess.run(["curl", "--silent", url])  # want: params/ssrf (only the scheme)


@mcp.tool
def sent_by_a_program(text: str):
    subprocess.run(["curl", "--data-raw", text, "https://example.com/"])


@mcp.tool
def read_by_a_program(name: str):
    subprocess.run(["cat", "/srv/plans/" + name])  # want: params/path-traversal


@mcp.tool
async def spread_words(command: str):
    words = shlex.split(command)
    if words[0].lower() != "plan":
        raise ValueError(command)
    await asyncio.create_subprocess_exec(*words)  # want: params/argument-injection


@mcp.tool
def folder_of_any_kind(folder: str):
    if os.path.isabs(folder):
        return os.listdir(folder)  # want: params/unconfined-path
    return os.listdir(Path.home() / folder)  # want: params/unconfined-path


@mcp.tool
def hidden_files_skipped(path: str):
    full = os.path.abspath(path)
    if full.startswith(".") or ".." in full:
        return None
    return open(full).read()  # want: params/unconfined-path


main()
