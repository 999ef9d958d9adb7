"""What the package tests share. ctest says where the build is."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PASSFUZZ_BUILD", SOURCE / "build"))
MLIR_OPT = Path(os.environ.get("MLIR_BIN", "/usr/lib/llvm-22/bin"), "mlir-opt")
PASSFUZZ = BUILD / "bin/passfuzz"
PLANTED = f"--load-pass-plugin={BUILD}/tests/PlantedPasses.so"


class Test(unittest.TestCase):
    """Runs commands in a scratch folder of its own."""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def call(self, *command: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=600
        )
        self.assertEqual(done.returncode, status, done.stdout[-3000:] + done.stderr[-3000:])
        self.assertNotIn("internal error", done.stderr)
        return done

    def ask(self, *command: str | Path, status: int = 0) -> Any:
        """The one line that `command` prints with --json."""
        return json.loads(self.call(*command, "--json", status=status).stdout)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text)
        return path
