"""A merged campaign has the edges and the patterns of all, in a smaller corpus."""

# REQUIRES: edges
# RUN: %python %s %t

import base64
import json
from pathlib import Path

from campaign import SEEDED, corpus, enter_scratch, lines, passfuzz


def stored(folder):
    return json.loads(Path(folder, "campaign.json").read_text())


def edges(folder):
    found, edge, shift = set(), 0, 0
    for byte in base64.b64decode(stored(folder)["coverage"]["edges"]["lower-affine"]):
        edge += (byte & 0x7F) << shift
        shift = shift + 7 if byte & 0x80 else 0
        if not shift:
            found.add(edge)
    return found


def fired(*paths):
    return {row["pattern"] for row in lines("coverage", *paths) if row["fired"]}


enter_scratch()
for name, seed in [("a", "1"), ("b", "2")]:
    passfuzz("run", *SEEDED[:-1], seed, "--pass", "lower-affine", "--generator", "affine",
             "--runs", "40", "--out", name, status=None)
assert "does not exist" in passfuzz("merge", "a", "absent", "--out", "joined", status=2).stderr
assert not Path("joined").exists()

passfuzz("merge", "a", "b", "--out", "joined")
total = stored("joined")["total"]
assert total["cases"] == 80 and total["edges"] == len(edges("a") | edges("b")) > len(edges("a"))
assert 0 < len(corpus("joined")) < len(corpus("a")) + len(corpus("b"))
assert fired("joined/corpus") >= fired("a/corpus", "b/corpus")
assert fired("joined") == fired("a", "b")
assert all(Path(row["example"]).exists() for row in lines("coverage", "joined") if row["example"])
