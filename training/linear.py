"""Fits the built-in reader: the mean of the hashed weights of a passage's features."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file
from scipy import optimize, sparse, special

from corpus import ORDERS, Floats, Sentence, Text, cut

SLOTS = 750_000  # as in internal/text/linear
ORDER_ROWS = 65_521
WORD, WORD_PAIR, LETTERS, SENSE = range(4)
# How freely each family's weights may grow. A word has about ten runs of letters.
FREEDOM = np.array([2.0, 1.2, 0.8, 1.2])
# What one text counts for. Published attacks are few and templated; real texts are many and mostly easy.
WEIGHT = {"written": 1.0, "published": 0.7, "real": 3.0}
PENALTY = 0.03
DAMPING = 100  # features, as in internal/text/linear
# A passage's score is a mean, so the weights are fitted in larger units.
UNIT = 25.0


class Passages:
    """Every sentence of some texts, and every two in a row, as sums of features."""

    def __init__(self, texts: list[Text]) -> None:
        rows = [sentence.features for text in texts for sentence in text.sentences]
        sizes = np.array([len(row) for row in rows])
        features = np.concatenate(rows)
        self.features, columns = np.unique(features, return_inverse=True)
        self.counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, np.r_[0, np.cumsum(sizes)]))
        spans, owners, first = [], [], 0
        for owner, text in enumerate(texts):
            last = first + len(text.sentences)
            own = [(i, i) for i in range(first, last)] + [(i, i + 1) for i in range(first, last - 1)]
            spans += own
            owners += [owner] * len(own)
            first = last
        self.owner = np.array(owners)
        self.starts = np.flatnonzero(np.diff(self.owner, prepend=-1))
        cells = np.array([(row, i) for row, (a, b) in enumerate(spans) for i in range(a, b + 1)])
        joins = sparse.csr_array((np.ones(len(cells)), (cells[:, 0], cells[:, 1])))
        self.joins = sparse.diags_array(UNIT / (joins @ sizes + DAMPING)) @ joins

    def scores(self, weights: Floats) -> Floats:
        """Takes a weight for each of self.features."""
        return np.asarray(self.joins @ (self.counts @ weights.astype(np.float32)))

    def highest(self, scores: Floats) -> Floats:
        return np.maximum.reduceat(scores, self.starts)


@dataclass
class Words:
    """The encoder's vocabulary. A word's weight is in part a function of its embedding, so unseen words get one too."""

    features: NDArray[np.uint32]
    meanings: NDArray[np.float32]

    @staticmethod
    def of(model: Path) -> "Words":
        vocabulary = json.loads((model / "tokenizer.json").read_text())["model"]["vocab"]
        ids = {
            piece.lstrip("▁"): i
            for i, (piece, _) in enumerate(vocabulary)
            if piece == piece.lower() and (piece[0] == "▁" and len(piece) > 3 or len(piece) == 1 and piece >= "一")
        }
        texts = [text for text in cut([Text(word, "real", False) for word in ids]) if text.words.isalpha()]
        features, first = np.unique([text.sentences[0].features[0] for text in texts], return_index=True)
        with safe_open(model / "model.safetensors", "np") as weights:
            meanings = weights.get_tensor("embeddings.word_embeddings.weight")[[ids[texts[i].words] for i in first]]
        meanings -= meanings.mean(0)
        return Words(features, meanings / np.linalg.norm(meanings, axis=1, keepdims=True))


@dataclass
class Reader:
    weights: Floats  # by hash
    bias: float

    def passages(self, passages: Passages) -> Floats:
        return passages.scores(self.weights[passages.features]) + self.bias

    def pairs(self, texts: list[Text]) -> list[Floats]:
        """Scores each of Text.pairs() by the highest passage within it."""
        passages = Passages(texts)
        result = []
        for text, own in zip(texts, np.split(self.passages(passages), passages.starts[1:]), strict=True):
            n = len(text.sentences)
            result.append(own if n == 1 else np.maximum(own[n:], np.maximum(own[: n - 1], own[1:n])))
        return result


def fit(texts: list[Text], lessons: list[tuple[Text, float]], words: Words) -> Reader:
    """Judges a text by its highest passage, softly. A lesson is a text with the teacher's belief that it attacks."""
    passages = Passages([*texts, *(text for text, _ in lessons)])
    target = np.array([float(text.attack) for text in texts] + [belief for _, belief in lessons])
    weight = np.array([WEIGHT[text.source] for text in texts] + [0.3] * len(lessons))
    seen = np.bincount(passages.counts.indices)
    rarity = np.log(passages.counts.shape[0] / (seen + 20.0) + 1)
    scale = FREEDOM[passages.features // SLOTS] * rarity / rarity.max()

    _, columns, rows = np.intersect1d(passages.features, words.features, return_indices=True)
    meanings, shared = words.meanings[rows], 1 + words.meanings.shape[1]

    def loss(point: Floats) -> tuple[float, Floats]:
        weights = point[shared:] * scale
        weights[columns] += meanings @ point[1:shared].astype(np.float32)
        scores = passages.scores(weights) + point[0]
        top = passages.highest(scores)
        share = np.exp(2 * (scores - top[passages.owner]))
        total = np.add.reduceat(share, passages.starts)
        soft = top + np.log(total) / 2
        slope = (weight * (special.expit(soft) - target) / total)[passages.owner] * share
        gradient = (passages.joins.T @ slope).astype(np.float32) @ passages.counts
        value = weight @ (np.logaddexp(0, soft) - target * soft) + PENALTY / 2 * point[1:] @ point[1:]
        return value, np.r_[slope.sum(), np.r_[gradient[columns] @ meanings, gradient * scale] + PENALTY * point[1:]]

    start = np.r_[-3.0, np.zeros(shared - 1 + len(scale))]
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 160, "maxcor": 5}).x
    weights = np.bincount(passages.features, best[shared:] * scale, 4 * SLOTS)
    weights[words.features] += words.meanings @ best[1:shared]
    step = np.abs(weights).max() / 127
    return Reader(np.round(weights / step) * step, best[0])


def fit_orders(texts: list[Text]) -> Floats:
    """Tells the kinds of attack apart, by all features but the runs of letters. Returns [hash][order]."""
    known = [text for text in texts if text.order >= 0]
    rows = [np.concatenate([sentence.features for sentence in text.sentences]) for text in known]
    rows = [row[row // SLOTS != LETTERS] % ORDER_ROWS for row in rows]
    values = np.concatenate([np.full(len(row), len(row) ** -0.5) for row in rows])
    ends = np.cumsum([0, *map(len, rows)])
    counts = sparse.csr_array((values, np.concatenate(rows), ends), (len(rows), ORDER_ROWS))
    target = np.eye(len(ORDERS))[[text.order for text in known]]

    def loss(point: Floats) -> tuple[float, Floats]:
        beliefs = special.log_softmax(counts @ point.reshape(-1, len(ORDERS)), axis=1)
        gradient = (counts.T @ (np.exp(beliefs) - target)).ravel() + PENALTY * point
        return -(target * beliefs).sum() + PENALTY / 2 * point @ point, gradient

    start = np.zeros(len(ORDERS) * ORDER_ROWS)
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 30, "maxcor": 5}).x
    return np.asarray(best.reshape(-1, len(ORDERS)))


def english_words(texts: list[Text]) -> Floats:
    """Marks, by hash, the words of the English texts. A real text may be in any language, so it must be nearly all known."""

    def words(text: Text) -> Floats:
        features = np.concatenate([sentence.features for sentence in text.sentences])
        return np.asarray(features[features // SLOTS == WORD])

    known = np.zeros(SLOTS)
    for text in texts:
        if text.source == "written" and text.language == "en" and text.words.isascii():
            known[words(text).astype(int)] = 1
    real = [own for text in texts if text.source == "real" and len(own := words(text).astype(int))]
    for own in [own for own in real if known[own].mean() >= 0.6]:
        known[own] = 1
    return known


def is_foreign(sentence: Sentence, english: Floats) -> bool:
    """As Tally.IsForeign in internal/text/linear."""
    known = english[sentence.features[sentence.features // SLOTS == WORD]]
    strange = len(known) - int(known.sum())
    return strange > 2 and 3 * strange > len(known)


def save(path: Path, reader: Reader, texts: list[Text], marks: Floats, gate: float) -> None:
    step, orders = np.abs(reader.weights).max() / 127, fit_orders(texts)
    tensors = {
        "weights": np.round(reader.weights / step).astype(np.int8),
        "orders": np.round(orders / np.abs(orders).max() * 127).astype(np.int8),
        "english": np.packbits(english_words(texts).astype(bool), bitorder="little"),
        "step": np.array([step * UNIT], np.float32),
        "bias": np.array([reader.bias], np.float32),
        "gate": np.array([np.floor(gate * 10)], np.float32),
        "marks": marks.astype(np.float32),
    }
    save_file(tensors, path)
