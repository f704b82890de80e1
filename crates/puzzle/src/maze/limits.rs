//! The largest order for each thing that is done with a starmaze.

pub(super) const MAX_ORDER: u32 = 10_001;
pub(super) const MAX_SEARCH_ORDER: u32 = 25;
pub(super) const MAX_WALK_ORDER: u32 = 19;
