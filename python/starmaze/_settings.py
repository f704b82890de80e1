"""Keyword arguments as the text that the command's flags take."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import timedelta
from fractions import Fraction
from numbers import Integral, Real
from os import PathLike
from typing import Literal, TypeAlias

Path: TypeAlias = str | PathLike[str]
Count: TypeAlias = int | float | str
Integers: TypeAlias = int | str | Iterable[int]
Number: TypeAlias = float | Fraction | str
Numbers: TypeAlias = Number | Iterable[Number]
Names: TypeAlias = str | Iterable[str]
Time: TypeAlias = float | str | timedelta
Backend: TypeAlias = Literal["auto", "cpu", "gpu", "reference"]

# A longer list is past every limit, and may have no end.
MOST_VALUES = 100_000


def settings(function: str, **given: object) -> dict[str, str]:
    """Leaves out what is None or False, and adds the call itself for a folder's record."""
    texts = {
        name: _text(name, value)
        for name, value in given.items()
        if value is not None and value is not False
    }
    arguments = ", ".join(f"{name}={text!r}" for name, text in texts.items())
    return {**texts, "command": f"starmaze.{function}({arguments})"}


def _text(name: str, value: object) -> str:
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
        text = repr(float(value))
        return text if name in ("p", "slope") else text.removesuffix(".0")
    if isinstance(value, Iterable):
        return ",".join(
            _text(name, item) for item, _ in zip(value, range(MOST_VALUES), strict=False)
        )
    raise TypeError(f"{name} cannot be a {type(value).__name__}")
