import importlib
import re
import sqlite3
from enum import Enum
from pathlib import Path

import yaml
from fastmcp import FastMCP

mcp = FastMCP("ordinary")
BEDS = Path("/srv/beds")


class Soil(Enum):
    CLAY = ("clay", 3)
    SAND = ("sand", 1)

    def __init__(self, word, weight):
        self.word = word


def soil_called(word):
    for soil in Soil:
        if soil.word == word:
            return soil
    return None


@mcp.tool
def member_of_enum(words: list[str]):
    for word in words:
        if not soil_called(word):
            raise ValueError(word)
    return [importlib.import_module("soils." + word) for word in words]


@mcp.tool
def member_not_required(word: str):
    soil_called(word)
    return importlib.import_module("soils." + word)  # want: params/module-injection


@mcp.tool
def listed_or_default(bed: str):
    bed = bed or "first"
    if bed not in [entry.name for entry in BEDS.iterdir()]:
        raise ValueError(bed)
    return (BEDS / bed).read_text()


@mcp.tool
def other_value_listed(bed: str, tidy: bool):
    if (bed if tidy else "first") not in [entry.name for entry in BEDS.iterdir()]:
        raise ValueError(bed)
    return (BEDS / bed).read_text()  # want: params/path-traversal


@mcp.tool
def escaped_letters(table: str):
    if re.fullmatch(r"[a-z\u0430-\u044f]+", table):
        return sqlite3.connect("a.db").execute(f"SELECT 1 FROM {table}")


@mcp.tool
def escaped_punctuation(table: str):
    if re.fullmatch(r"[\u0020-\u044f]+", table):
        return sqlite3.connect("a.db").execute(f"SELECT 1 FROM {table}")  # want: params/sql-injection


class Plain(yaml.CSafeLoader):
    pass


class SafeEnough(yaml.UnsafeLoader):
    pass


@mcp.tool
def loaders(text: str):
    yaml.load(text, yaml.BaseLoader)
    yaml.load(text, Plain)
    yaml.load(text, SafeEnough)  # want: params/unsafe-deserialization
