"""The calls that make, read or export a study."""

from __future__ import annotations

import json
import warnings
from typing import Any, Literal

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
    folder: Path, out: Path, *, threads: int | None = None, progress: bool | None = None
) -> int:
    """Writes a finished sample's rows with their keys, as `.parquet` or `.csv`, and counts them."""
    given = settings("export", threads=threads)
    folder, out = path("folder", folder), path("out", out)
    return run(lambda job: _engine.export(folder, out, given, job), progress)


def _folder(out: Path | None) -> str | None:
    return None if out is None else path("out", out)


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _with_doubts(results: Results, folder: Path | None) -> Study:
    if doubts := results.doubts():
        warnings.warn(f"the walk has not converged: {'; '.join(doubts)}", stacklevel=3)
    return Study(results, folder)
