import ast
import io
import math
import os
import re
import shutil
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import sh
import torch
from mcp.server.fastmcp import FastMCP
from plumbum import local
from plumbum.cmd import du

mcp = FastMCP("garden")
ROOT = Path("/srv/plans")
NODES = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.Constant, ast.Add, ast.Mult, ast.USub)
NAMES = {"sqrt": math.sqrt, "pi": math.pi}


@mcp.tool()
def area_parsed_only(formula: str):
    return eval(compile(ast.parse(formula, mode="eval"), "<formula>", "eval"))  # want: params/code-injection


@mcp.tool()
def area_listed_nodes(formula: str):
    tree = ast.parse(formula, mode="eval")
    for node in ast.walk(tree):
        if not isinstance(node, NODES):
            raise ValueError(formula)
    return eval(compile(tree, "<formula>", "eval"))


@mcp.tool()
def area_listed_types(formula: str):
    if not all(type(node) in NODES for node in ast.walk(ast.parse(formula, mode="eval"))):
        return "refused"
    return eval(formula)


@mcp.tool()
def area_refused_nodes(formula: str):
    for node in ast.walk(ast.parse(formula)):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            raise ValueError(formula)
    return eval(formula)  # want: params/code-injection (lets others through)


@mcp.tool()
def area_listed_calls(formula: str):
    tree = ast.parse(formula, mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            if not isinstance(node.func, ast.Name) or node.func.id not in NAMES:
                raise ValueError(formula)
        elif not isinstance(node, NODES + (ast.Name, ast.Load)):
            raise ValueError(formula)
    return eval(compile(tree, "<formula>", "eval"), {"__builtins__": {}}, NAMES)


@mcp.tool()
def area_root_only(formula: str):
    if not isinstance(ast.parse(formula, mode="eval").body, ast.BinOp):
        raise ValueError(formula)
    return eval(formula)  # want: params/code-injection


class Arithmetic(ast.NodeVisitor):
    def generic_visit(self, node):
        if type(node) not in NODES:
            raise ValueError(node)
        super().generic_visit(node)


@mcp.tool()
def area_visitor(formula: str):
    tree = ast.parse(formula, mode="eval")
    Arithmetic().visit(tree)
    return eval(compile(tree, "<formula>", "eval"))


class NoImports(ast.NodeVisitor):
    def visit_Import(self, node):
        raise ValueError(node)


@mcp.tool()
def area_lax_visitor(formula: str):
    NoImports().visit(ast.parse(formula))
    return eval(formula)  # want: params/code-injection


@mcp.tool()
def area_alphabet(formula: str):
    allowed = set("0123456789+-*/(). ")
    if not all(c in allowed for c in formula):
        return "refused"
    return eval(formula)


@mcp.tool()
def area_subset(formula: str):
    if not set(formula) <= set("0123456789+-*/().,eE %"):
        return "refused"
    return eval(formula.replace("^", "**"))


@mcp.tool()
def area_pattern(formula: str):
    if not re.match(r"^[\d\s+\-*/().%^]+$", formula):
        return "refused"
    return eval(formula)


@mcp.tool()
def area_spaces_apart(formula: str):
    if any(c not in "0123456789+-*/()." for c in formula.replace(" ", "")):
        return "refused"
    return eval(formula)


@mcp.tool()
def area_digit_or_sign(formula: str):
    if not all(c.isdigit() or c.isspace() or c in "+-*/()." for c in formula):
        return "refused"
    return eval(formula)


@mcp.tool()
def area_letters(formula: str):
    if not all(c in "0123456789+-*/().abcdefghijklmnopqrstuvwxyz_" for c in formula):
        return "refused"
    return eval(formula)  # want: params/code-injection


@mcp.tool()
def sh_option(branch: str):
    return sh.git("log", branch)  # want: params/argument-injection


@mcp.tool()
def sh_subcommand(branch: str):
    return sh.git.log(branch)  # want: params/argument-injection


@mcp.tool()
def sh_after_dashes(name: str):
    return sh.git.log("--", name, grep=name)


@mcp.tool()
def sh_script(folder: str):
    return sh.bash("-c", f"du {folder}")  # want: params/command-injection


@mcp.tool()
def sh_baked(folder: str):
    return sh.bash.bake("-c")(f"du {folder}")  # want: params/command-injection


@mcp.tool()
def plumbum_option(branch: str):
    return local["git"]["log", branch]()  # want: params/argument-injection


@mcp.tool()
def plumbum_script(folder: str):
    return local["sh"]["-c", f"du {folder}"].run()  # want: params/command-injection


@mcp.tool()
def plumbum_imported(folder: str):
    return du(folder)  # want: params/argument-injection


@mcp.tool()
def plumbum_after_dashes(folder: str):
    return du["--"](folder)


@mcp.tool()
def glob_pattern(pattern: str):
    return [str(p) for p in ROOT.glob(pattern)]  # want: params/unconfined-path


@mcp.tool()
def glob_without_dots(pattern: str):
    if ".." in pattern:
        raise ValueError(pattern)
    return [str(p) for p in ROOT.rglob(pattern)]


@mcp.tool()
def glob_in_name(word: str):
    return [str(p) for p in ROOT.glob(f"*{word}*.md")]


@mcp.tool()
def glob_results_tested(pattern: str):
    return [p.read_text() for p in ROOT.glob(pattern) if p.resolve().is_relative_to(ROOT)]


@mcp.tool()
def numpy_pickles(data: bytes):
    return np.load(io.BytesIO(data), allow_pickle=True)  # want: params/unsafe-deserialization


@mcp.tool()
def numpy_plain(data: bytes):
    return np.load(io.BytesIO(data), allow_pickle=False)


@mcp.tool()
def torch_pickles(data: bytes):
    return torch.load(io.BytesIO(data), weights_only=False)  # want: params/unsafe-deserialization


@mcp.tool()
def torch_weights(data: bytes):
    return torch.load(io.BytesIO(data))


@mcp.tool()
def unzip_by_hand(data: bytes):
    with zipfile.ZipFile(io.BytesIO(data)) as bundle:
        for name in bundle.namelist():
            (ROOT / name).write_bytes(bundle.read(name))  # want: params/archive-extraction


@mcp.tool()
def unzip_confined(data: bytes):
    with zipfile.ZipFile(io.BytesIO(data)) as bundle:
        for info in bundle.infolist():
            target = (ROOT / info.filename).resolve()
            if not target.is_relative_to(ROOT):
                raise ValueError(info.filename)
            target.write_bytes(bundle.read(info))


@mcp.tool()
def untar_by_hand(data: bytes):
    with tarfile.open(fileobj=io.BytesIO(data)) as bundle:
        for member in bundle:
            with open(os.path.join(ROOT, member.name), "wb") as out:  # want: params/archive-extraction
                shutil.copyfileobj(bundle.extractfile(member), out)


@mcp.tool()
def untar_tested(data: bytes):
    with tarfile.open(fileobj=io.BytesIO(data)) as bundle:
        for member in bundle.getmembers():
            if member.issym() or member.islnk() or not (ROOT / member.name).resolve().is_relative_to(ROOT):
                raise ValueError(member.name)
        bundle.extractall(ROOT)


@mcp.tool()
def untar_untested(data: bytes):
    tarfile.open(fileobj=io.BytesIO(data)).extractall(ROOT)  # want: params/archive-extraction


@mcp.tool()
def unzip_own_bundle(name: str):
    with zipfile.ZipFile("/srv/starter.zip") as bundle:
        for entry in bundle.namelist():
            (ROOT / entry).write_text(name)
