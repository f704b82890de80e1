"""Figures, and the method of a study that draws them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from starmaze import _engine
from starmaze._jobs import run
from starmaze._settings import Integers, Names, Numbers, Path, path, settings

if TYPE_CHECKING:
    from starmaze._results import Study


class Figure:
    """A plot. It shows itself in Jupyter."""

    def __init__(self, figure: _engine.Figure) -> None:
        self._figure = figure

    def save(self, file: Path) -> None:
        """Writes it as SVG, PNG or PDF, by the name's extension."""
        self._figure.save(path("file", file))

    def _repr_svg_(self) -> str:
        return self._figure.svg()

    def _repr_png_(self) -> bytes:
        return self._figure.png()


def plot(
    self: Study,
    figure: str | None = None,
    *,
    over: Study | Iterable[Study] = (),
    labels: Names = (),
    title: str | None = None,
    width: str | None = None,
    order: Integers | None = None,
    p: Numbers | None = None,
    flips: Integers | None = None,
    flips_per_cell: Integers | None = None,
    slope: Numbers | None = None,
) -> Figure:
    """The figure of this name, or else the main one, with the studies in `over` laid over it.

    The other arguments are the flags of `starmaze plot`, as in `width="86mm"`.
    """
    given = settings(
        "plot",
        figure=figure,
        title=title,
        width=width,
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
