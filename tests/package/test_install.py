"""Installs passfuzz, moves the prefix, and builds examples/out-of-tree against it."""

import os
from pathlib import Path

from common import BUILD, SOURCE, Test

PASS = "example-reduce-strength"
TWICE = """func.func @f(%x: i32) -> i32 {
  %y = "example.twice"(%x) : (i32) -> i32
  return %y : i32
}"""


class InstallTest(Test):
    def catches_the_bug(self, out: str, *command: str | Path) -> Path:
        """Gives the finding's folder."""
        summary = self.ask(*command, "--pass", PASS, "--generator", "affine", "--stage", "source",
                           "--no-seeds", "--seed", "1", "--jobs", "1", "--runs", "50000",
                           "--stop-at-first", "--out", out, status=1)
        (finding,) = summary["findings"]
        self.assertEqual((finding["verdict"], finding["pass"]), ("miscompile", PASS))
        self.assertIn("arith.remsi", (self.folder / finding["path"] / "repro.mlir").read_text())
        return self.folder / str(finding["path"])

    def catches_the_bug_on_its_own_op(self, out: str, *command: str | Path) -> Path:
        """The catalogue entry, the recipe, the meaning and the lowering all take part."""
        summary = self.ask(*command, "--pass", "example-combine", "--no-seeds", "--seed", "1",
                           "--jobs", "1", "--runs", "5000", "--stop-at-first", "--out", out,
                           status=1)
        (finding,) = summary["findings"]
        self.assertEqual((finding["verdict"], finding["pass"]), ("miscompile", "example-combine"))
        folder = self.folder / str(finding["path"])
        self.assertEqual((folder / "repro.mlir").read_text().count("example.twice"), 2)
        return folder

    def test_the_example_is_caught(self) -> None:
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "prefix")
        # Libraries that were built with a sanitizer need its runtime.
        flags = os.environ.get("PASSFUZZ_CXX_FLAGS", "")
        self.call("cmake", "-S", SOURCE / "examples/out-of-tree", "-B", "example", "-G", "Ninja",
                  f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_EXE_LINKER_FLAGS={flags}")
        self.call("cmake", "--build", "example", "-j1")
        passfuzz, linked = prefix / "bin/passfuzz", self.folder / "example/example-fuzz"
        plugin = self.folder / "example/libExamplePlugin.so"
        passes, dialects = f"--load-pass-plugin={plugin}", f"--load-dialect-plugin={plugin}"
        models = f"--load-model-plugin={self.folder}/example/libExampleModel.so"

        with self.subTest("the instrumented MLIR comes from the prefix"):
            for library in prefix.glob("lib/passfuzz/libMLIR.so*"):
                for program in passfuzz, linked:
                    line = self.call("ldd", program).stdout.split(f"{library.name} => ")[1]
                    self.assertTrue(library.samefile(line.split(" (")[0]))

        with self.subTest("linked in"):
            self.catches_the_bug("linked", linked, "run")

        with self.subTest("in a libFuzzer target"):
            case = next(self.folder.glob("linked/crashes/*/original.mlir"))
            log = self.call("example/example-target", f"--pass={PASS}", case, status=77).stderr
            self.assertIn(f"FuzzerHash=miscompile:{PASS}", log)

        with self.subTest("as a plugin, and then with stock tools"):
            finding = self.catches_the_bug("loaded", passfuzz, "run", passes)
            self.call(finding / "repro.sh", status=1)

        with self.subTest("its own op, linked in and from a model plugin"):
            self.catches_the_bug_on_its_own_op("own-linked", linked, "run")
            finding = self.catches_the_bug_on_its_own_op(
                "own-loaded", passfuzz, "run", passes, dialects, models)
            self.call(finding / "repro.sh", status=1)

        with self.subTest("its own analysis"):
            summary = self.ask(passfuzz, "run", passes, dialects, models, "--analysis",
                               "example-even", "--no-seeds", "--seed", "1", "--jobs", "1", "--runs",
                               "3000", "--stop-at-first", "--out", "even", status=1)
            (even,) = summary["findings"]
            self.assertEqual(even["verdict"], "unsound")
            self.assertIn("parity of arith.addi", str(even["title"]))
            self.call(self.folder / str(even["path"]) / "repro.sh", status=1)

        with self.subTest("the plugin's edges guide the search"):
            # Without the instrumented MLIR, no other code has counters.
            for library in prefix.glob("lib/passfuzz/libMLIR.so*"):
                library.unlink()
            summary = self.ask(passfuzz, "run", passes, "--pass", PASS, "--generator", "tosa",
                               "--stage", "source", "--no-seeds", "--seed", "1", "--jobs", "1",
                               "--runs", "5", "--out", "guided", "--fail-if-untested=false")
            self.assertGreater(summary["edges"], 0)
            self.assertTrue(list(self.folder.glob("guided/corpus/*")))

        with self.subTest("its dialect"):
            replay = ["replay", "--pass", PASS, self.write("twice.mlir", TWICE)]
            self.assertIn("unregistered", self.call(passfuzz, *replay, passes, status=2).stderr)
            row = self.ask(passfuzz, *replay, passes, dialects, status=3)
            self.assertTrue(row["changed"])
            self.assertIn("example.twice", row["reason"])
            for command in [passfuzz, *replay, passes, dialects, models], [linked, *replay]:
                self.assertEqual(self.ask(*command)["verdict"], "agree")

        with self.subTest("a library that is no model plugin"):
            refused = self.call(passfuzz, *replay, f"--load-model-plugin={plugin}", status=2)
            self.assertIn("passfuzzGetModelPluginInfo", refused.stderr)

        with self.subTest("the installed headers, and the first forms of the entry points"):
            self.call("cmake", "-S", SOURCE / "tests/package/headers", "-B", "headers", "-G",
                      "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
            self.call("cmake", "--build", "headers")
