"""How fast does the starmaze lose its full coverage as edges are turned round?"""

import matplotlib.pyplot as plt
import numpy as np

import starmaze

flips, maze = [0, 1, 3, 10, 30, 100, 300, 1000], starmaze.keys(p=0, base="starmaze", seed=1)
summary = starmaze.sample(flips=flips, base="starmaze", keys=10_000, seed=1).table("summary")
anywhere = summary[summary.measure == "coverage"]
plt.errorbar(flips, anywhere["mean"], anywhere["sd"], fmt="o-", label="anywhere")
for cells, rng in [(1, np.random.default_rng(1)), (3, np.random.default_rng(2))]:
    counts = [count for count in flips if count <= 256 * cells]
    places = rng.permuted(np.tile(np.arange(256 * cells), (1000, 1)), axis=1)
    turned = [np.pad(places < count, [(0, 0), (0, 256 * (9 - cells))]) for count in counts]
    means = [starmaze.score(maze ^ mask).coverage.mean() for mask in turned]
    plt.plot(counts, means, "s--", label=f"in the first {cells} of 9 dimensions")
plt.gca().set(xscale="symlog", xlim=0, xlabel="Edges turned round", ylabel="Mean coverage")
plt.legend()
plt.savefig("coverage.pdf")
