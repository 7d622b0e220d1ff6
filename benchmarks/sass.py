#!/usr/bin/env python3
"""Registers, spills and instructions of the hot kernels on sm_90. These are counts, not speeds.

Usage: sass.py PROGRAM
Needs cuobjdump and nvdisasm on PATH, from the CUDA toolkit or from conda-forge, but no card. Exits
with 1 if the dense d=2 loop spills or takes more than 1.1 instructions for a useful site update.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import fail, measure

TARGET = 1.1
CUDA = Path(__file__).resolve().parent.parent / "cuda"
GROUP = 128
HOT = {  # a part of the demangled name, and what it is; all have kappa = 3 and two colours
    "dense<3u>": "dense d=2 torus",
    "step<Model<3u, true>, true>": "one step of a torus",
    "step_on_chip<Model<3u, true>, true>": "small torus on chip",
    "survey<Model<3u, true>, true>": "tiles in d=2: survey",
    "grow<Model<0u, true>, true>": "tiles in d=2: recolour",
    "windows<true>": "spread in d=1",
}


@dataclass
class Kernel:
    registers: int
    code: list[tuple[int, str]]  # address and instruction

    def spills(self) -> int:
        return sum(re.search(r"\b(STL|LDL)\b", text) is not None for _, text in self.code)

    def longest_loop(self) -> list[str]:
        """From the target of a backward branch to that branch, of those that end before an exit."""
        last_exit = max(address for address, text in self.code if "EXIT" in text)
        loops = [
            (int(branch[1], 16), address)
            for address, text in self.code
            if address < last_exit and (branch := re.search(r"\bBRA\b.*0x([0-9a-f]+)", text))
        ]
        first, last = max(loops, key=lambda loop: loop[1] - loop[0])
        return [text for address, text in self.code if first <= address <= last]


def kernels(program: str) -> dict[str, Kernel]:
    usage = measure(["cuobjdump", "-arch", "sm_90", "-res-usage", program]).output
    registers = dict(re.findall(r"Function (\S+):\s+REG:(\d+)", usage))
    listing = measure(["cuobjdump", "-arch", "sm_90", "-sass", program]).output
    found = {}
    for part in listing.split("Function : ")[1:]:
        name = part.split()[0]
        code = [(int(a, 16), text) for a, text in re.findall(r"/\*([0-9a-f]{4,})\*/ +(.*?);", part)]
        found[measure(["c++filt", name]).output] = Kernel(int(registers[name]), code)
    return found


def constant(file: str, name: str) -> int:
    found = re.search(rf"\b{name} = (\d+)", (CUDA / file).read_text())
    if found is None:
        fail(f"cuda/{file} no longer defines {name}")
    return int(found[1])


def dense_cost(kernel: Kernel, side: int) -> float:
    """All instructions of a strip, set-up and halos included, over its useful site updates."""
    stages = constant("launch.h", "GPU_DENSE_STEPS")
    height = min(side // 4, constant("box_dense.cu", "LONGEST_STRIP"))
    turns = height + constant("box_dense.cu", "HALO_BANDS") + stages
    loop = kernel.longest_loop()
    turns_in_loop = sum("STG" in text for text in loop)  # each turn stores one group
    instructions = len(loop) * turns / turns_in_loop + len(kernel.code) - len(loop)
    words = side // 32
    useful_lanes = 1.0 if 32 % words == 0 else 30 / 32 * words / (words + 2)
    return instructions / (height * stages * GROUP * useful_lanes)


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    everything = kernels(sys.argv[1])
    hot = {}
    print(f"{'kernel':26}{'registers':>10}{'spills':>8}{'in its loop':>13}{'for a site':>12}")
    for part, title in HOT.items():
        (kernel,) = (found for name, found in everything.items() if f"::{part}(" in name)
        hot[part], loop = kernel, kernel.longest_loop()
        sites = 64 if "windows" in part else GROUP
        if "dense" in part:
            sites *= constant("launch.h", "GPU_DENSE_STEPS") * sum("STG" in text for text in loop)
        counts = f"{kernel.registers:10}{kernel.spills():8}{len(loop):13}{len(loop) / sites:12.2f}"
        print(f"{title:26}{counts}")
    print("A loop's count takes in every branch, also those that few sites or steps take.")

    dense = hot["dense<3u>"]
    costs = {side: dense_cost(dense, side) for side in (1024, 2048, 65536)}
    for side, cost in costs.items():
        print(f"dense {side}^2, for a useful site update: {cost:.2f} (target <= {TARGET})")
    return int(dense.spills() > 0 or max(costs.values()) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
