#!/usr/bin/env python3
"""Check that each finding in crashes/ still shows, in passfuzz and with stock tools."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# A pass that uses freed IR may die, or live to leave it to the verifier.
KINDS = {"crash": "dies", "invalid-ir": "dies", "hang": "hangs",
         "miscompile": "wrong code", "lowering": "wrong code"}


def handover(action, folder):
    helper = Path(__file__).parent.parent / "cli/helpers/handover.py"
    return subprocess.run([sys.executable, helper, action, folder], capture_output=True, text=True)


def problems(passfuzz, folder, listing):
    saved = json.loads((folder / "finding.json").read_text())
    run = subprocess.run([passfuzz, "replay", "--json", folder], capture_output=True, text=True)
    rows = [json.loads(line) for line in run.stdout.splitlines()]
    if run.returncode != 1 or len(rows) != 1:
        yield f"replay exits {run.returncode}: {run.stdout} {run.stderr}"
    elif (KINDS[rows[0]["verdict"]], rows[0]["pass"]) != (KINDS[saved["verdict"]], saved["pass"]):
        yield f"replay says {rows[0]['verdict']} in {rows[0]['pass']}"
    if saved["evidence"] == "jit":
        script = subprocess.run(["bash", folder / "repro.sh"], capture_output=True, text=True)
        if script.returncode != 1:
            yield f"repro.sh exits {script.returncode}: {script.stdout} {script.stderr}"
    if (folder / "regression.mlir").exists() and not saved["flaky"]:
        # Where only the interpreter shows the fault, the commands print the wrong IR and succeed.
        pasted = handover("paste", folder)
        if (pasted.returncode != 0) != (saved["evidence"] == "jit"):
            yield f"the pasted report exits {pasted.returncode}: {pasted.stdout} {pasted.stderr}"
        if "FAIL: " not in handover("regression", folder).stdout:
            yield "regression.mlir does not fail"
    if f"crashes/{folder.name}" not in listing:
        yield "docs/findings.md does not list it"


def main():
    passfuzz, root = sys.argv[1], Path(sys.argv[2])
    os.environ["PATH"] = sys.argv[3] + os.pathsep + os.environ["PATH"]
    listing = (root / "docs/findings.md").read_text()
    folders = sorted(path.parent for path in root.glob("crashes/*/finding.json"))
    # Freed memory is overwritten at once, so that a use of it shows every time.
    os.environ["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0:glibc.malloc.perturb=165"
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    with ThreadPoolExecutor(os.cpu_count()) as cores:
        results = cores.map(lambda folder: list(problems(passfuzz, folder, listing)), folders)
    failed = 0
    for folder, found in zip(folders, results):
        failed += bool(found)
        for problem in found:
            print(f"{folder.name}: {problem}")
    print(f"{len(folders) - failed} passed, {failed} failed")
    return 0 if folders and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
