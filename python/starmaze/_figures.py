"""Figures, and the method of a study that draws them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from numbers import Real
from typing import TYPE_CHECKING, Literal, TypeAlias

from starmaze import _engine
from starmaze._jobs import run
from starmaze._settings import Flips, Integers, Names, Numbers, Path, path, settings

if TYPE_CHECKING:
    import pandas as pd

    from starmaze._results import Study

Scale: TypeAlias = Literal["linear", "log"]
Range: TypeAlias = str | Iterable[float]


class Figure:
    """A plot. It shows itself in Jupyter, and can be pickled."""

    def __init__(self, figure: _engine.Figure) -> None:
        self._figure = figure

    def __reduce__(self) -> tuple[Callable[[bytes], Figure], tuple[bytes]]:
        return _unpickled, (self._figure.state(),)

    @property
    def data(self) -> pd.DataFrame:
        """The numbers that it draws, without those that its axes hide.

        The columns are series, x, y, low and high, or for a heat map x, y and count. Where no
        interval is drawn, low and high are NaN. A walk's probabilities are given as their log10.
        """
        import pandas as pd

        rows = self._figure.rows()
        if rows is None:
            cells = pd.DataFrame(self._figure.cells(), columns=["x", "y", "count"])
            return cells.astype({"x": "float64", "y": "float64", "count": "int64"})
        numbers = ["x", "y", "low", "high"]
        table = pd.DataFrame(rows, columns=["series", *numbers])
        return table.astype(dict.fromkeys(numbers, "float64"))

    def save(self, file: Path, *, dpi: int | None = None) -> None:
        """Writes it as SVG, PNG or PDF, or its `data` as CSV, by the name's extension.

        A PNG has `dpi` dots an inch, or else those that `plot` was given, or else 300.
        """
        self._figure.save(path("file", file), settings("save", dpi=dpi))

    def _repr_svg_(self) -> str:
        return self._figure.svg()

    def _repr_png_(self) -> bytes:
        return self._figure.png()


def _unpickled(state: bytes) -> Figure:
    return Figure(_engine.Figure.from_state(state))


def _range(name: str, ends: Range | None) -> str | None:
    if ends is None or isinstance(ends, str):
        return ends
    pair = list(islice(ends, 3)) if isinstance(ends, Iterable) else []
    if len(pair) != 2 or not all(isinstance(end, Real) for end in pair):
        raise TypeError(f"{name} takes two numbers, as in (300, 350) or '300:350'")
    return ":".join(repr(float(end)) for end in pair)


def plot(
    self: Study,
    figure: str | None = None,
    *,
    over: Study | Iterable[Study] = (),
    labels: Names = (),
    title: str | None = None,
    width: str | None = None,
    x_scale: Scale | None = None,
    y_scale: Scale | None = None,
    x_range: Range | None = None,
    y_range: Range | None = None,
    x_label: str | None = None,
    y_label: str | None = None,
    dpi: int | None = None,
    order: Integers | None = None,
    p: Numbers | None = None,
    flips: Flips | None = None,
    flips_per_cell: Flips | None = None,
    slope: Numbers | None = None,
) -> Figure:
    """The figure of this name, or else the main one, with the studies in `over` laid over it.

    The other arguments are the flags of `starmaze plot`, as in `width="86mm"`. A range may be
    a pair, as in `x_range=(300, 350)`. Where a range or a log scale hides data, a warning says
    how much.
    """
    given = settings(
        "plot",
        figure=figure,
        title=title,
        width=width,
        x_scale=x_scale,
        y_scale=y_scale,
        x_range=_range("x_range", x_range),
        y_range=_range("y_range", y_range),
        x_label=x_label,
        y_label=y_label,
        dpi=dpi,
        order=order,
        p=p,
        flips=flips,
        flips_per_cell=flips_per_cell,
        slope=slope,
    )
    others = over if isinstance(over, Iterable) else [over]
    studies = [study._results for study in (self, *others)]
    names = labels.split(",") if isinstance(labels, str) else list(labels)
    return Figure(run(lambda job: _engine.Figure.plot(studies, names, given, job)))
