"""scripts/findings.py, on a copy of the project with a few findings."""

import json
import re
import shutil
from typing import Any

from common import SOURCE, Test

# MLIR 19 has the fault of the first, and not that of the second.
OLD, RECENT = "affine-loop-unroll-6b643576", "canonicalize-b58463af"


class FindingsTest(Test):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(SOURCE / "scripts", self.folder / "scripts")
        shutil.copy(SOURCE / "README.md", self.folder)
        shutil.copytree(SOURCE / "crashes" / OLD, self.folder / "crashes" / OLD)
        page = (SOURCE / "docs/findings.md").read_text()
        (self.folder / "docs").mkdir()
        self.write("docs/findings.md", re.sub(r"^\| \d+ \|.*\n", "", page, flags=re.M))
        self.findings("--add", str(SOURCE / "crashes" / RECENT))

    def findings(self, *arguments: str, status: int = 0) -> None:
        self.call(self.folder / "scripts/findings.py", *arguments, status=status)

    def load(self, name: str) -> Any:
        return json.loads((self.folder / "crashes" / name / "finding.json").read_text())

    def test_adds_a_reproducer_once(self) -> None:
        self.assertIn("2 plain faults", (self.folder / "README.md").read_text())
        self.findings("--add", str(SOURCE / "crashes" / RECENT), status=1)
        self.findings("--check")

    def test_a_join_keeps_the_reproducer(self) -> None:
        self.findings("--join", OLD, RECENT)
        self.assertIn(RECENT, self.load(OLD)["joined"])
        self.assertTrue((self.folder / "crashes" / OLD / f"{RECENT}.mlir").is_file())
        self.assertFalse((self.folder / "crashes" / RECENT).exists())

    def test_notes_what_another_version_lacks(self) -> None:
        self.findings("--newer", "mlir-opt-19")
        self.assertEqual(self.load(RECENT)["fixed_in"], 19)
        self.assertNotIn("fixed_in", self.load(OLD))
