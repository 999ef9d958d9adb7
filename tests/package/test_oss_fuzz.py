"""The command lines of OSS-Fuzz and ClusterFuzz, and the build script that they run.

The lines are those of OSS-Fuzz's infra/base-images/base-runner/{run_fuzzer,reproduce,
bad_build_check} and of ClusterFuzz's bot/fuzzers/libfuzzer.py and libFuzzer/engine.py.
"""

import configparser
import os
import subprocess

from common import BUILD, PLANTED, SOURCE, Test

FUZZER = [BUILD / "bin/passfuzz-fuzzer", PLANTED, "--generator=affine", "--stage=source"]
SOUND = [*FUZZER, "--pass=planted-sound-commute"]
FAULTY = [*FUZZER, "--pass=planted-wrong-result"]
LIMITS = ["-rss_limit_mb=2560", "-timeout=25"]
CRASHED = 77


def target_options():
    options = configparser.ConfigParser()
    options.read(SOURCE / "oss-fuzz/target.options")
    return [f"-{key}={value}" for key, value in options["libfuzzer"].items()]


class ProjectTest(Test):
    def test_licence_headers(self):
        # As OSS-Fuzz's infra/presubmit.py looks for them.
        for name in "Dockerfile", "build.sh", "project.yaml":
            self.assertIn("http://www.apache.org/licenses/LICENSE-2.0",
                          (SOURCE / "oss-fuzz" / name).read_text())


class CommandLineTest(Test):
    def folders(self, *names):
        for name in names:
            (self.folder / name).mkdir()

    def test_check_build(self):
        for line in (["--", "-seed=1337", "-runs=4"],
                     ["--", *LIMITS, "-seed=1337", "-runs=4", *target_options()]):
            log = self.call(*SOUND, *line).stderr
            self.assertIn("Done 4 runs", log)
            self.assertNotIn("ERROR: no interesting inputs were found", log)

    def test_fuzzing_and_merging(self):
        self.folders("new", "corpus", "merged", "artifacts")
        self.call(*SOUND, "--", *LIMITS, "-seed=1", "-runs=30", "corpus", *target_options())
        self.assertTrue(list(self.folder.glob("corpus/*")))
        log = self.call(*SOUND, *LIMITS, *target_options(), "-use_value_profile=1",
                        "-artifact_prefix=artifacts/", "-max_total_time=600",
                        "-print_final_stats=1", "-seed=2", "-runs=60", "new", "corpus").stderr
        self.assertIn("stat::number_of_executed_units: 60", log)
        # ClusterFuzz merges in two steps, which share a control file.
        for inputs in ["corpus"], ["corpus", "new"]:
            self.call(*SOUND, *LIMITS, "-merge=1", "-artifact_prefix=artifacts/",
                      "-merge_control_file=control", "merged", *inputs)
        self.assertTrue(list(self.folder.glob("merged/*")))

    def test_reproducing_and_minimizing(self):
        self.folders("artifacts")
        self.call(*FAULTY, "--", *LIMITS, "-seed=2", "-runs=2000", "-artifact_prefix=artifacts/",
                  *target_options(), status=CRASHED)
        (crash,) = self.folder.glob("artifacts/crash-*")
        signature = "FuzzerHash=miscompile:planted-wrong-result"
        for line in (["--", *LIMITS, "-runs=100", crash, *target_options()],
                     [*LIMITS, "-runs=100", crash]):
            self.assertIn(signature, self.call(*FAULTY, *line, status=CRASHED).stderr)
        # -runs stands in for the -max_total_time that bounds each step there.
        self.call(*FAULTY, "--", *LIMITS, "-seed=1", "-runs=15", "-exact_artifact_path=minimized",
                  "-minimize_crash=1", "-artifact_prefix=artifacts/", crash)
        self.assertLess((self.folder / "minimized").stat().st_size, crash.stat().st_size)
        self.assertIn(signature, self.call(*FAULTY, "--", "minimized", status=CRASHED).stderr)


class BuildScriptTest(Test):
    def configure_llvm(self, sanitizer):
        """Runs build.sh as far as LLVM's configuration, with tools that only log."""
        tools = self.folder / "tools"
        (self.folder / "src/llvm-project").mkdir(parents=True, exist_ok=True)
        tools.mkdir(exist_ok=True)
        for name, body in [("ninja", ""), ("cmake", 'echo "$@"; [[ $* != *llvm-project* ]]')]:
            (tools / name).write_text(f"#!/bin/bash\n{body}\n")
            (tools / name).chmod(0o755)
        return subprocess.run([SOURCE / "oss-fuzz/build.sh"], capture_output=True, text=True, env={
            "PATH": f"{tools}:{os.environ['PATH']}", "SANITIZER": sanitizer, "CXXFLAGS": "",
            **{name: str(self.folder / name.lower()) for name in ("SRC", "WORK", "OUT")}})

    def test_llvm_gets_the_sanitizer_that_was_asked_for(self):
        for sanitizer, flag in [("address", "Address"), ("undefined", "Undefined"),
                                ("coverage", ""), ("none", "")]:
            with self.subTest(sanitizer):
                configured = self.configure_llvm(sanitizer)
                self.assertIn(f"-DLLVM_USE_SANITIZER={flag} ", configured.stdout)
        self.assertIn("SANITIZER=memory is not supported", self.configure_llvm("memory").stderr)

    def test_the_project_has_a_licence(self):
        licence = (SOURCE / "LICENSE").read_text()
        self.assertIn("END OF TERMS AND CONDITIONS", licence)
        self.assertIn("LLVM Exceptions to the Apache 2.0 License", licence)
