"""A fault that fires constantly does not hide its neighbours in the same pass."""

# RUN: %python %s %t

from campaign import PLANTED, SEEDED, enter_scratch, findings, lines

FAULTS = {"tosa.add": "add", "tosa.maximum": "max", "tosa.bitwise_xor": "xor"}

enter_scratch()
lines("run", PLANTED, *SEEDED, "--pass", "planted-three-faults", "--generator", "tosa",
      "--stage", "source", "--screen", "--runs", "1200", "--out", "out", status=1)
groups = [{fault for op, fault in FAULTS.items() if op in finding["before"]}
          for finding in findings() if finding["pass"] == "planted-three-faults"]
assert all({fault} in groups for fault in FAULTS.values()), groups
assert len(groups) <= 9, "more than three groups per cause"
