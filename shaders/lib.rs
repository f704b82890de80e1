//! The WGSL shaders of starmaze.
