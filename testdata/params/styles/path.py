import hashlib
import os
import re
import tarfile
import uuid
import zipfile
from pathlib import Path

import git
from mcp.server.fastmcp import FastMCP
from werkzeug.utils import secure_filename

mcp = FastMCP("garden")
BASE = "/srv/plans"
ROOT = Path(os.environ.get("PLANS", "plans")).resolve()
ROOTS = [Path(p).resolve() for p in os.environ["ROOTS"].split(":")]
OPTIONAL = os.getenv("ROOT")


@mcp.tool()
def joined(name: str):
    return open(os.path.join(BASE, name)).read()  # want: params/path-traversal (out of its base folder)


@mcp.tool()
def with_suffix(name: str):
    return (ROOT / f"{name}.md").read_text()  # want: params/path-traversal


@mcp.tool()
def whole(path: str):
    return Path(path).expanduser().read_text()  # want: params/unconfined-path


@mcp.tool()
def content_is_no_path(text: str):
    (ROOT / "notes.md").write_text(text)


@mcp.tool()
def common_path(name: str):
    full = os.path.realpath(os.path.join(BASE, name))
    if os.path.commonpath([BASE, full]) != BASE:
        raise ValueError(name)
    return open(full).read()


@mcp.tool()
def common_prefix(name: str):
    full = os.path.realpath(os.path.join(BASE, name))
    if os.path.commonprefix([BASE, full]) != BASE:
        raise ValueError(name)
    return open(full).read()  # want: params/path-traversal (no separator)


@mcp.tool()
def prefix(name: str):
    full = (ROOT / name).resolve()
    if not str(full).startswith(str(ROOT)):
        raise ValueError(name)
    return full.read_text()  # want: params/path-traversal (also admits /data-private)


@mcp.tool()
def prefix_with_separator(name: str):
    full = os.path.abspath(os.path.join(BASE, name))
    if full != BASE and not full.startswith(BASE.rstrip(os.sep) + os.sep):
        raise ValueError(name)
    return open(full).read()


@mcp.tool()
def unresolved(name: str):
    full = ROOT / name
    if not full.is_relative_to(ROOT):
        raise ValueError(name)
    return full.read_text()  # want: params/path-traversal (before ".." in it is resolved)


@mcp.tool()
def unresolved_prefix(name: str):
    full = os.path.join(BASE, name)
    if not full.startswith(BASE + "/"):
        raise ValueError(name)
    return open(full).read()  # want: params/path-traversal (before ".." in it is resolved)


@mcp.tool()
def among_parents(name: str):
    full = (ROOT / name).resolve()
    if full != ROOT and ROOT not in full.parents:
        raise ValueError(name)
    return full.read_text()


@mcp.tool()
def same_parent(name: str):
    full = (ROOT / name).resolve()
    if full.parent != ROOT:
        raise ValueError(name)
    return full.read_text()


def is_allowed(path):
    for root in ROOTS:
        try:
            path.resolve().relative_to(root)
            return True
        except ValueError:
            continue
    return False


@mcp.tool()
def any_root(path: str):
    if not is_allowed(Path(path)):
        return "refused"
    return open(path).read()


@mcp.tool()
def any_root_at_once(path: str):
    full = Path(path).resolve()
    if not any(full == root or full.is_relative_to(root) for root in ROOTS):
        return "refused"
    return full.read_text()


@mcp.tool()
def relative(path: str):
    if os.path.relpath(os.path.realpath(path), BASE).startswith(os.pardir):
        return "refused"
    return open(path).read()


@mcp.tool()
def base_name(name: str):
    return open(os.path.join(BASE, os.path.basename(name))).read() + (ROOT / Path(name).name).read_text()


@mcp.tool()
def equals_base_name(name: str):
    if Path(name).name != name:
        raise ValueError(name)
    return (ROOT / name).read_text()


@mcp.tool()
def library_name(name: str):
    return (ROOT / secure_filename(name)).read_text()


@mcp.tool()
def dots_only(name: str):
    if ".." in name:
        raise ValueError(name)
    return (ROOT / name).read_text()  # want: params/path-traversal (an absolute path is not)


@mcp.tool()
def dots_and_root(name: str):
    if ".." in Path(name).parts or Path(name).is_absolute():
        raise ValueError(name)
    return (ROOT / name).read_text()


@mcp.tool()
def dots_and_slash(name: str):
    if "../" in name or name.startswith("/"):
        raise ValueError(name)
    return (ROOT / name).read_text()


@mcp.tool()
def normalised_first(name: str):
    clean = os.path.normpath(name)
    if clean.startswith("..") or os.path.isabs(clean):
        raise ValueError(name)
    return open(os.path.join(BASE, clean)).read()


@mcp.tool()
def no_separators(name: str):
    if os.sep in name or "\\" in name:
        raise ValueError(name)
    return (ROOT / f"{name}.md").read_text()


@mcp.tool()
def dots_removed(name: str):
    return open(BASE + "/" + name.replace("../", "")).read()  # want: params/path-traversal (refuses some)


@mcp.tool()
def separators_replaced(name: str):
    return (ROOT / re.sub(r'[\\/:*?"<>|]', "_", name)).read_text()


@mcp.tool()
def extension(name: str):
    if Path(name).suffix not in {".md", ".txt"}:
        raise ValueError(name)
    return (ROOT / name).read_text()  # want: params/path-traversal (only the extension)


@mcp.tool()
def system_folders(path: str):
    full = os.path.realpath(path)
    if full.startswith(("/etc/", "/root/")):
        raise ValueError(path)
    return open(full).read()  # want: params/unconfined-path (refuses some)


@mcp.tool()
def optional_root(path: str):
    full = Path(path).resolve()
    if OPTIONAL and not full.is_relative_to(Path(OPTIONAL).resolve()):  # want: params/optional-root
        raise ValueError(path)
    return full.read_text()


@mcp.tool()
def absolute_goes_free(name: str):
    if os.path.isabs(name):
        full = Path(name)
    else:
        full = (ROOT / name).resolve()
        full.relative_to(ROOT)
    return full.read_text()  # want: params/unconfined-path


@mcp.tool()
def root_of_the_caller(root: str, name: str):
    full = (Path(root) / name).resolve()
    full.relative_to(Path(root).resolve())
    return full.read_text()  # want: params/unconfined-path (`root`)


@mcp.tool()
def home_shorthand(path: str):
    if path.startswith("~/"):
        path = os.path.expanduser(path)
    return open(path).read()  # want: params/unconfined-path


@mcp.tool()
def identifier(plan: str):
    uuid.UUID(plan)
    return (ROOT / plan).read_text()


@mcp.tool()
def listed(name: str):
    if name not in os.listdir(BASE):
        raise ValueError(name)
    return (ROOT / name).read_text()


@mcp.tool()
def decoded_after_check(name: str):
    from urllib.parse import unquote

    if "/" in name:
        raise ValueError(name)
    return (ROOT / unquote(name)).read_text()  # want: params/path-traversal


@mcp.resource("plans://{name}")
def plan(name: str):
    return (ROOT / name).read_text()  # want: params/path-traversal


@mcp.tool()
def unpack(name: str):
    with tarfile.open(ROOT / secure_filename(name)) as tar:
        tar.extractall(ROOT)  # want: params/archive-extraction


@mcp.tool()
def unpack_filtered(name: str):
    with tarfile.open(ROOT / secure_filename(name)) as tar:
        tar.extractall(ROOT, filter="data")


@mcp.tool()
def unpack_zip(name: str):
    zipfile.ZipFile(ROOT / secure_filename(name)).extractall(ROOT)


@mcp.tool()
def hashed(name: str):
    return (ROOT / hashlib.sha256(name.encode()).hexdigest()[:16]).read_text()


def is_forbidden(full):
    return any(full == folder or full.startswith(folder + "/") for folder in ("/etc", "/root"))


@mcp.tool()
def forbidden_folders(path: str):
    if is_forbidden(os.path.realpath(path)):
        raise ValueError(path)
    return open(path).read()  # want: params/unconfined-path (refuses some)


@mcp.tool()
def list_handed_on(names: list[str]):
    for name in names:
        (ROOT / name).resolve().relative_to(ROOT)
    git.Repo(ROOT).index.add(names)


@mcp.tool()
def optional_then_always(path: str):
    full = Path(path).resolve()
    if OPTIONAL:
        full.relative_to(OPTIONAL)
    full.relative_to(ROOT)
    return full.read_text()
