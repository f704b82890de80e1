//! Coverage so low that a plain walk would freeze. `docs/tails.md` explains the method.
//!
//! Keys are sorted into phases by how many of their cells are locked together (`lattice`, `phase`).
//! Each phase has a team of walkers that never leave it (`climber`, `team`, `weights`). Their
//! proposals give its law (`fit`), which the known chance of its perfect keys scales, and the
//! phases add up to the whole (`walk`, `estimate`). The lowest coverages are counted (`locked`).

mod climber;
mod estimate;
mod fit;
mod lattice;
mod locked;
mod phase;
mod stored;
mod team;
#[cfg(test)]
mod tests;
mod walk;
mod weights;

pub(crate) use stored::{StoredTeam, packed, unpacked};
pub(crate) use walk::PhasedWalk;
