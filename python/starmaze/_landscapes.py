"""Fitness values, put in the order of their corners."""

from __future__ import annotations

import re
from collections.abc import Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

from starmaze._given_keys import as_array

if TYPE_CHECKING:
    from numpy.typing import NDArray

BINARY = re.compile("[01]+")
LABELS = (
    "a label is a corner's number, or that number in binary as text, such as '011'; "
    "to go by position, give the values as an array"
)


def by_corner(values: Any) -> NDArray[Any]:  # noqa: ANN401 (whatever NumPy takes)
    """An array whose last axis runs over the corners. Values that have labels go by them."""
    import pandas as pd

    if isinstance(values, Mapping):
        labels, values = list(values), list(values.values())
    elif isinstance(values, pd.Series):
        labels = list(values.index)
    elif hasattr(values, "columns"):
        labels = list(values.columns)
    elif isinstance(values, list | tuple) and any(
        issubclass(kind, Mapping | pd.Series) for kind in set(map(type, values))
    ):
        return as_array([by_corner(landscape) for landscape in values])
    else:
        return as_array(values)
    return as_array(values)[..., _positions(labels)]


def _positions(labels: list[object]) -> list[int]:
    """Where among the labels each corner stands."""
    positions: dict[int, int] = {}
    for position, label in enumerate(labels):
        if positions.setdefault(_corner(label), position) != position:
            raise ValueError(f"the label {label!r} gives corner {_corner(label)} a second value")
    widths = (len(label.strip()) for label in labels if isinstance(label, str))
    order = max(1, (len(labels) - 1).bit_length(), *widths)
    strays = [corner for corner in positions if not 0 <= corner < 2**order]
    if len(labels) != 2**order:
        missing = next(corner for corner in range(2**order) if corner not in positions)
        which = "" if strays else f"; corner {missing}, or '{missing:0{order}b}', has none"
        needed = f"a cube needs one for each corner: {2**order} at order {order}"
        raise ValueError(f"there are {len(labels)} values, but {needed}{which}")
    if strays:
        were_text = all(BINARY.fullmatch(str(corner)) for corner in positions)
        fix = "if the labels are binary, read them as text, with dtype=str" if were_text else LABELS
        raise ValueError(f"the label {strays[0]} is no corner of order {order}; {fix}")
    return [positions[corner] for corner in range(len(labels))]


def _corner(label: object) -> int:
    if isinstance(label, str) and BINARY.fullmatch(label.strip()):
        return int(label, 2)
    if isinstance(label, Integral):
        return int(label)
    raise ValueError(f"the label {label!r:.40} is no corner; {LABELS}")
