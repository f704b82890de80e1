//! The wgpu engine of starmaze.
