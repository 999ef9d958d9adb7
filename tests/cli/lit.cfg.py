"""Substitutions and features of the command line's tests.

    %exits N COMMAND   runs COMMAND, and fails unless it exits with N
    %fields            turns JSON lines into lines of key=value, for FileCheck
    %handover          pastes a report, or runs a regression test: see helpers/handover.py
    %planted           the flag that loads tests/plugin
    %campaign          a seeded `passfuzz run` of one worker, with that plugin
    %scratch           empties the test's own folder, and goes there
    %split             the same, and writes the test's `//--- NAME` parts there
    %fx-plugin         the flags that load tests/dialect; %fx-opt is its tool, %fx-seeds its tests
    %ix                the flags that load and lower tests/dialect/Ix.td; %ix-seeds has its tests
    %sanitized-opt     an opt tool under ASan and UBSan, whose pass `faulty` trips them
    %sabotage          the flag that loads tests/plugin/Sabotage.cpp; %sabotaged-opt has it loaded
    %crashes           the findings that come with passfuzz
    %llvm              the prefix of LLVM and MLIR
    %inputs            the programs that tests share
"""

import os
import shlex
import shutil
import subprocess
import sys

import lit.formats

config = globals()["config"]  # lit puts it there.
root = os.path.dirname(__file__)
helpers = os.path.join(root, "helpers")

config.name = "passfuzz"
config.test_format = lit.formats.ShTest()
config.test_source_root = root
config.suffixes = [".test", ".py"]
config.excludes = ["Inputs", "cases", "helpers", "lit.cfg.py"]

config.environment.update(
    PATH=os.pathsep.join([os.path.dirname(config.passfuzz), config.llvm_tools, os.environ["PATH"]]),
    PLANTED_PASSES=config.plugin,
    SABOTAGE_PLUGIN=config.sabotage,
    PYTHONPATH=helpers,
    PYTHONDONTWRITEBYTECODE="1",
)

# Labels that name a fault of MLIR hold only for the release that has it.
config.available_features.add("mlir-" + config.llvm_version)
if config.llvm_version != "22.1.8":
    lit_config = globals()["lit_config"]
    lit_config.warning(f"the faults of MLIR 22.1.8 are not tested on {config.llvm_version}")
if config.coverage != "none":
    config.available_features.add("edges")

# Root may write anywhere, unless it gives that right up.
obey_modes = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"]
if not obey_modes or (shutil.which("setpriv") and subprocess.call(obey_modes + ["true"]) == 0):
    config.available_features.add("file-modes")

python = shlex.quote(sys.executable)
config.substitutions += [
    ("%scratch", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%split", "rm -rf %t && split-file --leading-lines %s %t && cd %t"),
    ("%campaign", "passfuzz run %planted --no-seeds --seed 1 --jobs 1"),
    ("%planted", shlex.quote("--load-pass-plugin=" + config.plugin)),
    ("%exits", shlex.quote(os.path.join(helpers, "exits.sh"))),
    ("%fields", python + " " + shlex.quote(os.path.join(helpers, "fields.py"))),
    ("%handover", python + " " + shlex.quote(os.path.join(helpers, "handover.py"))),
    ("%fx-plugin", " ".join(
        shlex.quote(f"--load-{kind}-plugin={config.fx_plugin}") for kind in ("dialect", "pass"))),
    ("%ix-seeds", shlex.quote(os.path.join(root, "../dialect/ix-seeds.mlir"))),
    ("%ix", " ".join(shlex.quote(f"--load-{kind}-plugin={config.ix_plugin}")
                     for kind in ("dialect", "pass")) + " --lower convert-ix"),
    ("%fx-opt", shlex.quote(config.fx_opt)),
    ("%sanitized-opt", shlex.quote(config.sanitized_opt)),
    ("%fx-seeds", shlex.quote(os.path.join(root, "../../examples/your-dialect/test"))),
    ("%fixed-opt", shlex.quote(os.path.join(helpers, "fixed-opt.sh"))),
    ("%sabotaged-opt", shlex.quote(os.path.join(helpers, "sabotaged-opt.sh"))),
    ("%sabotage", shlex.quote("--load-pass-plugin=" + config.sabotage)),
    ("%crashes", shlex.quote(os.path.join(root, "../../crashes"))),
    ("%llvm", shlex.quote(os.path.dirname(config.llvm_tools))),
    ("%inputs", shlex.quote(os.path.join(root, "Inputs"))),
    ("%cases", shlex.quote(os.path.join(root, "cases"))),
    ("%obey-modes", " ".join(obey_modes)),
    ("%python", python),
]
config.recursiveExpansionLimit = 3
