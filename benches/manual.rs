//! Runs the examples of `docs/library.md` as doc tests. No published crate can reach that file.

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Library;
