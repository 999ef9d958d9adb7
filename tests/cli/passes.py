"""The catalogue is broad, and each pass takes each option that it lists."""

# RUN: %python %s %t

import json
import subprocess
from pathlib import Path

from campaign import enter_scratch

enter_scratch()
entries = [json.loads(line)
           for line in subprocess.check_output(["passfuzz", "passes", "--json"]).splitlines()]
names = [entry["pass"] for entry in entries]
assert len(set(names)) == len(names) >= 60, names
listing = subprocess.check_output(["passfuzz", "passes"], text=True)
assert [line.split()[0] for line in listing.splitlines()] == names
assert all(entry["generators"] and entry["stages"] for entry in entries)
assert entries[names.index("math-expand-ops")]["rounding"] == "approximated"

calls = names + [f"{entry['pass']}{{{spelling}}}"
                 for entry in entries for choice in entry["options"] for spelling in choice]
assert len(calls) > len(names) + 50

# A pipeline is resolved, and its options parsed, before any file is read.
Path("comment.mlir").write_text("// No pass gets to run.\n")
run = subprocess.run(["passfuzz", "replay", "--pass", ",".join(calls), "comment.mlir"],
                     capture_output=True, text=True)
assert run.stderr == "passfuzz: error: comment.mlir holds no program\n", run.stderr
