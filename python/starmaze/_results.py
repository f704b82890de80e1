"""Finished work, with its tables."""

from __future__ import annotations

import io
import pathlib
from typing import TYPE_CHECKING

from starmaze import _engine, _figures
from starmaze._jobs import run
from starmaze._settings import Path

if TYPE_CHECKING:
    import pandas as pd


class Study:
    """What `sample`, `census`, `tails` and `open` return."""

    def __init__(self, results: _engine.Results, folder: Path | None) -> None:
        self._results = results
        self._folder = None if folder is None else pathlib.Path(folder).absolute()

    def __repr__(self) -> str:
        return f"<starmaze.Study: {self._results.headline()}>"

    @property
    def folder(self) -> pathlib.Path | None:
        """Where its files are, if it has any."""
        return self._folder

    @property
    def seed(self) -> int | None:
        """The seed, which a census has not."""
        return self._results.seed()

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return self._results.table_names()

    def table(self, name: str) -> pd.DataFrame:
        """What the CSV file of this name holds, such as "coverage" or "summary".

        Every number is exactly the file's. Counts that pass 64 bits, as in the census of order 5,
        are Python's own integers.

        Raises:
            ValueError: if the rows of "keys" are in a folder that has changed since it was read.
        """
        name = name.removesuffix(".csv")
        if name not in self.tables:
            raise ValueError(f"there is no table {name!r}; use one of {', '.join(self.tables)}")
        file = self._unchanged_file(name)
        if file is not None:
            table = _read_csv(file)
            # Another process may have extended the study meanwhile.
            if self._unchanged_file(name) is not None:
                return table
        if name == "keys" and self._folder is not None and self._results.has_rows():
            raise ValueError(
                f"{self._folder / 'keys.csv'} has changed or gone since the study was read; "
                "open the folder again"
            )
        return _read_csv(io.BytesIO(run(lambda _: self._results.table(name))))

    def _unchanged_file(self, name: str) -> pathlib.Path | None:
        folder, file = self._folder, f"{name}.csv"
        if folder is not None and run(lambda _: self._results.is_unchanged(folder, file)):
            return folder / file
        return None

    @property
    def figures(self) -> list[str]:
        """The names of its usual figures, the main one first."""
        return run(lambda _: self._results.figure_names())

    plot = _figures.plot


def _read_csv(file: io.BytesIO | pathlib.Path) -> pd.DataFrame:
    import pandas as pd

    # Before 3.1, pandas misses a float's last digits unless it is asked not to.
    is_exact = [int(part) for part in pd.__version__.split(".")[:2]] >= [3, 1]
    # Left to guess, it makes floats of indices that cross 2^63, and integers of format 2's p = 0.
    types = {"p": "float64", "slope": "float64", "index": "uint64"}
    table = pd.read_csv(file, dtype=types, float_precision=None if is_exact else "round_trip")
    if "index" in table and (table["index"] < 2**63).all():
        table["index"] = table["index"].astype("int64")
    for column in table.columns.intersection(["count", "keys"]):
        if not pd.api.types.is_numeric_dtype(table[column]):
            table[column] = pd.Series([int(count) for count in table[column]], dtype=object)
    return table
