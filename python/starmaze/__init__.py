"""A research engine for directed hypercubes, after John Cartan's puzzles.

A *key* directs every edge of an n-cube. Its *coverage* is the number of distinct patterns of
outgoing edges, and its *cycles* are the squares that run in a circle.

>>> import starmaze
>>> study = starmaze.sample(order=9, p=[0.5, 0.9], keys=10_000, seed=1)
>>> study.table("summary").shape[0]
4
>>> starmaze.score("starmaze").coverage.item()
512
"""

# NumPy and pandas are imported where they are used, so that the command starts at once.
from starmaze._engine import VERSION as __version__
from starmaze._figures import Figure
from starmaze._keys import from_fitness, inspect, keys, patterns, score
from starmaze._results import Study
from starmaze._studies import census, compare, export, open, sample, tails

__all__ = [
    "Figure",
    "Study",
    "__version__",
    "census",
    "compare",
    "export",
    "from_fitness",
    "inspect",
    "keys",
    "open",
    "patterns",
    "sample",
    "score",
    "tails",
]
