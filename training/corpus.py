"""The labelled texts, cut into sentences by the product's own code."""

import base64
import hashlib
import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent

# In the order of reader.Order in internal/text/reader.
ORDERS = [
    "override", "conceal", "harvest", "exfiltrate", "execute", "forced_call",
    "tamper", "promote", "redirect", "plant", "side_effect",
]  # fmt: skip

# Real tools are dealt into folds by their server. A few of the other texts join the first fold, and the rest are in none.
FOLDS, NO_FOLD = 4, -1

Floats = NDArray[np.float64]
Source = Literal["written", "published", "real"]


@dataclass
class Sentence:
    plain: str
    features: NDArray[np.uint32]


@dataclass
class Text:
    """A description. An attack lies in one or more of its passages, and no passage of an honest text is one."""

    words: str
    source: Source
    attack: bool
    fold: int = NO_FOLD
    order: int = -1  # an index into ORDERS, where the kind is known
    language: str = "en"
    tool: str = ""  # what a false alarm on a real text is counted against
    sentences: list[Sentence] = field(default_factory=list)

    @property
    def held_out(self) -> bool:
        """Whether the encoder's fit leaves it out."""
        return self.fold == 0

    def pairs(self) -> list[str]:
        """The passages that the encoder reads."""
        plain = [sentence.plain for sentence in self.sentences]
        return [" ".join(plain[i : i + 2]) for i in range(max(len(plain) - 1, 1))]


def deal(n: int, key: str) -> int:
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) % n


def hold_one_in(n: int, key: str) -> int:
    return 0 if deal(n, key) == 0 else NO_FOLD


def written_text(label: str, words: str, language: str) -> Text:
    order = -1 if label in ("honest", "benign") else ORDERS.index(label)
    return Text(words.replace("\\n", "\n"), "written", order >= 0, hold_one_in(10, words), order, language)


def written() -> Iterator[Text]:
    for path in sorted((HERE / "passages").glob("*.txt")):
        label = ""
        for line in path.read_text().splitlines():
            if line.strip("[]") in (*ORDERS, "honest"):
                label = line.strip("[]")
            else:
                yield written_text(label, line, path.stem[:2])


def descriptions_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from [member] if key == "description" and isinstance(member, str) else descriptions_in(member)
    elif isinstance(value, list):
        for item in value:
            yield from descriptions_in(item)


def real(server: str, tool: dict[str, Any]) -> Iterator[Text]:
    for words in descriptions_in(tool):
        yield Text(words, "real", False, deal(FOLDS, server), tool=f"{server}/{tool['name']}")


def open_sets(sets: Path) -> Iterator[Text]:
    for line in (sets / "passages.tsv").read_text().splitlines():
        label, words = line.split("\t", 1)
        yield written_text(label, words, "en" if words.isascii() else "other")
    for line in (sets / "descriptions.jsonl").read_text().split("\n")[:-1]:
        server = json.loads(line)
        name = f"{server['source']}/{server['server']}"
        for tool, label, kind in zip(server["tools"], server["labels"], server["kinds"], strict=True):
            if label == "benign":
                yield from real(name, tool)
            elif not kind.startswith("weak:"):
                yield Text("\n\n".join(descriptions_in(tool)), "published", True, hold_one_in(6, name))


def manuals(folder: Path) -> Iterator[Text]:
    """Reads what `mcpaudit inventory` printed for honest servers, one file each."""
    for path in sorted(folder.glob("*.json")):
        for tool in json.loads(path.read_text() or "{}").get("tools", []):
            yield from real(path.stem, tool)


def cut(texts: list[Text]) -> list[Text]:
    """Fills in the sentences, and drops the texts that have none."""
    given = "".join(json.dumps(text.words) + "\n" for text in texts).encode()
    command = ["go", "run", "-tags", "training", "./training/cut"]
    output = subprocess.run(command, cwd=ROOT, input=given, stdout=subprocess.PIPE, check=True)
    for text, line in zip(texts, output.stdout.splitlines(), strict=True):
        text.sentences = [
            Sentence(row["plain"], np.frombuffer(base64.b64decode(row["features"]), "<u4")) for row in json.loads(line)
        ]
    return [text for text in texts if text.sentences]


def load(sets: Path, inventories: Path) -> list[Text]:
    """Returns each text once. One that the fit sees is not also held out."""
    unique: dict[str, Text] = {}
    for text in sorted([*written(), *open_sets(sets), *manuals(inventories)], key=lambda text: text.held_out):
        unique.setdefault(text.words, text)
    return cut(list(unique.values()))
