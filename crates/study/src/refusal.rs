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
    /// It came from a call that gives only a message.
    Other,
}

/// A request that was turned down before any work. It displays as its cause and its fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    kind: RefusalKind,
    /// Each [`Setting`] in it is still a placeholder.
    message: String,
}

impl Refusal {
    #[doc(hidden)]
    pub fn new(kind: RefusalKind, message: String) -> Self {
        Self { kind, message }
    }

    /// What sort of request it was.
    pub fn kind(&self) -> RefusalKind {
        self.kind
    }

    /// The message, with each setting under the name that the caller's own users know.
    #[doc(hidden)]
    pub fn worded(&self, name: impl Fn(Setting) -> &'static str) -> String {
        let fill =
            |text: String, setting: &Setting| text.replace(&setting.to_string(), name(*setting));
        Setting::ALL.iter().fold(self.message.clone(), fill)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Setting::in_rust))
    }
}

impl std::error::Error for Refusal {}

macro_rules! settings {
    ($($setting:ident: $in_rust:literal,)*) => {
        /// Something that a message tells its reader to change or use. A field in Rust is a flag in
        /// the command, so it displays as a placeholder, which [`Refusal::worded`] fills in.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs)]
        pub enum Setting {
            $($setting,)*
        }

        impl Setting {
            const ALL: &[Self] = &[$(Self::$setting,)*];

            /// The name of the field or call, in backticks.
            pub fn in_rust(self) -> &'static str {
                match self {
                    $(Self::$setting => $in_rust,)*
                }
            }
        }
    };
}

settings! {
    Out: "`out`",
    Keys: "`keys`",
    First: "`first`",
    P: "`probabilities`",
    Block: "`block`",
    Flips: "`flips`",
    FlipsPerCell: "`flips_per_cell`",
    Slope: "`slopes`",
    Time: "`time`",
    UntilSe: "`until_se`",
    Seed: "`seed`",
    Shard: "`shard`",
    Rows: "`rows`",
    Keep: "a filter",
    MaxRows: "`max_rows`",
    Min: "`min`",
    Max: "`max`",
    Steps: "`Budget::Steps`",
    Sample: "`sample`",
    Tails: "`tails`",
    JobArray: "the array ",
    Overlay: "`sample`",
}

/// No path can hold a NUL, so none can be taken for a placeholder.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\0{self:?}\0")
    }
}
