"""--opt-tool, with scripts around the stock mlir-opt, and with MLIR 19's."""

import os
from pathlib import Path

from common import MLIR_OPT, PASSFUZZ, PLANTED, Test

ADD = """func.func @add(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}"""
MOD_OF_FLOORDIV = """func.func @f(%n: index) -> index {
  %r = affine.apply affine_map<(d0) -> (((d0 - (d0 + 1)) floordiv 3) mod 3)>(%n)
  return %r : index
}"""
MLIR_19 = os.environ.get("MLIR19_OPT", "mlir-opt-19")


class OptToolTest(Test):
    def tool(self, before: str = "") -> Path:
        path = self.write("tool", f'#!/bin/bash\n{before}\nexec "{MLIR_OPT}" "{PLANTED}" "$@"\n')
        path.chmod(0o755)
        return path

    def verdict(self, tool: str | Path, name: str, program: str, status: int) -> str:
        row = self.ask(PASSFUZZ, "replay", "--opt-tool", tool, "--pass", name,
                       self.write("case.mlir", program), status=status)
        return str(row["verdict"])

    def test_tells_the_ways_of_failing_apart(self) -> None:
        for name, verdict, status in [
            ("cse", "agree", 0),
            ("planted-wrong-result", "miscompile", 1),
            ("planted-crash", "crash", 1),
            ("planted-invalid-ir", "invalid-ir", 1),
            ("planted-decline", "declined", 0),
        ]:
            with self.subTest(name):
                self.assertEqual(self.verdict(self.tool(), name, ADD, status), verdict)

    def test_a_program_that_the_tool_cannot_read_is_unsupported(self) -> None:
        tool = self.tool("exec < <(sed s/arith.addi/arith.plus/)")
        self.assertEqual(self.verdict(tool, "planted-crash", ADD, 3), "unsupported")

    def test_a_campaign_starts_the_tool_once_for_many_cases(self) -> None:
        summary = self.ask(
            PASSFUZZ, "run", "--opt-tool", self.tool(f'echo >> "{self.folder}/starts"'),
            "--pass", "cse", "--generator", "affine", "--stage", "source", "--no-seeds",
            "--runs", "99", "--seed", "1", "--jobs", "1")
        self.assertEqual(summary["cases"], 99)
        self.assertGreater(summary["compared"], 0)
        self.assertLess(len((self.folder / "starts").read_text()), 25)

    def test_shows_a_fault_that_mlir_19_had(self) -> None:
        name = "affine-simplify-structures"
        self.assertEqual(self.verdict(MLIR_19, name, MOD_OF_FLOORDIV, 1), "miscompile")
        self.assertEqual(self.verdict(MLIR_OPT, name, MOD_OF_FLOORDIV, 0), "agree")
