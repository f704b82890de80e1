"""Compiles the kernels for each vendor, prints their counts, and fails past a limit."""

import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from . import amd, nvidia, trips
from .listing import Listing, UnexpectedListing

ORDERS = range(2, 13)
MAX_SOLO_ORDER = 9
FORMS = ["shifts", "dots"]
# Past this, the counted kernels would leave each scheduler fewer waves to choose from.
MOST_REGISTERS = 128


@dataclass(frozen=True)
class Kernel:
    entry_point: str
    order: int
    source: str
    measures: str = "plain"

    def spirv(self, folder: Path, form: str) -> Path:
        """The name that shaders/examples/spirv.rs understands."""
        return folder / f"{self.entry_point}-{self.order}-{self.source}-{form}-{self.measures}.spv"


@dataclass(frozen=True)
class Target:
    name: str
    compile_kernel: Callable[[Path], Listing]
    # What `Form::for_vendor` chooses.
    form: str
    # The unit that bounds the speed.
    unit: str


TARGETS = [
    Target("sm_90", nvidia.compile_kernel, "dots", "ALU"),
    Target("RDNA2", amd.compile_kernel, "shifts", "vector"),
]
# The most instructions that an invocation may run on each target's unit, in its own form.
LIMITS = {
    Kernel("score", 9, "fair"): {"sm_90": 3700, "RDNA2": 6850},
    Kernel("score", 9, "dice"): {"sm_90": 10_300, "RDNA2": 20_700},
    Kernel("score", 10, "fair"): {"sm_90": 470, "RDNA2": 800},
    Kernel("score", 12, "fair"): {"sm_90": 610, "RDNA2": 1000},
}


def every_kernel() -> list[Kernel]:
    """Each pass at each order and source that changes it, with all the measures.

    Order 9 is short of registers, so there each set of measures is compiled.
    """
    kernels = [Kernel(entry_point, 9, "fair", "all") for entry_point in ["tally", "keep"]]
    for order, source in product(ORDERS, ["fair", "dice", "given"]):
        sets = ["plain", "ones", "sinks_and_sources", "all"] if order == MAX_SOLO_ORDER else ["all"]
        draws_first = order > MAX_SOLO_ORDER and source != "given"
        if draws_first:
            kernels.append(Kernel("draw", order, source, "all"))
        # After `draw`, the dice make no difference to `score`.
        if not (draws_first and source == "dice"):
            kernels += [Kernel("score", order, source, measures) for measures in sets]
    # These are drawn first at every order, and then scored like given keys.
    for order, source in product([2, 5, 9, 12], ["flips", "landscape"]):
        kernels.append(Kernel("draw", order, source, "all"))
    kernels.append(Kernel("score", MAX_SOLO_ORDER, "flips", "all"))
    return [kernel for kernel in kernels if kernel not in LIMITS]


def count(kernel: Kernel, spirv: Path, listing: Listing) -> dict[str, float]:
    """An invocation takes a whole key up to order 9, and 32 of its corners above."""
    if kernel.order > MAX_SOLO_ORDER:
        return trips.executed(listing, 32, ())
    batch_ends: tuple[int, ...] = ()
    if kernel.source == "dice":
        wgsl = spirv.with_suffix(".wgsl").read_text()
        batch_ends = tuple(map(int, re.findall(r"draw_words_before\((\d+)u\)", wgsl)))
    return trips.executed(listing, 1 << kernel.order, batch_ends)


def report_counts(target: Target, folder: Path, listings: dict[Path, Listing]) -> list[str]:
    """Prints a table, and returns what is past its limit."""
    faults = []
    print(f"\n{target.name}: instructions that one invocation of `score` executes")
    print(f"order source form   {target.unit:>6}  limit registers workgroup  other units")
    for kernel, limits in LIMITS.items():
        for form in FORMS:
            spirv = kernel.spirv(folder, form)
            listing = listings[spirv]
            try:
                counts = count(kernel, spirv, listing)
            except UnexpectedListing as cause:
                faults.append(f"{spirv.stem} cannot be counted: {cause}")
                continue
            tightest = round(counts.pop(target.unit))
            limit = limits[target.name] if form == target.form else None
            others = ", ".join(f"{unit} {number:.0f}" for unit, number in sorted(counts.items()))
            print(
                f"{kernel.order:5} {kernel.source:6} {form:6} {tightest:6} {limit or '':6} "
                f"{listing.registers:9} {listing.workgroup_bytes:7} B  {others}"
            )
            if limit and tightest > limit:
                faults.append(f"{spirv.stem} runs {tightest} {target.unit}; the limit is {limit}")
            if limit and listing.registers > MOST_REGISTERS:
                faults.append(f"{spirv.stem} has more than {MOST_REGISTERS} registers")
    return faults


def report_scratch(listings: dict[Path, Listing]) -> list[str]:
    spilling = [spirv.stem for spirv, listing in listings.items() if listing.scratch]
    registers = max(listing.registers for listing in listings.values())
    print(f"{len(spilling)} of {len(listings)} kernels use scratch; most registers: {registers}")
    return [f"{name} uses scratch memory" for name in spilling]


def main() -> None:
    writer, folder = sys.argv[1], Path(sys.argv[2])
    counted = [kernel.spirv(folder, form) for kernel in LIMITS for form in FORMS]
    files = {
        target: counted + [kernel.spirv(folder, target.form) for kernel in every_kernel()]
        for target in TARGETS
    }
    subprocess.run([writer, *{str(file) for some in files.values() for file in some}], check=True)

    faults = []
    with ProcessPoolExecutor() as pool:
        for target, some in files.items():
            listings = dict(zip(some, pool.map(target.compile_kernel, some), strict=True))
            found = report_counts(target, folder, listings) + report_scratch(listings)
            faults += [f"error: {target.name}: {fault}" for fault in found]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
