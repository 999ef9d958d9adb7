#!/usr/bin/env python3
"""Runs clang-tidy on the given sources, from the project's root.

clang-tidy spends ten seconds on MLIR's headers for each translation unit, and two on
our code. So sources are checked several to a unit. Where they do not compile together,
as when two have a private function of one name, the unit is split.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

UNIT_SIZE = 20
# The name that a line at the top level defines, and a test's name.
DEFINITION = re.compile(
    r"^(?:struct|class|enum class) (\w+)|^TEST\w*\((.*)\)|^\w[^(=\n]*? [*&]?(\w+)(?:\[\])? ?[(=]",
    re.MULTILINE,
)


def private_names(source: Path) -> set[str]:
    scope = source.parts[1] if source.parts[0] == "dialects" else ""
    return {f"{scope}:{''.join(name)}" for name in DEFINITION.findall(source.read_text("utf-8"))}


def group(sources: list[Path]) -> list[list[Path]]:
    """Units whose sources are of one kind, and seem to define different names."""
    units: list[tuple[str, set[str], list[Path]]] = []
    for source in sources:
        kind = source.parts[0] if source.parts[0] in ("dialects", "tests") else ""
        names = private_names(source)
        for unit_kind, taken, members in units:
            if unit_kind == kind and len(members) < UNIT_SIZE and not taken & names:
                taken |= names
                members.append(source)
                break
        else:
            units.append((kind, names, [source]))
    return [members for _, _, members in units]


def tidy(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def check(unit: list[Path], flags: dict[Path, list[str]]) -> str:
    """The complaints about `unit`; empty if there are none."""
    if len(unit) == 1:
        run = tidy("-p", "build", str(unit[0]))
    else:
        searched = {f for s in unit for f in flags[s] if f.startswith(("-I", "-D"))}
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
            joined.writelines(f'#include "{source.resolve()}"\n' for source in unit)
            joined.flush()
            run = tidy(joined.name, "--", *flags[unit[0]], *searched, "-w", "-ferror-limit=0")
        errors = re.findall(r"^(.*?):\d+:\d+: .*\[clang-diagnostic-error\]", run.stdout, re.M)
        if errors:
            failed = [source for source in unit if str(source.resolve()) in errors]
            if not 0 < len(failed) < len(unit):
                failed = unit[::2]
            return check(failed, flags) + check([s for s in unit if s not in failed], flags)
    return run.stdout + run.stderr if run.returncode else ""


def main() -> int:
    flags = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text("utf-8")):
        words = shlex.split(entry["command"])
        if any(word.endswith(".pch") for word in words):
            flags[Path(os.path.relpath(entry["file"]))] = words[1:words.index("-o")]
    sources = [Path(name) for name in sys.argv[1:]]
    units = group([s for s in sources if s in flags]) + [[s] for s in sources if s not in flags]
    is_clean = True
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for complaints in pool.map(lambda unit: check(unit, flags), units):
            print(complaints, end="", flush=True)
            is_clean &= not complaints
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
