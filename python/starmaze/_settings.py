"""Keyword arguments as the text that the command's flags take."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from fractions import Fraction
from numbers import Integral, Real
from typing import Literal, TypeAlias

Path: TypeAlias = str | os.PathLike[str]
Count: TypeAlias = int | float | str
Integers: TypeAlias = int | str | Iterable[int]
Flips: TypeAlias = int | str | Iterable[int | str]
Number: TypeAlias = float | Fraction | str
Numbers: TypeAlias = Number | Iterable[Number]
Names: TypeAlias = str | Iterable[str]
Time: TypeAlias = float | str | timedelta
Backend: TypeAlias = Literal["auto", "cpu", "gpu", "reference"]

# A longer list is past every limit, and may have no end.
MOST_VALUES = 100_000
# Any other argument takes one value, and would read the text of [10, 100] as 10,100.
LISTS = {"order", "p", "flips", "flips_per_cell", "slope", "measures", "adapter"}
# From here on a float stands for several whole numbers.
ROUNDED_FLOATS = 2**53


def path(name: str, given: Path) -> str:
    """With `~` as the home folder, as a shell would pass it to the command."""
    if not os.fspath(given):
        raise ValueError(f"{name} is empty; give a path")
    return os.path.expanduser(given)


def settings(function: str, **given: object) -> dict[str, str]:
    """Leaves out what is None, and adds the call itself for a folder's record."""
    texts = {name: _text(name, value) for name, value in given.items() if value is not None}
    arguments = ", ".join(f"{name}={text!r}" for name, text in texts.items())
    return {**texts, "command": f"starmaze.{function}({arguments})"}


def _text(name: str, value: object) -> str:
    if isinstance(value, bool | bytes | bytearray | Mapping):
        raise TypeError(f"{name} cannot be a {type(value).__name__}")
    # NumPy's lengths of time pass for whole numbers, whatever their unit.
    if hasattr(value, "astype") and type(value).__name__ == "timedelta64":
        value = value.astype("timedelta64[us]").item()
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, str | Fraction):
        return str(value)
    if isinstance(value, Real) and name == "time":
        return f"{float(value):f}s"
    # A list of probabilities such as 0,1 would be taken for a decimal comma.
    if isinstance(value, Integral) and name not in ("p", "slope"):
        return str(int(value))
    if isinstance(value, Real):
        if name in ("seed", "first") and float(value) >= ROUNDED_FLOATS:
            raise ValueError(f"{name} is the float {value}, which has lost digits; give an int")
        text = repr(float(value))
        return text if name in ("p", "slope") else text.removesuffix(".0")
    if isinstance(value, Iterable):
        if name not in LISTS:
            raise TypeError(f"{name} takes one value, not a {type(value).__name__}")
        items = [_text(name, item) for item, _ in zip(value, range(MOST_VALUES), strict=False)]
        # A count before a share, as in 12,5%, would be taken for a decimal comma too.
        if name.startswith("flips"):
            items.sort(key=lambda item: "%" not in item)
        return ",".join(items)
    raise TypeError(f"{name} cannot be a {type(value).__name__}")
