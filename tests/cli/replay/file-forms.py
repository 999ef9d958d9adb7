"""One program gives one answer, however it was saved, pasted or piped."""

# RUN: %python %s %t %inputs/add.mlir

import json
import subprocess
import sys
from pathlib import Path

from campaign import PLANTED, enter_scratch

enter_scratch()
text = Path(sys.argv[2]).read_text()


def convert(*flags):
    return subprocess.check_output(["mlir-opt", sys.argv[2], *flags])


def replay(name, stdin=None):
    return subprocess.run(
        ["passfuzz", "replay", "--json", PLANTED, "--pass", "planted-wrong-result", name],
        input=stdin, capture_output=True)


forms = {
    "plain": text.encode(),
    "crlf": text.replace("\n", "\r\n").encode(),
    "bom": text.encode("utf-8-sig"),
    "utf-16": text.encode("utf-16"),
    "no-break-spaces": text.replace(" ", "\u00a0").encode(),
    "no-last-newline": text.rstrip().encode(),
    "latin-1-comment": ("// na\u00efve\n" + text).encode("latin-1"),
    "fenced": f"```mlir\n{text}```\n".encode(),
    "generic": convert("--mlir-print-op-generic", "--mlir-print-debuginfo"),
    "bytecode": convert("--emit-bytecode"),
}
for name, contents in forms.items():
    Path(name).write_bytes(contents)
    for file, run in [(name, replay(name)), ("<stdin>", replay("-", contents))]:
        assert run.returncode == 1, (name, run)
        answer = json.loads(run.stdout)
        assert (answer["file"], answer["reference"], answer["with"]) == (file, [[42]], [[38]]), run

refusals = {
    "holds no program": b"// Only a comment.\n",
    "neither text nor MLIR bytecode": text.encode("utf-16-le"),
    "<stdin>:4: ": text.replace("addi %a, %b", "addi %a, %c").encode(),
    "<stdin>": forms["bytecode"][:60],
}
for cause, contents in refusals.items():
    run = replay("-", contents)
    assert (run.returncode, run.stdout) == (2, b"") and cause in run.stderr.decode(), (cause, run)
