//! Storage: a locked folder whose files appear whole. It knows no table.

pub(crate) mod checksum;
pub(crate) mod disk;
pub(crate) mod draft;
mod journal;
pub(crate) mod layout;
pub(crate) mod lifecycle;
mod lock;
pub(crate) mod locked;
pub(crate) mod opening;
pub(crate) mod record;
mod replay;
pub(crate) mod reserved;
pub(crate) mod rows;
mod spool;
pub(crate) mod stored;
pub(crate) mod text;
