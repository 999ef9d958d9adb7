#!/usr/bin/env python3
"""Check that each finding in crashes/ still shows, in passfuzz and with stock tools.

    replay_crashes.py PASSFUZZ SOURCE LLVM_TOOLS [END_OF_ID...]
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "cli/helpers"))
import handover  # noqa: E402

# A pass that uses freed IR may die, or live to leave it to the verifier.
KINDS = {"crash": "dies", "invalid-ir": "dies", "hang": "hangs", "unsound": "unsound",
         "miscompile": "wrong code", "lowering": "wrong code"}
# LLVM cannot compile these for a host with AVX-512.
HOST_DEPENDENT = ("138b8be3", "9f971b77", "bcf09855")


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


def in_scratch(action, text):
    with tempfile.TemporaryDirectory() as scratch:
        return action(text, Path(scratch), subprocess.DEVNULL)


def replay(passfuzz, folder, saved):
    """The reproducer and the report each show the fault."""
    replayed = run(passfuzz, "replay", "--json", folder, folder / "report.md")
    rows = [json.loads(line) for line in replayed.stdout.splitlines()]
    found = [(KINDS.get(row["verdict"], row["verdict"]), row.get("pass")) for row in rows]
    if found != [(KINDS[saved["verdict"]], saved["pass"])] * 2:
        yield f"replay says {found} of the reproducer and the report: {replayed.stderr}"


def replay_forms(passfuzz, folder, saved):
    """Each joined id has a reproducer that fails."""
    forms = [folder / f"{name}.mlir" for name in saved["joined"]]
    replayed = run(passfuzz, "replay", "--json", *forms)
    verdicts = [json.loads(line)["verdict"] for line in replayed.stdout.splitlines()]
    if len(verdicts) != len(forms) or not set(verdicts) <= set(KINDS):
        yield f"replay says {verdicts} of its forms: {replayed.stderr}"


def derive(passfuzz, folder, saved):
    """The script and the regression test, which crashes/ leaves out, fail."""
    with tempfile.TemporaryDirectory() as out:
        run(passfuzz, "reduce", folder, "--out", out)
        derived = Path(out) / folder.name
        if saved["evidence"] == "jit":
            script = run("bash", derived / "repro.sh")
            if script.returncode != 1:
                yield f"repro.sh exits {script.returncode}: {script.stdout} {script.stderr}"
            if folder.name.endswith(HOST_DEPENDENT) and "dies" in script.stdout:
                yield f"repro.sh takes a death for the fault: {script.stdout}"
        if in_scratch(handover.run_lit, (derived / "regression.mlir").read_text()) != 1:
            yield "regression.mlir does not fail"


def problems(passfuzz, folder, is_sampled):
    saved = json.loads((folder / "finding.json").read_text())
    report = (folder / "report.md").read_text()
    yield from replay(passfuzz, folder, saved)
    if saved["joined"]:
        yield from replay_forms(passfuzz, folder, saved)
    # Where only the interpreter shows the fault, the command prints the wrong IR and succeeds.
    # For a false claim there is then no command.
    status = in_scratch(handover.paste, report) if handover.blocks(report, "sh") else 0
    if (status != 0) != (saved["evidence"] == "jit"):
        yield f"the pasted report exits {status}"
    if is_sampled or folder.name.endswith(HOST_DEPENDENT):
        yield from derive(passfuzz, folder, saved)
    if len("[mlir] " + saved["title"]) > 100:
        yield "its title is too long"
    if saved["flaky"]:
        yield "it is flaky"


def lasting_problems(passfuzz, folder, is_sampled):
    """What a pass does with stray memory follows its addresses, so it gets three runs to die."""
    verdict = json.loads((folder / "finding.json").read_text())["verdict"]
    for _ in range(3 if KINDS[verdict] == "dies" else 1):
        if not (found := list(problems(passfuzz, folder, is_sampled))):
            break
    return found


def main():
    passfuzz, root = sys.argv[1], Path(sys.argv[2])
    os.environ["PATH"] = sys.argv[3] + os.pathsep + os.environ["PATH"]
    folders = sorted(path.parent for path in root.glob("crashes/*/finding.json"))
    sample = set(folders[::16])
    folders = [folder for folder in folders if folder.name.endswith(tuple(sys.argv[4:]) or "")]
    # Freed memory is overwritten at once, so that a use of it shows every time.
    os.environ["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0:glibc.malloc.perturb=165"
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    failed = subprocess.call([root / "scripts/findings.py", "--check"])
    with ThreadPoolExecutor(os.cpu_count()) as cores:
        results = cores.map(
            lambda folder: lasting_problems(passfuzz, folder, folder in sample), folders)
        for folder, found in zip(folders, results):
            failed += bool(found)
            for problem in found:
                print(f"{folder.name}: {problem}", flush=True)
    print(f"{len(folders) - failed} passed, {failed} failed")
    return 0 if folders and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
