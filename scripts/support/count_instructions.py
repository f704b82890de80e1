"""Reads the output of pipeline_stats.c, and counts the instructions that one key executes.

The order-9 kernel has one loop. What lies outside it runs once, and what lies inside runs on every
trip. Every branch is counted as not skipping anything, so the total is an upper bound.
"""

import re
import sys
from collections import Counter

TRIPS = 4  # pairs of slabs at order 9; see shaders/solo.rs
MOST_VGPRS = 128
MOST_INSTRUCTIONS = 8350
UNITS = {"v": "vector ALU", "ds": "workgroup memory", "s": "scalar", "buffer": "global memory"}


def main() -> None:
    statistics: dict[str, int] = {}
    opcodes: list[str] = []
    labels: dict[str, int] = {}
    loops: list[range] = []
    for line in sys.stdin:
        if statistic := re.match(r"statistic (.+): (\d+)", line):
            statistics[statistic[1]] = int(statistic[2])
        elif label := re.match(r"(BB\d+):", line):
            labels[label[1]] = len(opcodes)
        elif line.startswith("\t"):
            opcode, target = (line.split() + [""])[:2]
            opcodes.append(opcode)
            if "branch" in opcode and target in labels:
                loops.append(range(labels[target], len(opcodes)))
    if len(loops) != 1:
        sys.exit(f"error: expected one loop, but the assembly has {len(loops)}")

    executed: Counter[str] = Counter()
    for place, opcode in enumerate(opcodes):
        executed[UNITS.get(opcode.split("_")[0], "other")] += TRIPS if place in loops[0] else 1
    for name in ["VGPRs", "Spilled VGPRs", "Scratch size", "LDS size", "Code size"]:
        print(f"{name}: {statistics[name]}")
    inside = len(loops[0])
    print(f"Executed for a key: {len(opcodes) - inside} + {TRIPS} x {inside} = {executed.total()}")
    for unit, count in executed.most_common():
        print(f"  {unit}: {count}")

    too_large = statistics["VGPRs"] > MOST_VGPRS or statistics["Scratch size"] > 0
    if too_large or executed.total() >= MOST_INSTRUCTIONS:
        sys.exit(
            f"error: the kernel must have no scratch, at most {MOST_VGPRS} VGPRs "
            f"and fewer than {MOST_INSTRUCTIONS} instructions"
        )


if __name__ == "__main__":
    main()
