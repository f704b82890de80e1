"""Checks that the NumPy baseline, which shares no code with starmaze, gives the same histograms.

$STARMAZE names the program.
"""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parent.parent


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def check_numpy_baseline(out: Path) -> None:
    output(os.environ["STARMAZE"], "sample", "--keys", 3000, "--seed", 5, "--out", out)
    text = output(sys.executable, ROOT / "benches/baselines/numpy_baseline.py", 3000, 5)
    theirs = pd.read_csv(io.StringIO(text))
    for measure in ["coverage", "cycles"]:
        ours = pd.read_csv(out / f"{measure}.csv")[[measure, "count"]]
        expected = theirs[theirs["metric"] == measure][["value", "count"]]
        assert ours.to_numpy().tolist() == expected.to_numpy().tolist(), measure


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        check_numpy_baseline(Path(out))
    print("python: 1 passed, 0 failed")


if __name__ == "__main__":
    main()
