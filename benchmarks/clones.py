#!/usr/bin/env python3
"""CPU time and peak memory of `candy clones`. Usage: clones.py PROGRAM"""

import sys

from measure import measure

# Arguments, and the most seconds allowed where there is a target.
CASES: list[tuple[str, float | None]] = [
    ("solve --prison square:100", 1.0),
    ("solve --prison rectangle:10000x1", 1.0),
    ("solve --prison edges:5000 --brief", 1.0),
    ("solve --prison edges:5000", None),
    ("solve --prison square:1000", None),
    ("count --clones 200", 1.0),
    ("count --clones 10000", None),
    ("count --prisons 10", 1.0),
    ("count --prisons 12", None),
]


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(f"{'candy clones ... --json':36} {'seconds':>8} {'MiB':>5} {'target':>7}")
    missed = False
    for arguments, target in CASES:
        usage = measure([sys.argv[1], "clones", *arguments.split(), "--json"], keep_output=False)
        seconds, memory = usage.cpu, usage.mebibytes
        print(f"{arguments:36} {seconds:8.3f} {memory:5.0f} {target or '':>7}")
        missed |= target is not None and seconds > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
