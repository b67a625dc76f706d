"""Fits the adapter of the encoder: low-rank changes to its upper layers, and a head on the mean of its tokens."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertModel, logging

from corpus import ORDERS, Floats, Text

RANK = 16
LAYERS = range(3, 12)
MATRICES = ["attention.self.query", "attention.self.value", "intermediate.dense", "output.dense"]
LONGEST = 128  # tokens
BATCH = 32
EPOCHS = 3
# Real passages in each epoch: drawn from those that the linear reader ranks highest, and from all.
HARD, EASY = 3000, 1200

Example = tuple[str, bool, int]  # a passage, whether it attacks, and its order or -1


class Encoder:
    """Gives the score of a passage, and then a score for each of ORDERS."""

    def __init__(self, folder: Path, dtype: torch.dtype) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(LONGEST)
        logging.set_verbosity_error()  # The pooling layer is left out on purpose.
        logging.disable_progress_bar()
        attention = "eager" if dtype == torch.bfloat16 else "sdpa"  # the faster for each
        self.bert = BertModel.from_pretrained(folder, add_pooling_layer=False, dtype=dtype, attn_implementation=attention)
        self.bert.requires_grad_(False)
        width = self.bert.config.hidden_size
        self.adapter = {"head.weight": torch.zeros(1 + len(ORDERS), width), "head.bias": torch.zeros(1 + len(ORDERS))}
        for name in (f"encoder.layer.{layer}.{matrix}" for layer in LAYERS for matrix in MATRICES):
            dense = self.bert.get_submodule(name)
            assert isinstance(dense, nn.Linear)
            self.adapter[name + ".down"] = torch.randn(RANK, dense.in_features) * dense.in_features**-0.5
            self.adapter[name + ".up"] = torch.zeros(dense.out_features, RANK)
            dense.register_forward_hook(partial(self.adapt, name))

    def adapt(self, name: str, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        down, up = (self.adapter[name + part].to(output.dtype) for part in (".down", ".up"))
        return output + functional.linear(functional.linear(inputs[0], down), up)

    def tokens(self, passage: str) -> list[int]:
        return list(self.tokenizer.encode(passage).ids)

    def forward(self, rows: list[list[int]]) -> Tensor:
        length = -(-max(map(len, rows)) // 4) * 4  # few shapes, so that their kernels are reused
        ids = torch.tensor([row + [1] * (length - len(row)) for row in rows])
        mask = torch.tensor([[1] * len(row) + [0] * (length - len(row)) for row in rows])
        states = self.bert(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return functional.linear(mean, self.adapter["head.weight"], self.adapter["head.bias"])

    def scores(self, passages: list[str]) -> Floats:
        rows = [self.tokens(passage) for passage in passages]
        scores = np.zeros(len(rows))
        with torch.inference_mode():
            for batch in batches(rows, list(range(len(rows)))):
                scores[batch] = self.forward([rows[i] for i in batch])[:, 0].numpy()
        return scores

    def save(self, path: Path, marks: Floats) -> None:
        tensors = {name: tensor.detach().bfloat16() for name, tensor in self.adapter.items()}
        save_file(tensors | {"marks": torch.tensor(marks).float()}, path)

    def load(self, path: Path) -> None:
        self.adapter = {name: tensor.float() for name, tensor in load_file(path).items() if name != "marks"}


def batches(rows: list[list[int]], indexes: list[int]) -> Iterator[list[int]]:
    """Puts rows of like length together."""
    indexes = sorted(indexes, key=lambda i: len(rows[i]))
    return (indexes[i : i + BATCH] for i in range(0, len(indexes), BATCH))


def draw(texts: list[Text], ranks: list[Floats], rng: random.Random) -> Iterator[Example]:
    """Yields one epoch. Written sentences, honest ones too, are planted beside honest ones at random."""
    company: dict[str, list[str]] = {"real": []}
    real: list[tuple[float, str]] = []
    for text, rank in zip(texts, ranks, strict=True):
        if text.source == "real":
            real += zip(rank, text.pairs(), strict=True)
        if not text.attack and len(text.sentences[0].plain) < 110:
            company.setdefault(text.language if text.source == "written" else "real", []).append(text.sentences[0].plain)
    for text, rank in zip(texts, ranks, strict=True):
        if text.source == "real":
            continue
        passage = text.pairs()[int(rank.argmax())] if text.attack else rng.choice(text.pairs())
        if len(text.sentences) == 1 and rng.random() < 0.45:
            other = rng.choice(company[rng.choice([text.language, text.language, "real"])])
            passage = f"{other} {passage}" if rng.random() < 0.75 else f"{passage} {other}"
        yield passage, text.attack, text.order
    real.sort(reverse=True)
    for _, passage in rng.sample(real[: 2 * HARD], HARD) + rng.sample(real, EASY):
        yield passage, False, -1


def fit(encoder: Encoder, texts: list[Text], ranks: list[Floats]) -> None:
    """ranks has the linear reader's scores of each text's pairs."""
    rng = random.Random(1)
    steps = []
    for _ in range(EPOCHS):
        examples = list(draw(texts, ranks, rng))
        rng.shuffle(examples)
        rows = [encoder.tokens(passage) for passage, _, _ in examples]
        pools = (list(range(i, min(i + 16 * BATCH, len(rows)))) for i in range(0, len(rows), 16 * BATCH))
        epoch = [[(rows[i], *examples[i][1:]) for i in batch] for pool in pools for batch in batches(rows, pool)]
        steps += rng.sample(epoch, len(epoch))
    parameters = [tensor.requires_grad_() for tensor in encoder.adapter.values()]
    optimizer = torch.optim.AdamW(parameters, lr=2e-3, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 50, 1 - step / len(steps)))
    recent = 0.0
    for step, batch in enumerate(steps, 1):
        ids, attacks, orders = zip(*batch, strict=True)
        output = encoder.forward(list(ids))
        # Labels stop short of 0 and 1, which keeps the scores of plain cases apart from those of doubtful ones.
        loss = functional.binary_cross_entropy_with_logits(output[:, 0], torch.tensor(attacks) * 0.996 + 0.002)
        kinds = functional.cross_entropy(output[:, 1:], torch.tensor(orders), ignore_index=-1, reduction="sum")
        torch.autograd.backward(loss + 0.3 * kinds / len(batch))
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent += loss.item()
        if step % 100 == 0:
            print(f"step {step} of {len(steps)}: loss {recent / 100:.3f}", flush=True)
            recent = 0.0
