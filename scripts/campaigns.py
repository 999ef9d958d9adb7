"""Running passfuzz, for the benchmark scripts."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests/cli/cases"
# Set PASSFUZZ_BUILD to measure another build beside this one.
BUILD = Path(os.environ.get("PASSFUZZ_BUILD", ROOT / "build"))
PASSFUZZ = BUILD / "bin" / "passfuzz"
TOOLS = Path("/usr/lib/llvm-22")
PLANTED = ["--load-pass-plugin", str(BUILD / "tests" / "PlantedPasses.so")]

Json = dict[str, Any]


@dataclass
class Campaign:
    summary: Json
    """The closing line of `run --json`."""
    statistics: Json
    """Its campaign.json."""


def header(case: Path, name: str) -> str:
    """A label of a case of `CASES`."""
    found = re.search(f"^// {name}: (.*?)\\s*$", case.read_text(), re.MULTILINE)
    return found.group(1) if found else ""


def json_lines(*arguments: str | Path) -> list[Json]:
    run = subprocess.run([PASSFUZZ, *arguments, "--json"], stdout=subprocess.PIPE, text=True)
    if run.returncode not in (0, 1, 3):
        raise SystemExit(f"passfuzz {arguments[0]} failed with status {run.returncode}")
    return [json.loads(line) for line in run.stdout.splitlines()]


def run_campaign(arguments: Sequence[str], build: Path = BUILD) -> Campaign:
    """Fuzz without seeds in a fresh folder."""
    with tempfile.TemporaryDirectory() as out:
        command = [str(build / "bin/passfuzz"), "run", "--no-seeds", "--json", "--out", out]
        command += arguments
        run = subprocess.run(command, capture_output=True, text=True)
        if run.returncode not in (0, 1, 3):
            raise SystemExit(f"{' '.join(command)} failed: {run.stderr}")
        statistics = json.loads(Path(out, "campaign.json").read_text())
        return Campaign(json.loads(run.stdout), statistics)


def first_finding(name: str, arguments: Sequence[str], build: Path = BUILD) -> Json | None:
    """The first finding that a one-core campaign on the pass `name` blames on it."""
    campaign = run_campaign(["--pass", name, "--jobs", "1", "--stop-at-first", *arguments], build)
    findings: list[Json] = [f for f in campaign.summary["findings"] if f["pass"] == name]
    return min(findings, key=lambda finding: float(finding["seconds"])) if findings else None


def planted_faults(plugin: str = PLANTED[1]) -> list[str]:
    """The names of the test plugin's subtle faults."""
    listing = subprocess.run(
        ["mlir-opt-22", f"{PLANTED[0]}={plugin}", "--list-passes"],
        check=True, stdout=subprocess.PIPE, text=True).stdout
    names = {word.lstrip("-") for word in listing.split()}
    return sorted(name for name in names if name.startswith("planted-") and name[8].isdigit())
