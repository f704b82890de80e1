"""Keys as NumPy arrays of digits."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from starmaze._engine import Job, Keys
from starmaze._jobs import run
from starmaze._settings import Backend, Count, Names, Number, Path, settings

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import ArrayLike, NDArray

KeyLike: TypeAlias = "Path | ArrayLike"
KeysLike: TypeAlias = "KeyLike | Iterable[str]"


def keys(
    *,
    order: int = 9,
    p: Number | None = None,
    flips: int | None = None,
    flips_per_cell: int | None = None,
    slope: Number | None = None,
    seed: int,
    first: Count = 0,
    count: Count = 1,
    base: KeyLike | None = None,
    block: int | None = None,
    progress: bool | None = None,
) -> NDArray[np.uint8]:
    """The keys that `sample` draws with these settings, from index `first` on.

    Each row has one key's digits, so 1,000 keys of order 9 have the shape (1000, 2304).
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
    if seed is None:
        raise TypeError("keys needs a seed, or they could not be drawn again")
    return run(lambda job: Keys.draw(given, job), progress)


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
    `key` column of a Parquet export. A DataFrame or a Series passes its index on to the scores.

    Raises:
        ValueError: if the shape is not that of keys, or a digit is not 0 or 1.
    """
    import pandas as pd

    given = settings(
        "score", measures=measures, backend=backend, simd=simd, threads=threads, adapter=adapter
    )
    names, columns = run(lambda job: _read(keys, job)[0].score(given, job), progress)
    has_rows = isinstance(keys, pd.DataFrame | pd.Series) and len(keys) == columns.shape[1]
    index = getattr(keys, "index", None) if has_rows else None
    return pd.DataFrame(columns.T, columns=names, index=index, copy=False)


def patterns(keys: KeysLike) -> NDArray[np.uint32]:
    """The pattern at each corner: bit d is set if the edge along dimension d leaves it.

    It takes what `score` takes. Keys of order n give the shape (count, 2^n), and one key (2^n,).
    """

    def call(job: Job) -> NDArray[np.uint32]:
        read, is_single = _read(keys, job)
        rows = read.patterns(job)
        return rows.reshape(-1) if is_single else rows

    return run(call)


def from_fitness(values: ArrayLike, ties: Literal["up", "down"] | None = None) -> NDArray[np.uint8]:
    """The digits of the keys whose edges run uphill, so that their sinks are the peaks.

    `values` has the shape (2^n,) for one key, or (count, 2^n). Bit d of a value's index is its
    corner's place along dimension d. An edge between equal values runs towards the corner with
    more ones if `ties` is "up", and away from it if "down".

    Raises:
        ValueError: if the shape is wrong, a value is NaN, or there are ties and no `ties`.
    """
    import numpy as np

    is_masked = np.ma.is_masked(values)
    array = np.ma.asarray(values, float).filled(np.nan) if is_masked else np.asarray(values)
    _check_shape(array, "(2^n,) or (count, 2^n)")
    if array.dtype.kind not in "biufO":
        raise TypeError(f"fitness values are real numbers, not {array.dtype}")
    # As floats, large integers could seem tied.
    kind = {"i": np.int64, "u": np.uint64}.get(array.dtype.kind, np.float64)
    heights = np.require(np.atleast_2d(array), kind, "A")
    digits = run(lambda job: Keys.uphill(heights, ties).digits(job))
    return digits.reshape(-1) if array.ndim == 1 else digits


def inspect(key: KeyLike) -> dict[str, Any]:
    """All about one key, as `starmaze inspect --json` gives it. A string may also name a file."""
    report: dict[str, Any] = json.loads(run(lambda job: _read(key, job)[0].inspect()))
    return report


def base_text(base: KeyLike | None) -> str | None:
    return None if base is None else run(lambda job: _read(base, job)[0].text())


def _read(keys: KeysLike, job: Job) -> tuple[Keys, bool]:
    """Also says whether it was one key, and no collection."""
    import numpy as np

    if isinstance(keys, str | os.PathLike):
        return Keys.resolve(os.fspath(keys), job), True
    items: Any = keys
    if isinstance(items, Iterable) and not hasattr(items, "__array__"):
        items = list(items)
        if all(isinstance(key, str) for key in items):
            return Keys.parse(items), False
        if all(isinstance(key, bytes) for key in items):
            return Keys.from_bytes(items), False
    array = np.asarray(items)
    if array.dtype.kind in "OUT" and array.ndim == 1 and all(isinstance(k, str) for k in array):
        return Keys.parse(array.tolist()), False
    if array.dtype.kind == "O" and array.ndim == 1 and all(isinstance(k, bytes) for k in array):
        return Keys.from_bytes(array.tolist()), False
    _check_shape(array, "(digits,) or (count, digits)")
    try:
        return Keys.pack(np.atleast_2d(_unsigned(array))), array.ndim == 1
    except IndexError as bad:
        place = bad.args[-array.ndim :]
        raise ValueError(f"keys{list(place)} is {array[place]}, but a digit is 0 or 1") from None
    except ValueError as bad:
        raise ValueError(f"the shape is {array.shape}, and {bad}") from None


def _unsigned(array: NDArray[Any]) -> NDArray[np.unsignedinteger[Any]]:
    """The same digits, with no copy if they are integers. What is no digit becomes more than 1."""
    import numpy as np

    if array.dtype.kind == "O":  # as pandas' nullable integers are
        array = array.astype(float)
    if array.dtype.kind == "f":
        return np.where(array == 0, np.uint8(0), np.where(array == 1, np.uint8(1), np.uint8(2)))
    if array.dtype.kind not in "biu":
        raise TypeError(f"digits are booleans or integers, not {array.dtype}")
    return np.require(array, array.dtype.newbyteorder("="), "A").view(f"u{array.itemsize}")


def _check_shape(array: NDArray[Any], wanted: str) -> None:
    if array.ndim not in (1, 2):
        raise ValueError(f"the shape is {array.shape}, and must be {wanted}")
