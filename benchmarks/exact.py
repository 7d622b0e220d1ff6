#!/usr/bin/env python3
"""CPU time and peak memory of `candy exact` on one thread. Usage: exact.py PROGRAM [--long]

--long adds k = 7, the interval of biases and the table of models in docs/proof.md. It takes some
minutes and 6 GiB.
"""

import json
import sys
from typing import Any, NamedTuple

from measure import measure


class Case(NamedTuple):
    arguments: str
    seconds: float | None = None  # targets
    mebibytes: float | None = None
    must_prove: bool = False


SHORT = [
    Case("--steps 4", seconds=0.25, must_prove=True),
    Case("--steps 5", must_prove=True),
    Case("--steps 6", mebibytes=512, must_prove=True),
    Case("--start block:3 --steps 10"),
]
LONG = [
    Case("--interval 0.25,0.75", must_prove=True),
    *(Case(f"--kappa 2 --colours {colours}") for colours in (3, 4)),
    *(Case(f"--probabilities {p}") for p in ("1/3,2/3", "1/4,3/4", "1/2,1/4,1/4", "0.7,0.2,0.1")),
    *(Case(f"--colours {colours}") for colours in (3, 4, 8, 64)),
    Case("--kappa 4 --probabilities 1/3,2/3"),
    *(Case(f"--kappa {kappa} --colours {colours}") for kappa in range(4, 8) for colours in (2, 3)),
    Case("--steps 7", mebibytes=8192, must_prove=True),
]


def run(program: str, case: Case) -> tuple[dict[str, Any], float, float]:
    """The result, the CPU seconds, and the peak MiB, which includes about 10 of this script."""
    command = [program, "exact", *case.arguments.split(), "--threads", "1", "--json"]
    usage = measure(command)
    return json.loads(usage.output), usage.cpu, usage.mebibytes


def outcome(result: dict[str, Any]) -> str:
    if "series" in result:
        return ""
    proved = "proved" if result["proves_stability"] else "not proved"
    if "cells" in result:
        most = max((cell["steps"] for cell in result["cells"]), default=0)
        return f"{proved}, {len(result['cells'])} cells, k <= {most}"
    return f"{proved}, c_{result['steps']} = {result['contraction_decimal']:.6f}"


def main(program: str, cases: list[Case]) -> int:
    print(f"{'candy exact':36} {'seconds':>8} {'MiB':>5} {'target':>9}")
    missed = 0
    for case in cases:
        result, seconds, mebibytes = run(program, case)
        target, met = "", not case.must_prove or result["proves_stability"]
        if case.seconds is not None:
            target, met = f"{case.seconds} s", met and seconds <= case.seconds
        if case.mebibytes is not None:
            target, met = f"{case.mebibytes} MiB", met and mebibytes <= case.mebibytes
        figures = f"{case.arguments:36} {seconds:8.2f} {mebibytes:5.0f} {target:>9}"
        print(f"{figures}  {outcome(result)}{'' if met else '  MISSED'}", flush=True)
        missed += not met
    return int(missed > 0)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--long"]):
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], SHORT + LONG if sys.argv[2:] else SHORT))
