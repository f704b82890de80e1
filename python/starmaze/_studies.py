"""The calls that make, read, compare or export studies."""

from __future__ import annotations

import json
import math
import os
import warnings
from typing import TYPE_CHECKING, Any, Literal

from starmaze import _engine
from starmaze._engine import Results
from starmaze._given_keys import KeyLike
from starmaze._jobs import run
from starmaze._keys import base_text
from starmaze._results import Study
from starmaze._settings import (
    Backend,
    Count,
    Flips,
    Integers,
    Names,
    Number,
    Numbers,
    Path,
    Time,
    path,
    settings,
)

if TYPE_CHECKING:
    import pandas as pd


def sample(
    *,
    order: Integers = 9,
    p: Numbers | None = None,
    flips: Flips | None = None,
    flips_per_cell: Flips | None = None,
    slope: Numbers | None = None,
    keys: Count | None = None,
    time: Time | None = None,
    until_se: Number | None = None,
    first: Count = 0,
    seed: int | None = None,
    base: KeyLike | None = None,
    block: int | None = None,
    measure: Names = (),
    measures: Names = (),
    where: str | None = None,
    rows: bool = False,
    keep: str | None = None,
    max_rows: Count | None = None,
    shard: str | tuple[int, int] | None = None,
    out: Path | None = None,
    dry_run: bool = False,
    backend: Backend = "auto",
    simd: str | None = None,
    threads: int | None = None,
    adapter: Integers | None = None,
    progress: bool | None = None,
) -> Study | Any:  # noqa: ANN401 (so that only a dry run needs a check of its type)
    """Draws random keys, and counts them by their measures.

    Each argument is the flag of `starmaze sample` with that name, and has its default. It takes a
    number, a list, or the flag's own notation, as in `p="0:1:0.1"` or `keys="10M"`. `measures` is
    `measure` by another name, and `time` may be in seconds. `flips="50%"` is that share of the
    digits at each order.

    With `where`, as in `where="sinks=0"`, every table counts only the keys that pass, and the table
    "where" has their share. It warns if none does.

    Only with `out` is there a folder. The work is then saved as it goes and at Ctrl-C, and the
    same call goes on with it. With `dry_run` it returns the estimate as a dict, and no `Study`.
    """
    given = settings(
        "sample",
        order=order,
        p=p,
        flips=flips,
        flips_per_cell=flips_per_cell,
        slope=slope,
        keys=keys,
        time=time,
        until_se=until_se,
        first=first,
        seed=seed,
        base=base_text(base),
        block=block,
        measures=_names(measure) + _names(measures) or None,
        where=where,
        rows="True" if rows else None,
        keep=keep,
        max_rows=max_rows,
        shard="/".join(map(str, shard)) if isinstance(shard, tuple | list) else shard,
        backend=backend,
        simd=simd,
        threads=threads,
        adapter=adapter,
    )
    out = _folder(out)
    if dry_run:
        return json.loads(run(lambda job: _engine.estimate(given, job)))
    return Study(run(lambda job: Results.sample(given, out, job), progress), out)


def census(
    order: Integers,
    *,
    measure: Names = (),
    measures: Names = (),
    where: str | None = None,
    keep: str | None = None,
    out: Path | None = None,
    backend: Backend = "auto",
    simd: str | None = None,
    threads: int | None = None,
    adapter: Integers | None = None,
    progress: bool | None = None,
) -> Study:
    """Counts every key of orders 1 to 4 exactly, or those of order 5 by their coverage alone.

    Up to order 4, `where` counts only the keys that pass, and `keep` lists every key that passes in
    the table "keys", up to ten million of them.
    """
    given = settings(
        "census",
        order=order,
        measures=_names(measure) + _names(measures) or None,
        where=where,
        keep=keep,
        backend=backend,
        simd=simd,
        threads=threads,
        adapter=adapter,
    )
    out = _folder(out)
    return Study(run(lambda job: Results.census(given, out, job), progress, "steps"), out)


def tails(
    order: int = 9,
    *,
    p: Number | None = None,
    measure: Literal["coverage", "cycles"] = "coverage",
    min: int | None = None,
    max: int | None = None,
    keep: str | None = None,
    seed: int | None = None,
    steps: Count | None = None,
    time: Time | None = None,
    out: Path | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Study:
    """Estimates probabilities far too small to sample, as `starmaze tails` does.

    It needs `steps` or `time`, and warns if the walk has not converged.
    """
    given = settings(
        "tails",
        order=order,
        p=p,
        measure=measure,
        min=min,
        max=max,
        keep=keep,
        seed=seed,
        steps=steps,
        time=time,
        threads=threads,
    )
    out = _folder(out)
    return _with_doubts(run(lambda job: Results.tails(given, out, job), progress, "steps"), out)


def open(folder: Path) -> Study:
    """Reads the finished study, census or walk in a folder, and checks its checksums."""
    folder = path("folder", folder)
    return _with_doubts(run(lambda _: Results.open(folder)), folder)


def export(
    study: Study | Path, out: Path, *, threads: int | None = None, progress: bool | None = None
) -> int:
    """Writes a sample's rows with their keys, as `.parquet` or `.csv`, and counts them.

    `study` is a `Study` or a finished folder. The keys are drawn again, so it need not have rows.
    """
    given, out = settings("export", threads=threads), path("out", out)
    sample = _study("study", study)
    return run(lambda job: sample._results.export(sample.folder, out, given, job), progress)


def compare(a: Study | Path, b: Study | Path) -> pd.DataFrame:
    """Tests whether two samples or censuses could share one law. Each is a `Study` or a folder.

    There is a row for each measure at each point that both have, with the fields of the tests of
    `starmaze compare --json`. The points are in columns such as `a_order` and `b_p`, and
    `difference` is the mean of `b` less that of `a`.

    The table's `attrs["differ"]` is the verdict of all the tests together, at the 1% level, and
    `attrs["unmatched"]` lists the points that only one study has. `attrs["empty"]` lists those at
    which no key passed a study's condition. It warns if there are any of either.
    """
    import pandas as pd

    first, second = _study("a", a), _study("b", b)
    report = json.loads(run(lambda _: first._results.compare(second._results)))
    tests = pd.json_normalize(report.pop("tests"), sep="_")
    # JSON has null for an infinity.
    tests = tests.astype(dict.fromkeys(["chi_square", "log10_p_value", "se"], float))
    tests = tests.fillna({"chi_square": math.inf, "log10_p_value": -math.inf})
    tests = tests[sorted(tests.columns, key=lambda name: not name.startswith(("a_", "b_")))]
    tests.attrs.update(report)
    if unmatched := len(report["unmatched"]):
        warnings.warn(
            f"points that only one study has were not compared: {unmatched}, in attrs['unmatched']",
            stacklevel=2,
        )
    if empty := len(report["empty"]):
        warnings.warn(
            f"points at which no key passed were not compared: {empty}, in attrs['empty']",
            stacklevel=2,
        )
    if (tests["dependence"] == "shared_coins").any():
        warnings.warn(
            "the studies share coins, so the tests allow for the worst dependence, and can miss a "
            "small difference; give one of them another seed",
            stacklevel=2,
        )
    return tests


def _study(name: str, given: Study | Path) -> Study:
    if isinstance(given, Study):
        return given
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"{name} is a Study or a folder's path, not a {type(given).__name__}")
    folder = path(name, given)
    return Study(run(lambda _: Results.open(folder)), folder)


def _folder(out: Path | None) -> str | None:
    return None if out is None else path("out", out)


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _with_doubts(results: Results, folder: Path | None) -> Study:
    if doubts := results.doubts():
        warnings.warn(f"the walk has not converged: {'; '.join(doubts)}", stacklevel=3)
    return Study(results, folder)
