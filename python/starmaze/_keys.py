"""Keys as NumPy arrays of digits."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from starmaze._engine import Job, Keys
from starmaze._given_keys import KeyLike, KeysLike, check_shape, read
from starmaze._jobs import run
from starmaze._landscapes import by_corner
from starmaze._settings import Backend, Count, Names, Number, settings

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import ArrayLike, NDArray


def keys(
    key: KeysLike | None = None,
    *,
    order: int | None = None,
    p: Number | None = None,
    flips: int | None = None,
    flips_per_cell: int | None = None,
    slope: Number | None = None,
    seed: int | None = None,
    first: Count | None = None,
    count: Count | None = None,
    base: KeyLike | None = None,
    block: int | None = None,
    progress: bool | None = None,
) -> NDArray[np.uint8]:
    """The digits of a named or written key, or else of the keys that `sample` draws.

    Each row has one key's digits, so `keys("starmaze")` has the shape (1, 2304). `key` is whatever
    `score` takes, and may be several keys of one order.

    Without it, `count` keys are drawn from index `first` on, by default one from index 0. That needs
    a `seed`, and the other arguments are those of `sample`.
    """
    given = settings(
        "keys",
        order=order,
        p=p,
        flips=flips,
        flips_per_cell=flips_per_cell,
        slope=slope,
        seed=seed,
        first=first,
        keys=count,
        base=base_text(base),
        block=block,
    )
    if key is not None:
        if given.keys() != {"command"}:
            raise TypeError("keys takes a key, or settings to draw keys with, but not both")
        return run(lambda job: read(key, job)[0].digits(job), progress)
    if seed is None:
        raise TypeError("keys needs a key, or a seed with which they can be drawn again")
    return run(lambda job: Keys.draw({"keys": "1"} | given, job), progress)


def score(
    keys: KeysLike,
    measures: Names = (),
    *,
    backend: Backend = "auto",
    simd: str | None = None,
    threads: int | None = None,
    adapter: int | str | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """A row for each key, with its `order`, `coverage`, `cycles` and any further `measures`.

    `keys` is an array with a key's digits in each row, of any type and memory layout. It may also
    be one key, or names and notations such as `["starmaze", "3:1619"]`, of any orders, or the
    `key` column of an export, from pandas, polars, pyarrow or DuckDB. Bytes are always a key as
    Parquet packs it. A path names a file of one key or of many, such as nauty's digraph6. A pandas
    DataFrame or Series passes its index on to the scores.

    Raises:
        ValueError: if the shape is not that of keys, or a digit is masked or not 0 or 1.
    """
    import pandas as pd

    given = settings(
        "score", measures=measures, backend=backend, simd=simd, threads=threads, adapter=adapter
    )
    names, columns = run(lambda job: read(keys, job)[0].score(given, job), progress)
    has_rows = isinstance(keys, pd.DataFrame | pd.Series) and len(keys) == columns.shape[1]
    index = getattr(keys, "index", None) if has_rows else None
    return pd.DataFrame(columns.T, columns=names, index=index, copy=False)


def patterns(keys: KeysLike) -> NDArray[np.uint32]:
    """The pattern at each corner: bit d is set if the edge along dimension d leaves it.

    It takes what `score` takes. Keys of order n give the shape (count, 2^n), and one key (2^n,).
    """

    def call(job: Job) -> NDArray[np.uint32]:
        given, is_single = read(keys, job)
        rows = given.patterns(job)
        return rows.reshape(-1) if is_single else rows

    return run(call)


def from_fitness(
    values: ArrayLike | Mapping[int, float] | Mapping[str, float],
    ties: Literal["up", "down"] | None = None,
) -> NDArray[np.uint8]:
    """The digits of the keys whose edges run uphill, so that their sinks are the peaks.

    `values` has the shape (2^n,) for one key, or (count, 2^n). Bit d of a value's index is its
    corner's place along dimension d. An edge between equal values runs towards the corner with
    more ones if `ties` is "up", and away from it if "down".

    A Series or a dict goes by its labels, and a DataFrame by those of its columns. A label is a
    corner's number, or that number in binary as text, such as "011".

    Raises:
        ValueError: if the shape or a label is wrong, a value is NaN or masked, or there are ties
            and no `ties`.
    """
    import numpy as np

    array = by_corner(values)
    if np.ma.is_masked(array):
        array = np.ma.asarray(array, float).filled(np.nan)
    check_shape(array, "(2^n,) or (count, 2^n)")
    if array.dtype.kind not in "biufO":
        raise TypeError(f"fitness values are real numbers, not {array.dtype}")
    # As floats, large integers could seem tied.
    kind = {"i": np.int64, "u": np.uint64}.get(array.dtype.kind, np.float64)
    heights = np.require(np.atleast_2d(np.asarray(array)), kind, "A")
    digits = run(lambda job: Keys.uphill(heights, ties).digits(job))
    return digits.reshape(-1) if array.ndim == 1 else digits


def inspect(key: KeyLike) -> dict[str, Any]:
    """All about one key, as `starmaze inspect --json` gives it. A string may also name a file."""
    report: dict[str, Any] = json.loads(run(lambda job: read(key, job)[0].inspect()))
    return report


def base_text(base: KeyLike | None) -> str | None:
    return None if base is None else run(lambda job: read(base, job)[0].text())
