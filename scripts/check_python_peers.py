"""Checks starmaze against the Python tools that its users have. $STARMAZE names the program.

Every file of a study must load in plain `pandas.read_csv` with the right types, and the NumPy
baseline, which shares no code with starmaze, must give the same histograms.
"""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
TEXT = {"measure", "end", "key", "base", "status"}
FLOATS = {"p", "fraction", "ci_low", "ci_high", "mean", "sd", "se", "exact_mean", "z"}
FLOATS |= {"at_least", "at_least_low", "at_least_high", "log10_probability"}
FLOATS |= {"sd_se", "exact_sd", "skewness", "skewness_se", "excess_kurtosis", "excess_kurtosis_se"}
FLOATS |= {"correlation", "correlation_se", "full", "full_low", "full_high", "mean_cycles"}


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def sample(out: Path, flags: str) -> None:
    output(os.environ["STARMAZE"], "sample", *flags.split(), "--out", out)


def assert_types(out: Path, file_count: int) -> None:
    files = sorted(out.glob("*.csv"))
    assert len(files) == file_count, files
    for file in files:
        table = pd.read_csv(file)
        for column in table.columns:
            kinds = "O" if column in TEXT else "f" if column in FLOATS else "iu"
            assert table[column].dtype.kind in kinds, (file.name, column, table[column].dtype)


def check_tails_types(out: Path) -> None:
    flags = "--order 3 --keep coverage=8 --steps 1M --seed 1"
    output(os.environ["STARMAZE"], "tails", *flags.split(), "--out", out)
    assert_types(out, 4)


def check_sample_types(out: Path) -> None:
    measures = "ones,sinks,sources,components,traps,acyclic,uso"
    dice = "--order 3 --p 0:1:0.5 --base 3:1619 --seed 18446744073709551615"
    sample(out, f"{dice} --keys 500 --measure {measures} --keep cycles>=0")
    assert_types(out, 15)
    summary = pd.read_csv(out / "summary.csv")
    assert set(summary["seed"]) == {2**64 - 1} and set(summary["base"]) == {"3:0x653"}


def check_wide_counts(_: Path) -> None:
    table = pd.read_csv(ROOT / "results/census-order-5/coverage.csv", converters={"count": int})
    assert table["count"].sum() == 2**80


def check_numpy_baseline(out: Path) -> None:
    sample(out, "--keys 3000 --seed 5")
    text = output(sys.executable, ROOT / "benches/baselines/numpy_baseline.py", 3000, 5)
    theirs = pd.read_csv(io.StringIO(text))
    for measure in ["coverage", "cycles"]:
        ours = pd.read_csv(out / f"{measure}.csv")[[measure, "count"]]
        expected = theirs[theirs["metric"] == measure][["value", "count"]]
        assert ours.to_numpy().tolist() == expected.to_numpy().tolist(), measure


def main() -> None:
    checks = [check_sample_types, check_tails_types, check_wide_counts, check_numpy_baseline]
    for check in checks:
        with tempfile.TemporaryDirectory() as out:
            check(Path(out))
    print(f"python: {len(checks)} passed, 0 failed")


if __name__ == "__main__":
    main()
