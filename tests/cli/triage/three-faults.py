"""A fault that fires constantly does not hide its neighbours in the same pass."""

# RUN: %python %s %t

from campaign import Campaign, enter_scratch, findings

FAULTS = {"tosa.add": "add", "tosa.maximum": "max", "tosa.bitwise_xor": "xor"}


def faults_by_finding():
    return [{fault for op, fault in FAULTS.items() if op in finding["before"]}
            for finding in findings() if finding["pass"] == "planted-three-faults"]


enter_scratch()
with Campaign("--pass", "planted-three-faults", "--generator", "tosa", "--stage", "source",
              "--seed", "1", "--jobs", "1", "--runs", "20000") as campaign:
    campaign.run_until(lambda: all({fault} in faults_by_finding() for fault in FAULTS.values()),
                       "each fault has a finding of its own")
    status, _ = campaign.interrupt()
assert status == 1
assert len(faults_by_finding()) <= 9, "more than three groups per cause"
