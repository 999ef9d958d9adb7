"""Commands for tests to run, and background campaigns for them to watch or signal."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

FINDING_FILES = ["finding.json", "original.mlir", "report.md", "repro.mlir", "repro.sh"]
PLANTED = "--load-pass-plugin=" + os.environ["PLANTED_PASSES"]
SEEDED = ["--no-seeds", "--jobs", "1", "--seed", "1"]

# Only a test that is about to fail ever waits this long.
PATIENCE = 600


def enter_scratch():
    """Empties the folder that the first argument names, and goes there."""
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])


def passfuzz(*arguments, status=0):
    """With no status, a finding may or may not come."""
    done = subprocess.run(["passfuzz", *arguments], capture_output=True, text=True)
    assert done.returncode in ([0, 1] if status is None else [status]), done
    return done


def lines(*arguments, status=0):
    output = passfuzz(*arguments, "--json", status=status).stdout
    return [json.loads(line) for line in output.splitlines()]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
    return result


def findings(out="out"):
    return [json.loads(path.read_text()) for path in Path(out).glob("crashes/*/finding.json")]


def corpus(out="out"):
    return sorted(Path(out).glob("corpus/*.mlir"))


class Campaign:
    """`passfuzz run --out out --json`, killed when the `with` block ends."""

    def __init__(self, *options):
        # Every process of the campaign inherits this, whoever adopts it later.
        self.mark = uuid.uuid4().hex
        self.log = Path(self.mark + ".log")
        with self.log.open("w") as log:
            self.supervisor = subprocess.Popen(
                ["passfuzz", "run", PLANTED, "--no-seeds", "--out", "out", "--json", *options],
                stdout=subprocess.PIPE, stderr=log, text=True,
                env={**os.environ, "CAMPAIGN_MARK": self.mark})

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.supervisor.kill()
        self.supervisor.wait()
        print(self.log.read_text())

    def processes(self):
        """The parent of each live process of the campaign, by process id."""
        parents = {}
        for process in filter(str.isdigit, os.listdir("/proc")):
            try:
                if self.mark.encode() in Path(f"/proc/{process}/environ").read_bytes():
                    stat = Path(f"/proc/{process}/stat").read_text()
                    parents[int(process)] = int(stat.rpartition(")")[2].split()[1])
            except OSError:
                pass  # It has ended, or is someone else's.
        return parents

    def workers(self):
        return [pid for pid, parent in self.processes().items() if parent == self.supervisor.pid]

    def run_until(self, condition, what):
        def holds():
            ended = self.supervisor.poll() is not None
            result = condition()
            assert result or not ended, f"the campaign ended before {what}"
            return result

        return wait_until(holds, what)

    def finish(self):
        """The exit status and the summary, once the campaign has ended."""
        output, _ = self.supervisor.communicate(timeout=PATIENCE)
        assert not self.processes(), "processes outlive the campaign"
        return self.supervisor.returncode, json.loads(output)

    def interrupt(self, number=signal.SIGINT):
        self.supervisor.send_signal(number)
        return self.finish()
