//! Each drawing, read back from the geometry of its SVG as a reader would, and set against the key.

mod keys;
mod maps;
mod picture;
