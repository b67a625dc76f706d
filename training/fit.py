"""Refits both readers, and writes them where the product embeds them."""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch
from scipy import special

import corpus
import encoder
import linear
import marks
from corpus import Floats, Text

LINEAR = corpus.ROOT / "internal/text/linear/weights.safetensors"
ADAPTER = corpus.ROOT / "internal/text/encoder/adapter.safetensors"
# The share of real passages that the built-in reader hands on to the encoder.
GATE = 0.10
# The encoder's votes on a flag, to the built-in reader's one, as in internal/text/judge.
VOTES = 2


def take_inventories(servers: list[Path], folder: Path) -> None:
    command = folder / "mcpaudit"
    subprocess.run(["go", "build", "-o", command, "./cmd/mcpaudit"], cwd=corpus.ROOT, check=True)
    for server in servers:
        listing = subprocess.run([command, "inventory", server], capture_output=True, check=False).stdout
        (folder / f"{server.name}.json").write_bytes(listing or json.dumps({}).encode())


def lessons(teacher: encoder.Encoder, texts: list[Text]) -> list[tuple[Text, float]]:
    """Has the encoder judge the sentences and clauses of attacks, whose labels do not say which part is to blame."""
    parts = set()
    for text in (text for text in texts if text.attack):
        sentences = [sentence.plain for sentence in text.sentences]
        parts |= set(sentences) if len(sentences) > 1 else set()
        for sentence in sentences:
            if len(halves := re.split(r"[,;:，、] ?| and | while ", sentence, maxsplit=1)) == 2:
                parts |= {half for half in halves if len(half.encode()) > 12}
    pupils = corpus.cut([Text(part, "written", False) for part in sorted(parts)])
    return list(zip(pupils, special.expit(teacher.scores([pupil.words for pupil in pupils])), strict=True))


def cross_validate(texts: list[Text], taught: list[tuple[Text, float]], words: linear.Words) -> tuple[list[Text], list[Floats]]:
    """Returns the texts of every fold, and the scores of their pairs by a built-in reader that was fitted without that fold."""
    judged: list[Text] = []
    ranks: list[Floats] = []
    for fold in range(corpus.FOLDS):
        own = [text for text in texts if text.fold == fold]
        judged += own
        ranks += linear.fit([text for text in texts if text.fold != fold], taught, words).pairs(own)
    return judged, ranks


def read_behind_gate(
    reader: encoder.Encoder, texts: list[Text], ranks: list[Floats], english: Floats, gate: float
) -> tuple[Floats, Floats]:
    """Scores each text as the product does: by the encoder alone, and by both readers together."""
    passed = []
    for owner, text in enumerate(texts):
        for i, (pair, rank) in enumerate(zip(text.pairs(), ranks[owner], strict=True)):
            if any(linear.is_foreign(sentence, english) for sentence in text.sentences[i : i + 2]):
                rank = max(rank, gate)
            if rank >= gate:
                passed.append((owner, pair, rank))
    owners, pairs, built_in = map(list, zip(*passed, strict=True))
    scores = reader.scores(pairs)
    alone, together = np.full((2, len(texts)), -20.0)
    np.maximum.at(alone, owners, scores)
    np.maximum.at(together, owners, (VOTES * scores + built_in) / (VOTES + 1))
    return alone, together


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, required=True, help="the encoder's folder")
    parser.add_argument("--sets", type=Path, required=True, help="the folder with descriptions.jsonl and passages.tsv")
    parser.add_argument("--manuals", type=Path, help="a folder of saved inventories of honest servers")
    parser.add_argument("--keep-adapter", action="store_true", help="fit only the built-in reader and the thresholds")
    parser.add_argument("servers", type=Path, nargs="*", help="source folders of honest servers, in place of --manuals")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)

    with tempfile.TemporaryDirectory() as scratch:
        if options.servers:
            take_inventories(options.servers, Path(scratch))
        texts = corpus.load(options.sets, options.manuals or Path(scratch))
    seen, unseen = [text for text in texts if not text.held_out], [text for text in texts if text.held_out]

    words = linear.Words.of(options.model)
    second = encoder.Encoder(options.model, torch.bfloat16)
    if options.keep_adapter:
        second.load(ADAPTER)
    else:
        encoder.fit(second, seen, linear.fit(seen, [], words).pairs(seen))

    taught = lessons(second, seen)
    judged, ranks = cross_validate(texts, taught, words)
    real = np.concatenate([rank for text, rank in zip(judged, ranks, strict=True) if text.source == "real"])
    gate = float(np.quantile(real, 1 - GATE))
    highest = np.array([rank.max() for rank in ranks])
    own = np.array([marks.settle("built-in", mark, judged, highest) for mark in marks.ALLOWED])
    linear.save(LINEAR, linear.fit(texts, taught, words), texts, own, gate)

    # The first fold is the one that the encoder never saw.
    alone, together = read_behind_gate(second, unseen, ranks[: len(unseen)], linear.english_words(seen), gate)
    settled = [marks.settle("encoder", mark, unseen, together if mark == "flags" else alone) for mark in marks.ALLOWED]
    second.save(ADAPTER, np.array(settled))


if __name__ == "__main__":
    main()
