"""Prints each JSON line of standard input as key=value pairs.

The arguments name the keys, in order. Each of a campaign's findings gets
a line of its own. Anything that is not strict JSON is an error.
"""

import json
import sys


def refuse(constant):
    raise ValueError(f"{constant} is not JSON")


def show(label, record):
    def text(value):
        return value if isinstance(value, str) else json.dumps(value)

    print(label, *(f"{key}={text(record[key])}" for key in sys.argv[1:] if key in record))


for line in sys.stdin:
    record = json.loads(line, parse_constant=refuse)
    findings = record.pop("findings", None)
    show("line:", record)
    for finding in findings or []:
        show("finding:", finding)
    if findings is not None:
        print("findings:", len(findings))
