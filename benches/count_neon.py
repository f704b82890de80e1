"""Counts the NEON instructions that a fair order-9 key takes, under qemu. That is no speed.

    python3 benches/count_neon.py

It needs Rust's standard library for 64-bit Arm, and the Debian packages that scripts/test-platforms
installs. Two runs of different lengths are subtracted, so that start-up cancels out.
"""

import os
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ARM = "aarch64-unknown-linux-gnu"
TALLY = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), ARM, "release/examples/tally")
FEW, MANY = 4096, 8192
VECTOR_REGISTER = re.compile(r"\b(v\d+\.|q\d+\b)")
KINDS = ["vector arithmetic", "vector copies", "vector loads and stores", "scalar"]


def kind(mnemonic: str, operands: str) -> str:
    if not VECTOR_REGISTER.search(operands):
        return "scalar"
    if mnemonic.startswith(("ld", "st")):
        return "vector loads and stores"
    return "vector copies" if mnemonic == "mov" else "vector arithmetic"


def count(keys: int) -> Counter[str]:
    """qemu logs each block of instructions when it translates it, and its address on each run."""
    blocks: dict[int, Counter[str]] = {}
    runs: Counter[int] = Counter()
    with tempfile.TemporaryDirectory() as work:
        log = Path(work, "log")
        qemu = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-d", "in_asm,exec,nochain"]
        subprocess.run([*qemu, "-D", str(log), str(TALLY), str(keys)], check=True)
        block: Counter[str] = Counter()
        with log.open() as lines:
            for line in lines:
                if line.startswith("Trace"):
                    runs[int(line.split("/")[1], 16)] += 1
                elif line.startswith("IN:"):
                    block = Counter()
                elif line.startswith("0x"):
                    address, _, mnemonic, *operands = line.split()
                    if not block:
                        blocks[int(address[:-1], 16)] = block
                    block[kind(mnemonic, " ".join(operands))] += 1
    return Counter({k: sum(n * blocks[at][k] for at, n in runs.items()) for k in KINDS})


def main() -> None:
    build = ["cargo", "build", "--release", "--locked", "--package=starmaze-cpu", "--example=tally"]
    linker = f'--config=target.{ARM}.linker="aarch64-linux-gnu-gcc"'
    subprocess.run([*build, f"--target={ARM}", linker], cwd=ROOT, check=True)
    few, many = count(FEW), count(MANY)
    for name in KINDS:
        print(f"{name:24}{(many[name] - few[name]) / (MANY - FEW):8,.0f}")


if __name__ == "__main__":
    main()
