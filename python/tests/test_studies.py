import doctest
import inspect
import os
import pickle
import pty
import re
import runpy
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import starmaze

CHECKOUT = Path(__file__).parents[2]


def assert_has_the_tables_of(study, folder):
    files = {path.stem: path for path in Path(folder).glob("*.csv")}
    assert sorted(study.tables) == sorted(files)
    for name, path in files.items():
        table = study.table(name)
        pd.testing.assert_frame_equal(table, pd.read_csv(path))
        texts = pd.read_csv(path, dtype=object)
        for column in table.select_dtypes("float"):
            assert table[column].equals(texts[column].map(float)), (name, column)


@pytest.mark.parametrize("backend", ["auto", "reference", "gpu"])
def test_a_sample_has_the_commands_numbers_and_writes_nothing_unasked(command, backend):
    study = starmaze.sample(
        order=range(4, 6), p=[0, Fraction(1, 3), 1], keys=1e3, seed=1, measure="sinks", rows=True,
        backend=backend,
    )  # fmt: skip
    assert os.listdir() == [] and study.folder is None and study.seed == 1
    command("sample --order 4:5 --p 0.0,1/3,1 --keys 1k --seed 1 --measure sinks --rows --out a")
    assert_has_the_tables_of(study, "a")
    assert_has_the_tables_of(starmaze.open("a"), "a")


def test_the_command_extends_a_folder_that_python_began(command):
    base = starmaze.keys(order=3, p=0, base="3:1619", seed=0)
    study = starmaze.sample(order=3, flips=[1, 2], base=base, keys=50, seed=1, out=Path("a"))
    assert_has_the_tables_of(study, "a")
    command("sample --order 3 --flips 1,2 --base 3:1619 --keys 60 --out a")
    assert starmaze.open("a").table("summary")["keys"].tolist() == [60] * 4


def test_a_study_never_gives_the_rows_of_another():
    earlier = starmaze.sample(order=3, keys=5, seed=1, rows=True, out="a")
    starmaze.sample(order=3, keys=9, rows=True, out="a")
    with pytest.raises(ValueError, match="has changed"):
        earlier.table("keys")
    shutil.rmtree("a")
    with pytest.raises(ValueError, match="or gone"):
        earlier.table("keys")
    starmaze.sample(order=3, keys=5, seed=2, rows=True, out="a")
    with pytest.raises(ValueError, match="has changed"):
        earlier.table("keys")


@pytest.mark.parametrize("out", [None, "a"])
def test_a_table_has_the_very_numbers_of_its_file(out):
    ps = [k / 97 for k in range(98)]
    assert starmaze.sample(order=2, p=ps, keys=1, out=out).table("points").p.tolist() == ps
    # pandas reads these in several chunks, of which only the last needs the 64th bit.
    first, keys = 2**63 - 300_000, 300_002
    study = starmaze.sample(order=2, p=ps[1], first=first, keys=keys, rows=True, out=out and "b")
    rows = study.table("keys")
    assert rows["index"].tolist() == list(range(first, first + keys)) and set(rows.p) == {ps[1]}


def test_a_tilde_is_the_home_folder_and_an_empty_path_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    study = starmaze.sample(order=3, keys=5, rows=True, out="~/a")
    assert study.folder == tmp_path / "home/a" and len(study.table("keys")) == 5
    starmaze.census(2, out=Path("~/b"))
    starmaze.export("~/a", "~/rows.csv")
    starmaze.open("~/b").plot().save("~/b.svg")
    Path("home/key.txt").write_text("3:1619")
    assert starmaze.score("~/key.txt").coverage[0] == 8
    for call in [
        lambda: starmaze.sample(order=3, keys=5, out=""),
        lambda: starmaze.census(2, out=""),
        lambda: starmaze.tails(3, steps=1000, out=""),
        lambda: starmaze.open(""),
    ]:
        with pytest.raises(ValueError, match="is empty"):
            call()
    assert os.listdir() == ["home"]
    assert sorted(os.listdir("home")) == ["a", "b", "b.svg", "key.txt", "rows.csv"]


def test_rules_for_stopping_and_a_dry_run():
    summary = starmaze.sample(order=5, until_se=0.01, seed=1).table("summary")
    assert 0.005 < summary.se[0] <= 0.01
    assert starmaze.sample(order=5, time=0.3).table("summary")["keys"][0] > 0
    assert starmaze.sample(p="0:1:0.5", dry_run=True)["point_count"] == 3


@pytest.mark.parametrize("name", ["sample", "census", "tails"])
def test_every_flag_is_an_argument(command, name):
    flags = set(re.findall(r"^ +--([a-z-]+)", command(f"{name} -h"), re.MULTILINE)) - {"json"}
    arguments = inspect.signature(getattr(starmaze, name)).parameters
    assert len(flags) > 5 and {flag.replace("-", "_") for flag in flags} <= set(arguments)


def test_a_census_and_a_walk(command):
    command("census --order 3 --out census")
    assert_has_the_tables_of(starmaze.census(3), "census")
    command("tails --order 4 --steps 8M --seed 1 --out walk")
    assert_has_the_tables_of(starmaze.tails(4, steps="8M", seed=1), "walk")
    with pytest.warns(UserWarning, match="has not converged"):
        starmaze.tails(6, steps=1000)
    command("tails --order 7 --min 2 --max 11 --steps 1 --seed 1 --out low")
    assert_has_the_tables_of(starmaze.tails(7, min=2, max=11, steps=1, seed=1), "low")
    order_5 = pickle.loads(pickle.dumps(starmaze.open(CHECKOUT / "results/census-order-5")))
    assert sum(order_5.table("coverage")["count"]) == 2**80


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"p": 1.5}, ValueError, "^p: "),
        ({"order": 21}, ValueError, "1 to 20"),
        ({"p": 0.5, "flips": 3}, ValueError, "one family"),
        ({"flips": []}, ValueError, "^flips: "),
        ({"shard": (0, 2)}, ValueError, "`shard` needs `seed`"),
        ({"measure": "beauty"}, ValueError, "beauty"),
        ({"backend": "tpu"}, ValueError, "tpu"),
        ({"keys": object()}, TypeError, "keys cannot be"),
        ({"keys": [10, 100]}, TypeError, "keys takes one value"),
        ({"seed": (100, 200)}, TypeError, "seed takes one value"),
        ({"seed": "100,200,300"}, ValueError, "^seed: .* reads as a list"),
        ({"seed": False}, TypeError, "seed cannot be a bool"),
        ({"seed": float(2**63 + 1)}, ValueError, "has lost digits"),
        ({"time": np.timedelta64(5, "ns")}, ValueError, "^time: "),
        ({"flips": b"3"}, TypeError, "flips cannot be"),
        ({"out": "/dev/null/a"}, OSError, "cannot write"),
        ({"keys": 100, "keep": "cycles>0", "max_rows": 5}, RuntimeError, "raise `max_rows`"),
    ],
)
def test_errors_are_ordinary_exceptions_that_name_arguments(arguments, error, message):
    with pytest.raises(error, match=message) as raised:
        starmaze.sample(**arguments)
    assert "--" not in str(raised.value)


def test_a_missing_folder_or_table_is_named():
    with pytest.raises(FileNotFoundError, match="absent"):
        starmaze.open("absent")
    with pytest.raises(ValueError, match="use one of .*coverage"):
        starmaze.census(2).table("keys")


def test_figures_show_in_a_notebook_and_save():
    figure = starmaze.census(3).plot(
        over=starmaze.sample(order=3, keys=99), labels="a,b", width="86mm"
    )
    assert starmaze.census(2).figures[:2] == ["coverage", "coverage-log"]
    assert "<svg" in figure._repr_svg_() and figure._repr_png_().startswith(b"\x89PNG")
    with pytest.warns(UserWarning, match="no point was drawn at order 4"):
        starmaze.census(3).plot(order=[3, 4])
    figure.save("a.svg")
    assert Path("a.svg").read_text(encoding="utf-8") == figure._repr_svg_()


@contextmanager
def running(command, **options):
    """A child that does not outlive a failing test."""
    with subprocess.Popen(command, **options) as child:
        try:
            yield child
        finally:
            child.kill()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_terminal_gets_a_bar_and_ctrl_c_saves_the_work():
    """The bar comes from Python code, so it also shows that the GIL is free."""
    terminal, stderr = pty.openpty()
    script = "import starmaze; starmaze.sample(keys='1T', backend='cpu', out='a')"
    environment = {**os.environ, "TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    with running([sys.executable, "-c", script], stderr=stderr, env=environment) as child:
        os.close(stderr)
        shown = b""
        while not re.search(rb"\d[kMG] keys/s", shown):
            shown += os.read(terminal, 1000)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT
    with pytest.raises(ValueError, match="already holds more keys"):
        starmaze.sample(keys=1, out="a")


@pytest.mark.parametrize(
    ("arguments", "code"), [("sample --keys 1T --out a", 130), ("eval -", -signal.SIGINT)]
)
def test_the_command_heeds_ctrl_c(program, arguments, code):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with running([program, *arguments.split()], **pipes) as child:
        if code == 130:
            wait_until(Path("a/run.json").exists)
        else:
            # More than a pipe holds, so the command has begun to read.
            child.stdin.write(b"3:1619\n" * 100_000)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == code
        assert code != 130 or child.stderr.read().endswith(f"starmaze {arguments}\n".encode())


def test_the_command_loads_no_large_library():
    script = "import sys, starmaze.__main__; assert not {'numpy', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_example_and_the_manual_run(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    example = runpy.run_path(CHECKOUT / "python/example.py")
    assert example["means"][0] == 512 and Path("coverage.pdf").read_bytes().startswith(b"%PDF")
    assert len((CHECKOUT / "python/example.py").read_text().splitlines()) <= 20
    assert doctest.testmod(starmaze) == (0, 4)
    pages = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
    blocks = [re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL) for page in pages]
    assert sum(map(len, blocks)) >= 3
    os.symlink(CHECKOUT / "results", "results")
    for page in blocks:
        exec("\n".join(page), {})
