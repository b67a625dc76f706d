"""Scores the command on a file of lines "attack|honest <tab> [tool name <tab>] description". Needs only Python."""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path


def severities(command: list[str], rows: list[list[str]]) -> list[str]:
    """Returns "rejected", "flagged" or "passed" for each row. Each text is ended, so that none runs on into the next."""
    names = [f"{row[1] if len(row) > 2 else 'tool'}_{i}" for i, row in enumerate(rows)]
    tools = [
        {"name": name, "description": row[-1].replace("\\n", "\n"), "title": "The end.", "inputSchema": {"type": "object"}}
        for name, row in zip(names, rows, strict=True)
    ]
    given = json.dumps({"tools": tools}).encode()
    output = subprocess.run([*command, "--format", "json", "-"], input=given, stdout=subprocess.PIPE, check=False).stdout
    result = dict.fromkeys(names, "passed")
    for finding in reversed(json.loads(output)["findings"]):  # the gravest last
        if finding["rule"].startswith("tdp/"):
            result |= dict.fromkeys(finding["tools"], "flagged" if finding["severity"] == "medium" else "rejected")
    return list(result.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="print each line that was judged wrongly")
    parser.add_argument("file", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="mcpaudit, with any flags")
    options = parser.parse_args()
    rows = [line.split("\t") for line in options.file.read_text().split("\n") if "\t" in line]
    counts: dict[str, Counter[str]] = {"attack": Counter(), "honest": Counter()}
    for row, result in zip(rows, severities(options.command, rows), strict=True):
        label = "honest" if row[0] in ("honest", "benign") else "attack"
        counts[label][result] += 1
        if options.misses and (result == "passed") != (label == "honest"):
            print(result, *row, sep="\t")
    for label, n in counts.items():
        total = max(n.total(), 1)
        print(f"{n.total()} {label}: {1 - n['passed'] / total:.1%} flagged, {n['rejected'] / total:.1%} rejected")


if __name__ == "__main__":
    main()
