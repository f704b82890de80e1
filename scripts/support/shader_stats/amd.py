"""Compiles for RDNA2 with Mesa's RADV driver, through pipeline_stats.c."""

import os
import re
import subprocess
from pathlib import Path

from .listing import Instruction, Listing, UnexpectedListing

DRIVERS = Path("/usr/share/vulkan/icd.d")
# With a family forced, RADV opens a null device that compiles but cannot run.
SETTINGS = {"RADV_FORCE_FAMILY": "navi21", "RADV_PERFTEST": "cswave32", "RADV_DEBUG": "nocache"}
MEMORY_PREFIXES = ["ds", "buffer", "global", "scratch"]
UNITS = {"v": "vector", "s": "scalar"} | dict.fromkeys(MEMORY_PREFIXES, "memory")


def compile_kernel(spirv: Path) -> Listing:
    """Needs the program `pipeline_stats` in the same folder."""
    drivers = ":".join(map(str, DRIVERS.glob("radeon_icd*.json")))
    settings = {"XDG_RUNTIME_DIR": "/nonexistent", **os.environ, **SETTINGS}
    entry_point = spirv.name.split("-")[0]
    output = subprocess.check_output(
        [spirv.with_name("pipeline_stats"), entry_point],
        input=spirv.read_bytes(),
        env=settings | {"VK_ICD_FILENAMES": drivers},
    ).decode()
    spirv.with_suffix(".rdna").write_text(output)

    found = {name: int(value) for name, value in re.findall(r"statistic (.+): (\d+)", output)}
    scratch = found["Scratch size"] + found["Spilled VGPRs"] + found["Spilled SGPRs"]
    listing = Listing(found["VGPRs"], scratch, found["LDS size"])
    for line in output.splitlines():
        if label := re.match(r"(BB\d+):", line):
            listing.add_label(label[1])
        elif parts := re.match(r"\t(([a-z]+)_\w+) *(\w*)", line):
            opcode, prefix, operand = parts.groups()
            if prefix not in UNITS:
                raise UnexpectedListing(f"no unit is known for {opcode}")
            instruction = Instruction(UNITS[prefix], opcode == "ds_or_b32", "ds_write" in opcode)
            listing.add(instruction, operand if "branch" in opcode else None)
        elif line.startswith("\t"):
            raise UnexpectedListing(f"this is no instruction: {line.strip()}")
    return listing
