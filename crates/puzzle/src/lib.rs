//! Ways to name, build and read hypercube puzzle keys.
