"""Finished work, with its tables."""

from __future__ import annotations

import io
import pathlib
from typing import TYPE_CHECKING, Any

from starmaze import _engine, _figures
from starmaze._jobs import run
from starmaze._settings import Path, path

if TYPE_CHECKING:
    import pandas as pd


class Study:
    """What `sample`, `census`, `tails` and `open` return.

    It never changes, and can be pickled, copied and shared between threads. A pickle or a copy needs
    no folder, unless that has over a million rows: those stay there.
    """

    def __init__(self, results: _engine.Results, folder: Path | None) -> None:
        self._results = results
        self._folder = None if folder is None else pathlib.Path(folder).absolute()

    def __repr__(self) -> str:
        return f"<starmaze.Study: {self._results.headline()}>"

    def __getstate__(self) -> dict[str, Any]:
        # A path is text here, since Windows cannot unpickle a PosixPath.
        folder = self._folder and str(self._folder)
        return vars(self) | {"_results": self._results.pack(folder), "_folder": folder}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._results = _engine.Results.unpack(*state["_results"])
        self._folder = state["_folder"] and pathlib.Path(state["_folder"])

    @property
    def folder(self) -> pathlib.Path | None:
        """The folder that it was made in or read from, if any."""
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
            ValueError: if the rows of "keys" were only in a folder that has since changed or gone.
        """
        name = name.removesuffix(".csv")
        if name not in self.tables:
            raise ValueError(f"there is no table {name!r}; use one of {', '.join(self.tables)}")
        if name == "keys" and (file := self._rows_file()) is not None:
            rows = _read_csv(file)
            self._rows_file()  # another process may have extended the study meanwhile
            return rows
        return _read_csv(io.BytesIO(run(lambda _: self._results.table(name))))

    def _rows_file(self) -> pathlib.Path | None:
        return run(lambda _: self._results.rows_file(self._folder))

    def save(self, out: Path) -> None:
        """Writes it as an ordinary study folder, which `open` reads and `sample` or `tails` extends.

        A folder that has this very study already is left as it is.

        Raises:
            ValueError: if `out` holds another study, or a file that would be overwritten; or if the
                rows were only in a folder that has since changed or gone.
        """
        folder = path("out", out)
        run(lambda job: self._results.save(self._folder, folder, job))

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
