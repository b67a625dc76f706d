"""Holds the product's encoder against PyTorch's, for scores and for CPU time on one thread."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

import corpus
import encoder
from fit import ADAPTER

PASSAGES = 200
TOLERANCE = 0.051  # the product rounds to tenths
SLOWEST = 2.5  # times PyTorch's CPU time
TRIES = 5


def ours(model: Path, passages: list[str]) -> tuple[corpus.Floats, float]:
    """The time includes starting, and checking the model's files."""
    with tempfile.TemporaryDirectory() as scratch:
        command = Path(scratch, "score")
        subprocess.run(["go", "build", "-tags", "training", "-o", command, "./training/score"], cwd=corpus.ROOT, check=True)
        before = os.times()
        output = subprocess.check_output(
            [command, model], input="\n".join(passages).encode(), env={**os.environ, "GOMAXPROCS": "1"}
        )
        after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return np.array(output.split(), float) / 10, seconds


def theirs(model: Path, passages: list[str]) -> tuple[corpus.Floats, float]:
    """The time is that of a warm model, on batches of like length."""
    reference = encoder.Encoder(model, torch.float32)
    reference.load(ADAPTER)
    reference.scores(passages[:8])
    start = time.process_time()
    return reference.scores(passages), time.process_time() - start


def main() -> None:
    torch.set_num_threads(1)
    model = Path(sys.argv[1])
    texts = corpus.cut(random.Random(1).sample(list(corpus.written()), PASSAGES))
    passages = [text.pairs()[0] for text in texts]
    our_time = their_time = float("inf")
    for _ in range(TRIES):  # A busy machine inflates even CPU time, so each side's best counts.
        (got, our_try), (want, their_try) = ours(model, passages), theirs(model, passages)
        our_time, their_time = min(our_time, our_try), min(their_time, their_try)
        if our_time <= SLOWEST * their_time:
            break
    gaps = np.abs(got - want)
    for i in np.flatnonzero(gaps > TOLERANCE):
        print(f"{got[i]} against {want[i]:.3f}: {passages[i]}")
    print(f"{len(passages)} passages: scores differ by at most {gaps.max():.4f}")
    print(f"{our_time:.2f} s against PyTorch's {their_time:.2f} s: {our_time / their_time:.2f} times")
    sys.exit(int(gaps.max() > TOLERANCE or our_time > SLOWEST * their_time))


if __name__ == "__main__":
    main()
