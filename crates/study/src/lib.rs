//! Monte Carlo studies of hypercube puzzle keys: plans, statistics and study folders.
