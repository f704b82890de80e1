"""The program behind scripts/shader-stats. docs/gpu-kernels.md explains the method."""
