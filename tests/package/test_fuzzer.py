"""passfuzz-fuzzer, as libFuzzer's users and ClusterFuzz meet it."""

import json
import shutil
import sys
from pathlib import Path

from common import BUILD, PASSFUZZ, PLANTED, SOURCE, Test

FUZZER = BUILD / "bin/passfuzz-fuzzer"
# With this seed, the first crash is not minimal already.
QUICK = ["-seed=2", "-runs=150", "--generator=affine", "--stage=source", PLANTED]
CRASHED = 77  # libFuzzer's exit status.
FAULTS = {
    "planted-wrong-result": "miscompile",
    "planted-crash": "crash",
    "planted-invalid-ir": "invalid-ir",
}


class FuzzerTest(Test):
    def crash_file(self, name: str) -> Path:
        log = self.call(
            FUZZER, *QUICK, f"--pass={name}", f"-exact_artifact_path={name}", status=CRASHED
        ).stderr
        self.assertIn(f"\nASSERTION FAILED: FuzzerHash={FAULTS[name]}:{name}\n", log)
        return self.folder / name

    def make_known(self, name: str) -> Path:
        """Leaves the finding of a planted pass in known/, and gives its finding.json."""
        self.call(PASSFUZZ, "run", PLANTED, "--pass", name, "--generator", "affine",
                  "--stage", "source", "--seed", "2", "--jobs", "1", "--no-seeds",
                  "--runs", "2000", "--stop-at-first", "--out", "known", status=1)
        return next(self.folder.glob(f"known/crashes/{name}-*/finding.json"))

    def test_aborts_on_a_finding_that_replay_reads(self) -> None:
        for name, verdict in FAULTS.items():
            with self.subTest(name):
                row = self.ask(PASSFUZZ, "replay", PLANTED, self.crash_file(name), status=1)
                self.assertEqual(row["verdict"], verdict)

    def test_minimize_crash_and_reduce_keep_the_fault(self) -> None:
        name = "planted-wrong-result"
        crash = self.crash_file(name)
        self.call(FUZZER, *QUICK, f"--pass={name}", "-runs=15", "-minimize_crash=1",
                  "-exact_artifact_path=minimized", crash)
        self.call(PASSFUZZ, "reduce", PLANTED, crash, "-o", "reduced", status=1)
        self.assertLess((self.folder / "minimized").stat().st_size, crash.stat().st_size)
        for result in "minimized", "reduced":
            row = self.ask(PASSFUZZ, "replay", PLANTED, result, status=1)
            self.assertEqual(row["verdict"], "miscompile")

    def test_goes_on_after_a_known_crash_whatever_its_traits(self) -> None:
        name = "planted-crash"
        path = self.make_known(name)
        command = [FUZZER, *QUICK, "-runs=30", f"--pass={name}", "--known=known"]
        self.call(*command)
        path.write_text(json.dumps(json.loads(path.read_text()) | {"traits": ["tosa.abs"]}))
        self.call(*command)

    def test_a_known_finding_that_no_longer_fails_hides_nothing(self) -> None:
        name = "planted-crash"
        repro = self.make_known(name).with_name("repro.mlir")
        repro.write_text(repro.read_text().replace("arith.add", "arith.mul"))
        log = self.call(FUZZER, *QUICK, f"--pass={name}", "--known=known", status=CRASHED).stderr
        self.assertIn(f"FuzzerHash=crash:{name}", log)

    def test_takes_its_focus_from_its_name_and_findings_from_its_folder(self) -> None:
        name = "planted-patterns"
        target = self.folder / f"some--where/bin/passfuzz-fuzzer--affine-{name}"
        target.parent.mkdir(parents=True)
        shutil.copy(FUZZER, target)
        (target.parents[1] / "lib").symlink_to(BUILD / "lib")
        command = [target, PLANTED, "--stage=source", "-seed=1", "-runs=150"]
        self.assertIn(f"FuzzerHash=miscompile:{name}", self.call(*command, status=CRASHED).stderr)
        shutil.move(self.make_known(name).parent, target.parent / "known")
        self.call(*command)

    def test_merges_forks_and_shrugs_off_arbitrary_bytes(self) -> None:
        sound = [FUZZER, *QUICK, "--pass=planted-sound-commute", "-runs=60"]
        for name in "corpus", "merged":
            (self.folder / name).mkdir()
        self.call(*sound, "corpus")
        cases = len(list(self.folder.glob("corpus/*")))
        self.assertGreater(cases, 0)
        self.call(sys.executable, SOURCE / "scripts/arbitrary_bytes.py", "--count", "500",
                  "--cases", "corpus", "bytes")
        self.call(*sound, "-runs=0", "bytes")
        self.call(*sound, "-runs=-1", "-merge=1", "merged", "corpus")
        self.assertIn(len(list(self.folder.glob("merged/*"))), range(1, cases + 1))
        log = self.call(FUZZER, *QUICK, "-runs=-1", "--pass=planted-crash", "-fork=1",
                        status=CRASHED).stderr
        self.assertIn("FuzzerHash=crash:planted-crash", log)

    def test_fuzzes_a_schedule(self) -> None:
        (self.folder / "corpus").mkdir()
        (self.folder / "schedule.mlir").write_text("""
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.apply_cse to %root : !transform.any_op
    transform.yield
  }
}""")
        self.call(FUZZER, "-seed=1", "-runs=20", "--generator=affine", "--stage=source",
                  "--schedule=schedule.mlir", "corpus")
        self.assertTrue(any("transform.apply_cse" in case.read_text()
                            for case in self.folder.glob("corpus/*")))

    def test_refuses_bad_flags(self) -> None:
        for flag, cause in [("--pass=nonesuch", "unknown pass"), ("--stage=x", "stage"),
                            ("--known=missing", "missing"), ("--pas=cse", "unknown flag")]:
            with self.subTest(flag):
                self.assertIn(cause, self.call(FUZZER, flag, status=2).stderr)
