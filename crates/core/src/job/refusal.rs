//! Why a request was turned down before any work.

use std::fmt;

/// What sort of request was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RefusalKind {
    /// The settings contradict each other, or are out of range.
    BadPlan,
    /// The work or its rows would be past a limit, or would not fit on the disk.
    TooLarge,
    /// The folder cannot be made or written to.
    Unwritable,
    /// The study would overwrite a file that is no part of it.
    ForeignFile,
    /// Another process is working in the folder.
    Busy,
    /// The folder holds no study.
    NoStudy,
    /// The folder holds a study with other settings, or of another kind.
    OtherStudy,
    /// The folder holds this study, with more work than was asked for.
    AlreadyLarger,
    /// Another release wrote the folder, in a form that this one does not have.
    OtherVersion,
    /// A folder that the request builds on is damaged or unreadable.
    Unsound,
    /// The parts of a merge have some keys in common.
    Overlap,
    /// Parts of a merge are absent or unfinished.
    MissingParts,
    /// Some text or numbers do not give a key or a maze.
    BadKey,
}

/// Who made a request. A setting is a field in Rust, a flag in the command and an argument in Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Caller {
    Rust,
    Command,
    Python,
}

/// A request that was turned down before any work. It displays as its cause and its fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    kind: RefusalKind,
    /// For each [`Caller`].
    messages: [Box<str>; 3],
}

impl Refusal {
    /// `message` words it for each caller.
    pub fn new(kind: RefusalKind, message: impl Fn(Caller) -> String) -> Self {
        Self {
            kind,
            messages: [Caller::Rust, Caller::Command, Caller::Python].map(|to| message(to).into()),
        }
    }

    /// What sort of request it was.
    pub fn kind(&self) -> RefusalKind {
        self.kind
    }

    /// The message, with each setting under the name that the caller's users know.
    pub fn worded(&self, caller: Caller) -> &str {
        &self.messages[caller as usize]
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.worded(Caller::Rust))
    }
}

impl std::error::Error for Refusal {}

macro_rules! names {
    ($($setting:ident: $rust:literal $command:literal $python:literal,)*) => {
        /// What each setting is called in Rust.
        #[allow(missing_docs)]
        pub mod rust_names { $(pub const $setting: &str = $rust;)* }
        /// What each setting is called in the command.
        #[allow(missing_docs)]
        pub mod command_names { $(pub const $setting: &str = $command;)* }
        /// What each setting is called in Python.
        #[allow(missing_docs)]
        pub mod python_names { $(pub const $setting: &str = $python;)* }
    };
}

names! {
    OUT: "`out`" "--out" "`out`",
    KEYS: "`keys`" "--keys" "`keys`",
    FIRST: "`first`" "--first" "`first`",
    P: "`probabilities`" "--p" "`p`",
    BLOCK: "`block`" "--block" "`block`",
    FLIPS: "`flips`" "--flips" "`flips`",
    FLIPS_PER_CELL: "`flips_per_cell`" "--flips-per-cell" "`flips_per_cell`",
    SLOPE: "`slopes`" "--slope" "`slope`",
    TIME: "`time`" "--time" "`time`",
    UNTIL_SE: "`until_se`" "--until-se" "`until_se`",
    SEED: "`seed`" "--seed" "`seed`",
    SHARD: "`shard`" "--shard" "`shard`",
    ROWS: "`rows`" "--rows" "`rows`",
    KEEP: "a filter" "--keep" "`keep`",
    WHERE: "`condition`" "--where" "`where`",
    MAX_ROWS: "`max_rows`" "--max-rows" "`max_rows`",
    MIN: "`min`" "--min" "`min`",
    MAX: "`max`" "--max" "`max`",
    STEPS: "`Budget::Steps`" "--steps" "`steps`",
    SAMPLE: "`sample`" "`starmaze sample`" "`sample`",
    TAILS: "`tails`" "`starmaze tails`" "`tails`",
    JOB_ARRAY: "the array " "--array=" "the array ",
}
