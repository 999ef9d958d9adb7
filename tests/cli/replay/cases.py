"""Each program of ../cases gets its labelled verdict and its right value."""

# RUN: %python %s %cases %if mlir-22.1.8 %{ all %} %else %{ sound %}

import json
import math
import subprocess
import sys
from pathlib import Path


def headers(text):
    comments = (line[3:] for line in text.splitlines() if line.startswith("// "))
    return dict(comment.split(": ", 1) for comment in comments if ": " in comment)


def is_right(value, label, may_be_open, is_tosa):
    if value is None:
        return may_be_open
    if isinstance(value, int):
        return str(value) == label
    value, label = float(value), float(label)
    if value == label == 0:
        return is_tosa or str(value) == str(label)  # TOSA allows either zero.
    return str(value) == str(label) or math.isclose(value, label, rel_tol=1e-5)


def complaint(path):
    text = path.read_text()
    labels = headers(text)
    replay = subprocess.run(
        ["passfuzz", "replay", "--json", "--pass", labels["pipeline"], "--stage", labels["stage"],
         path], capture_output=True, text=True)
    if len(replay.stdout.splitlines()) != 1:
        return "not one verdict: " + replay.stdout + replay.stderr
    answer = json.loads(replay.stdout)
    if answer["verdict"] not in labels["verdict"].split():
        return f"{answer['verdict']}, not {labels['verdict']}: {answer['reason']}"
    if "right" in labels and answer["verdict"] in ("agree", "miscompile", "lowering"):
        values, right = sum(answer["reference"], []), labels["right"].replace("|", " ").split()
        if len(values) != len(right) or not all(
                is_right(*pair, "open" in labels, "tosa." in text) for pair in zip(values, right)):
            return f"the reference gives {values}, not {labels['right']}"
    return None


paths = sorted(Path(sys.argv[1]).rglob("*.mlir"))
assert len(paths) > 150
if sys.argv[2] == "sound":
    # Another release may have mended a fault, but it must raise no false alarm.
    paths = [path for path in paths
             if set(headers(path.read_text())["verdict"].split()) <= {"agree", "undefined"}]
sys.exit("\n".join(f"{path.name}: {why}" for path in paths if (why := complaint(path))) or None)
