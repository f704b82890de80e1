"""Runs the baselines beside starmaze, and prints each speed target as a ratio.

    python3 benches/compare.py [ROUNDS]

It needs cargo, a C compiler and NumPy. A round times every program once. A ratio is taken within
each round, and the median over the rounds is reported, so a busy spell cancels out. The peer
is the fastest of the C programs that suit this CPU.
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import itemgetter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BASELINES = ROOT / "benches" / "baselines"
STARMAZE = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "starmaze"
ORDERS = range(3, 21)
CHECKED_KEYS = 10_240
FAST_KEYS = 1 << 23
SLOW_KEYS = {"numpy": 30_000, "plain": 40_000, "portable": 1_500_000}

Round = dict[str, float]


def run(*command: object) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    ended = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, check=False)
    if ended.returncode != 0:
        sys.exit(f"error: {' '.join(words)} failed:\n{ended.stderr}")
    return ended


def sample(out: str, keys: int, *flags: object) -> subprocess.CompletedProcess[str]:
    fixed = ["--backend", "cpu", "--seed", 1, "--json"]
    return run(STARMAZE, "sample", *fixed, "--keys", keys, "--out", out, *flags)


def our_speed(keys: int, *flags: object, threads: int = 1) -> float:
    """Like the baselines' own figures, this leaves out start-up and writing the results."""
    with tempfile.TemporaryDirectory() as out:
        report = json.loads(sample(out, keys, "--threads", threads, *flags).stdout)
    return keys / float(report["runs"][0]["seconds"])


def two_processes(keys: int) -> float:
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(our_speed, [keys, keys]))


def small_study_milliseconds() -> float:
    with tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        sample(out, 1000)
        return 1000 * (time.perf_counter() - started)


def baseline_speed(command: list[object], keys: int) -> float:
    return float(run(*command, keys).stderr.split()[-2])


def histograms(table: str) -> Counter[tuple[str, str]]:
    """Keys by measure and value, from a table of those or from a joint one."""
    keys: Counter[tuple[str, str]] = Counter()
    for row in csv.DictReader(table.splitlines()):
        values = {row["metric"]: row["value"]} if "metric" in row else row
        for measure in values.keys() & {"coverage", "cycles"}:
            keys[measure, values[measure]] += int(row["count"])
    return keys


def check_agreement(baselines: dict[str, list[object]], instruction_sets: list[str]) -> None:
    tables = {name: run(*command, CHECKED_KEYS).stdout for name, command in baselines.items()}
    for simd in instruction_sets:
        with tempfile.TemporaryDirectory() as out:
            sample(out, CHECKED_KEYS, "--simd", simd)
            tables[simd] = Path(out, "joint.csv").read_text()
    first, *others = map(histograms, tables.values())
    if first.total() != 2 * CHECKED_KEYS or any(other != first for other in others):
        sys.exit("error: the programs' histograms differ, so nothing was timed")
    print(f"Same histograms of {CHECKED_KEYS} keys: {', '.join(tables)}\n")


def build_baselines(work: Path, instruction_sets: list[str]) -> dict[str, list[object]]:
    """Leaves out the peers that this CPU could only emulate."""
    yardstick, sorting = work / "yardstick", work / "sorting"
    run("cc", "-O3", "-march=native", BASELINES / "yardstick.c", "-o", yardstick)
    baselines: dict[str, list[object]] = {
        "numpy": [sys.executable, BASELINES / "numpy_baseline.py"],
        "plain": [yardstick, "plain"],
    }
    if "avx512" in instruction_sets:
        baselines["sliced"] = [yardstick, "sliced"]
    for simd, flags in [("avx2", ["-mavx2"]), ("neon", [])]:
        if simd in instruction_sets:
            run("cc", "-O2", *flags, BASELINES / "sorting.c", "-o", sorting)
            baselines["sorting"] = [sorting, "joint"]
    return baselines


def edges(order: int) -> int:
    return order << (order - 1)


def show(label: str, rounds: list[Round], figure: Callable[[Round], float], target: str) -> None:
    values = sorted(map(figure, rounds))
    numbers = [statistics.median(values), values[0], values[-1]]
    median, least, most = (f"{x:,.0f}" if x >= 100 else f"{x:.3g}" for x in numbers)
    print(f"{label:44}{median:>12}{f'{least} to {most}':>28}  {target}".rstrip())


def ratio(above: str, below: str, scale: float = 1) -> Callable[[Round], float]:
    return lambda speeds: scale * speeds[above] / speeds[below]


def report(rounds: list[Round], baselines: list[str], instruction_sets: list[str]) -> None:
    print(f"{'':44}{'median':>12}{'range':>28}  target")
    for name in [*baselines, *instruction_sets]:
        show(f"{name}, keys/s", rounds, itemgetter(name), "")
    print()
    best = instruction_sets[0]
    peer = max(baselines, key=lambda name: statistics.median(map(itemgetter(name), rounds)))
    show(f"{best} / the fastest peer, {peer}", rounds, ratio(best, peer), ">= 0.95")
    targets = {
        ("avx512", "sliced"): ">= 1.9 with GFNI",
        ("avx2", "sorting"): ">= 0.95",
        ("avx2", "plain"): ">= 40",
        ("portable", "plain"): ">= 12",
    }
    for simd in instruction_sets:
        for baseline in baselines:
            target = targets.get((simd, baseline), "")
            show(f"{simd} / {baseline}", rounds, ratio(simd, baseline), target)
    for simd, baseline in targets:
        if simd not in instruction_sets:
            print(f"{f'{simd} / {baseline}':44}NOT MEASURED: this CPU has no {simd}")
    show("p = 0.9 / fair", rounds, ratio("loaded", best), ">= 0.35")
    show("two threads / two processes", rounds, ratio("threads", "processes"), ">= 0.95")
    for order in ORDERS:
        show(f"order {order}, keys/s", rounds, itemgetter(f"order {order}"), "")
    for orders, base, target in [(range(5, 17), 9, "<= 5"), (range(17, 21), 16, "<= 4")]:
        for order in orders:
            per_edge = ratio(f"order {base}", f"order {order}", edges(base) / edges(order))
            show(f"time for each edge, order {order} / order {base}", rounds, per_edge, target)
    show("sample --keys 1000, ms in all", rounds, itemgetter("small"), "< 50")


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 21
    run("cargo", "build", "--release", "--locked")
    cpu = json.loads(run(STARMAZE, "devices", "--json").stdout)["cpu"]
    print(f"{cpu['model']}, {cpu['threads']} threads, {rounds} rounds")
    with tempfile.TemporaryDirectory() as work:
        baselines = build_baselines(Path(work), cpu["simd"])
        check_agreement(baselines, cpu["simd"])

        cases: dict[str, Callable[[], float]] = {
            name: partial(baseline_speed, command, SLOW_KEYS.get(name, FAST_KEYS))
            for name, command in baselines.items()
        }
        for simd in cpu["simd"]:
            cases[simd] = partial(our_speed, SLOW_KEYS.get(simd, FAST_KEYS), "--simd", simd)
        cases["loaded"] = partial(our_speed, 2_000_000, "--p", 0.9)
        cases["threads"] = partial(our_speed, 10_000_000, threads=2)
        cases["processes"] = partial(two_processes, 5_000_000)
        for order in ORDERS:
            keys = (6 if order <= 11 else 2) * 10**9 // (edges(order) + 100)
            cases[f"order {order}"] = partial(our_speed, keys, "--order", order)
        cases["small"] = small_study_milliseconds
        speeds = [{name: case() for name, case in cases.items()} for _ in range(rounds)]
        report(speeds, list(baselines), cpu["simd"])


if __name__ == "__main__":
    main()
