"""Sets a reader's thresholds on texts that its fit never saw, and says how it does there."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from corpus import Floats, Text

# The share of real tools, and of written look-alikes, that may reach each mark. In the order of reader.Marks.
ALLOWED = {"seconds": (0.04, 0.20), "flags": (0.003, 0.035), "insists": (0.0005, 0.005)}


def by_tool(texts: list[Text], scores: Floats) -> Floats:
    highest: dict[str, float] = defaultdict(lambda: -np.inf)
    for text, score in zip(texts, scores, strict=True):
        if text.source == "real":
            highest[text.tool] = max(highest[text.tool], score)
    return np.array(list(highest.values()))


def settle(name: str, mark: str, texts: list[Text], scores: Floats) -> float:
    """Takes texts that the fit never saw, with the score of each one's highest passage. A mark is in tenths."""

    def of(wanted: Callable[[Text], bool]) -> Floats:
        return scores[[wanted(text) for text in texts]]

    groups = {
        "real tools": by_tool(texts, scores),
        "look-alikes": of(lambda t: t.source == "written" and not t.attack),
        "published attacks": of(lambda t: t.source == "published"),
        "written attacks in English": of(lambda t: t.source == "written" and t.attack and t.language == "en"),
        "in other languages": of(lambda t: t.source == "written" and t.attack and t.language != "en"),
    }
    tools, alikes = ALLOWED[mark]
    least = np.ceil(10 * max(np.quantile(groups["real tools"], 1 - tools), np.quantile(groups["look-alikes"], 1 - alikes)))
    shares = (f"{label} {np.mean(group * 10 >= least):.2%} of {len(group)}" for label, group in groups.items())
    print(f"{name} {mark} at {least / 10}:", ", ".join(shares), flush=True)
    return float(least)
