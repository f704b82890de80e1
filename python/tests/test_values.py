"""Studies as ordinary values: pickled, copied, saved, compared, exported, and used from threads."""

import copy
import inspect
import json
import math
import multiprocessing
import pickle
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import starmaze

EARLIER = Path(__file__).parents[2] / "crates/folder/tests/data"

pytestmark = pytest.mark.filterwarnings("ignore:the walk has not converged", "ignore:no key passed")

SAMPLE = {"order": [3, 4], "p": [0, 0.5], "keys": 300, "seed": 1}
CALLS = {
    "sample": (
        starmaze.sample,
        {"order": 4, "flips": [1, 3], "base": "4:77", "keys": 99, "seed": 1},
    ),
    "rows": (starmaze.sample, SAMPLE | {"rows": True, "measure": "sinks"}),
    "kept": (starmaze.sample, SAMPLE | {"keep": "cycles>1"}),
    "where": (starmaze.sample, SAMPLE | {"where": "sinks=0", "rows": True}),
    "shares": (starmaze.sample, {"order": [3, 4], "flips": "50%", "keys": 99, "seed": 1}),
    "listed": (starmaze.census, {"order": 3, "where": "acyclic=1", "keep": "coverage=8"}),
    "census": (starmaze.census, {"order": [2, 3], "measure": "uso"}),
    "walk": (starmaze.tails, {"order": 3, "steps": "200k", "seed": 1, "keep": "coverage<=4"}),
    "phases": (starmaze.tails, {"order": 7, "min": 2, "max": 14, "steps": 1000, "seed": 1}),
}
FOLDERS = [
    EARLIER / "format-1/finished",
    EARLIER / "format-1/tails-finished",
    EARLIER / "format-2/whole-p",
    EARLIER / "format-2/tails-kept",
]


def contents(study):
    tables = {name: study.table(name).to_csv() for name in study.tables}
    return repr(study), study.seed, tables, study.figures, study.plot()._repr_svg_()


def files(folder, pattern="*"):
    return {path.name: path.is_file() and path.read_bytes() for path in Path(folder).rglob(pattern)}


def assert_outlives_its_folder(study, command):
    expected, pickled, copied = contents(study), pickle.dumps(study), copy.deepcopy(study)
    study.save("saved")
    if study.folder:
        shutil.rmtree(study.folder)
    back = pickle.loads(pickled)
    assert contents(back) == contents(copied) == expected and back.folder == study.folder
    back.save("again")
    assert files("again") == files("saved")
    command("verify again")


@pytest.mark.filterwarnings("ignore:nothing is drawn where no key passed")
@pytest.mark.parametrize("name", CALLS)
def test_a_study_of_any_kind_is_pickled_and_saved(command, name):
    make, arguments = CALLS[name]
    make(**arguments).save("from-memory")
    study = make(**arguments, out="a")
    assert files("from-memory", "*.csv") == files("a", "*.csv")
    assert name != "phases" or len(study.table("phases")) > 0
    assert_outlives_its_folder(study, command)
    assert json.loads(Path("again/run.json").read_text())["command"].startswith("starmaze.")


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_so_is_one_that_was_opened(command, folder):
    assert_outlives_its_folder(starmaze.open(shutil.copytree(folder, "a")), command)


@pytest.mark.parametrize(("name", "more"), [("rows", {"keys": 500}), ("walk", {"steps": "1M"})])
def test_a_saved_study_is_extended(name, more):
    make, arguments = CALLS[name]
    make(**arguments).save("a")
    make(**arguments | more | {"seed": None}, out="a")
    make(**arguments, out="b")
    make(**arguments | more, out="b")
    assert files("a", "*.csv") == files("b", "*.csv")


def test_saving_never_harms_a_folder():
    study = starmaze.sample(**SAMPLE, rows=True)
    study.save("same")
    starmaze.sample(**SAMPLE | {"seed": 2}, rows=True, out="seed")
    starmaze.sample(**SAMPLE | {"keys": 301}, rows=True, out="larger")
    starmaze.sample(**SAMPLE | {"keys": 299}, rows=True, out="smaller")
    starmaze.tails(3, steps=1000, out="walk")
    shutil.copytree(EARLIER / "format-2/unfinished", "unfinished")
    Path("mine").mkdir()
    Path("mine/summary.csv").write_text("my own")
    for folder in ["seed", "larger", "smaller", "walk", "unfinished", "mine"]:
        before = files(folder)
        with pytest.raises(ValueError, match="folder"):
            study.save(folder)
        assert files(folder) == before, folder
    before = files("same")
    study.save("same")
    starmaze.open("same").save("same")
    assert files("same") == before


def test_over_a_million_rows_stay_in_their_folder():
    study = starmaze.sample(order=1, keys=1_000_001, rows=True, out="a")
    pickled = pickle.dumps(study)
    back = pickle.loads(pickled)
    assert len(pickled) < 10_000 and len(back.table("keys")) == 1_000_001
    shutil.rmtree("a")
    assert back.table("summary").equals(study.table("summary"))
    for call in [lambda: back.table("keys"), lambda: back.save("b")]:
        with pytest.raises(ValueError, match="rows were only in .*keys.csv"):
            call()
    assert not Path("b").exists()


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_studies_and_errors_come_back_from_a_worker(method):
    study = starmaze.sample(**SAMPLE, rows=True)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        made = pool.submit(starmaze.sample, **SAMPLE, rows=True)
        assert contents(made.result()) == contents(study)
        assert pool.submit(study.table, "keys").result().equals(study.table("keys"))
        with pytest.raises(ValueError, match="1 to 20"):
            pool.submit(starmaze.sample, order=21).result()
        with pytest.raises(FileNotFoundError, match="absent"):
            pool.submit(starmaze.open, "absent").result()
        pool.submit(warnings.simplefilter, "error").result()
        with pytest.raises(UserWarning, match="has not converged"):
            pool.submit(starmaze.tails, 4, steps=100).result()


def test_compare_gives_the_commands_tests(command):
    a = starmaze.sample(order=[3, 4], p=0.5, keys=2000, seed=1, out="a")
    b = starmaze.sample(order=[3, 5], p=0.5, block=2, keys=2000, seed=2, out="b")
    report = json.loads(command("compare a b --json"))
    with pytest.warns(UserWarning, match="not compared: 2"):
        tests, of_folders = starmaze.compare(a, b), starmaze.compare("a", Path("b"))
    assert tests.equals(of_folders) and len(tests) == 2
    assert tests.attrs["differ"] and tests.attrs | {"tests": report["tests"]} == report
    points = {"a_order": 3, "a_p": 0.5, "b_order": 3, "b_p": 0.5}
    for row, test in zip(tests.to_dict("records"), report["tests"], strict=True):
        assert row == points | {name: test[name] for name in test.keys() - {"a", "b"}}

    certain = starmaze.compare(starmaze.census(2), starmaze.census(3))
    assert set(certain.chi_square) == {math.inf} and set(certain.log10_p_value) == {-math.inf}
    with pytest.warns(UserWarning, match="share coins"):
        shared = starmaze.compare(a, starmaze.sample(order=[3, 4], keys=900, seed=1))
    assert shared.se.isna().all() and not shared.attrs["differ"]
    with pytest.raises(ValueError, match="a walk has estimates"):
        starmaze.compare(a, starmaze.tails(3, steps=1000))
    with pytest.raises(TypeError, match="b is a Study or a folder's path, not a DataFrame"):
        starmaze.compare(a, tests)


@pytest.mark.parametrize("name", ["sample", "rows", "kept", "where"])
def test_an_export_is_the_same_with_or_without_a_folder(name):
    make, arguments = CALLS[name]
    study = make(**arguments, out="a")
    rows = starmaze.export("a", "folder.parquet")
    assert rows == len(pd.read_parquet("folder.parquet")) > 0
    starmaze.export(make(**arguments), "memory.parquet")
    starmaze.export(study, "study.parquet")
    shutil.rmtree("a")
    make(**arguments | {"seed": 2}, out="a")
    starmaze.export(study, "replaced.parquet")
    assert len(set(files(".", "*.parquet").values())) == 1


def test_only_a_sample_is_exported():
    for study in [starmaze.census(2), starmaze.tails(3, steps=1000)]:
        with pytest.raises(ValueError, match="a sample"):
            starmaze.export(study, "a.csv")


THREADS = """
import pickle, threading, warnings
from concurrent.futures import ThreadPoolExecutor
import starmaze

warnings.simplefilter("ignore")
shared = starmaze.sample(order=4, keys=500, seed=1, rows=True, out="shared")
walk = starmaze.tails(3, steps="100k", seed=1)

def work(seed, backend, folder):
    keys = starmaze.keys(order=4, seed=seed, count=500)
    study = starmaze.sample(order=4, keys=5000, seed=seed, backend=backend)
    shared.save(folder)
    tables = [
        starmaze.score(keys, backend=backend),
        study.table("joint"),
        starmaze.tails(3, steps="100k", seed=seed).table("tails"),
        starmaze.compare(study, folder),
        pickle.loads(pickle.dumps(shared)).table("keys"),
        walk.table("tails"),
    ]
    return [table.to_csv() for table in tables], study.plot(over=shared)._repr_svg_()

# NumPy, pandas, the adapter and the font are all first needed by several threads at once.
seeds = range(2, 8)
with ThreadPoolExecutor(6) as pool:
    together = list(pool.map(work, seeds, ["gpu", "gpu", "auto"] * 2, "abcdef"))
assert together == [work(seed, "cpu", "alone") for seed in seeds]

def outlive_the_main_thread():
    threading.main_thread().join()
    starmaze.census(2).save("late")

threading.Thread(target=outlive_the_main_thread).start()
"""


def test_calls_from_several_threads_give_what_one_thread_does():
    subprocess.run([sys.executable, "-c", THREADS], check=True, timeout=300)
    # These releases start no thread once the main one has ended.
    assert Path("late/run.json").exists() or (3, 12) <= sys.version_info < (3, 12, 3)


def test_all_that_is_public_has_a_docstring_and_types():
    public = [getattr(starmaze, name) for name in starmaze.__all__ if name != "__version__"]
    for kind in filter(inspect.isclass, public.copy()):
        members = [member for name, member in vars(kind).items() if not name.startswith("_")]
        public += [getattr(member, "fget", member) for member in members]
    assert starmaze.Study.save in public
    for thing in public:
        assert thing.__doc__, thing
        if inspect.isfunction(thing):
            names = {*inspect.signature(thing).parameters, "return"} - {"self"}
            assert names <= set(thing.__annotations__), thing
