"""Uses a finding's folder as a maintainer would.

    handover.py paste FOLDER        runs the last commands of report.md in an empty folder
    handover.py regression FOLDER   runs regression.mlir under lit

Both exit as the commands do. With --mend OLD NEW, the pass OLD is first replaced by NEW.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

LIT_CONFIG = """
import os, lit.formats
config.name = "upstream"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.environment["PATH"] = os.environ["PATH"]
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
config.substitutions += [("%mlir_c_runner_utils", "{lib}/libmlir_c_runner_utils.so"),
                         ("%mlir_runner_utils", "{lib}/libmlir_runner_utils.so")]
"""


def blocks(report: str, language: str) -> list[str]:
    pattern = rf"^(`{{3,}}){language}\n(.*?)^\1$"
    return [match[2] for match in re.finditer(pattern, report, re.S | re.M)]


def paste(report: str, folder: Path, output: int | None = None) -> int:
    (folder / "repro.mlir").write_text(blocks(report, "mlir")[0])
    # In a group of its own, so that no tool outlives a timeout.
    with subprocess.Popen(["sh", "-c", blocks(report, "sh")[-1]], cwd=folder,
                          stdout=output, stderr=output, start_new_session=True) as shell:
        try:
            return shell.wait(timeout=120)
        except subprocess.TimeoutExpired:
            os.killpg(shell.pid, signal.SIGKILL)
            raise


def run_lit(test: str, folder: Path, output: int | None = None) -> int:
    tools = Path(shutil.which("mlir-runner") or "").resolve().parent
    (folder / "lit.cfg.py").write_text(LIT_CONFIG.format(lib=tools.parent / "lib"))
    (folder / "regression.mlir").write_text(test)
    return subprocess.call(["lit", "-v", "-j1", folder / "regression.mlir"], stdout=output)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["paste", "regression"])
    parser.add_argument("finding", type=Path)
    parser.add_argument("--mend", nargs=2, default=["", ""])
    options = parser.parse_args()
    name, run = ("report.md", paste) if options.action == "paste" else ("regression.mlir", run_lit)
    text = (options.finding / name).read_text().replace(*options.mend)
    with tempfile.TemporaryDirectory() as folder:
        return run(text, Path(folder))


if __name__ == "__main__":
    sys.exit(main())
