//! What a kind of work must tell a folder about itself.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use starmaze_core::job::{Result, Work};

use super::checksum::Checksums;
use super::record::{FORMAT_VERSION, Kind, Record, Sums};
use super::rows::{NewRows, Room, RowPlaces};

/// Work that a folder can hold.
pub trait Stored: Work + Checkpointed {
    /// The work's own fields of `run.json`.
    type Fields: Serialize + DeserializeOwned;
    /// Each `kind` that its record may have.
    const KINDS: &[Kind];
    /// What messages call it, what they call it while it is being extended, and what it counts.
    const WORDS: Words;

    /// The name of every file that such work may have.
    fn possible_files() -> Vec<String>;
    /// The one list of its files, apart from `run.json`.
    fn tables(&self) -> Vec<Table<Self>>;
    /// The record's `kind`, and the work's own fields.
    fn fields(&self, rows: &RowPlaces, is_finished: bool) -> (Kind, Self::Fields);
    /// All that a record alone tells, and how much it says was done. `path` is where it came from.
    fn outline(record: &Record<Self::Fields>, path: &Path) -> Result<(Self, RowPlaces, u128)>;
    /// An outline with nothing done.
    fn emptied(&self) -> Self;
    /// Fills in an outline from the tables that hold its counts, whose checksums are right.
    fn read_counts(held: &mut Held<Self>, folder: &Path) -> Result<()>;
    /// Whether this has counted just what `outline` had, so that their tables must agree.
    fn repeats(&self, outline: &Self) -> bool;

    /// Whether the two differ in nothing but how much is done, and by whom.
    fn has_settings_of(&self, other: &Self) -> bool {
        let record =
            |work: &Self| serde_json::json!(work.emptied().fields(&RowPlaces::default(), false));
        record(self) == record(other)
    }

    /// The checks that `verify` makes beyond deriving the tables again. They also find the rows.
    fn check(_held: &mut Held<Self>, _folder: &Path) -> Result<()> {
        Ok(())
    }

    /// A table as this earlier format had it.
    fn earlier_text(&self, table: &Table<Self>, _format: u32) -> io::Result<String> {
        table.text(self)
    }

    /// Hands over, as text, the rows that the last steps added.
    fn take_rows(&mut self) -> Vec<NewRows> {
        Vec::new()
    }

    /// Refuses work whose rows could not fit, once it has [done](Work::done) so much.
    fn check_room(&self, _done: u128, _room: &Room) -> Result<()> {
        Ok(())
    }
}

/// How work is saved on the way.
pub trait Checkpointed: Sized {
    /// What every save writes, beside the record.
    type State: Serialize + DeserializeOwned;
    /// What a save writes only if it has changed. A part stands alone: any of its states is sound
    /// beside any state of the others.
    type Part: Serialize + DeserializeOwned;

    fn state(&self) -> Self::State;

    /// Fills in an outline. A part that is absent has nothing done. `path` is the checkpoint's file.
    fn restore(
        held: &mut Held<Self>,
        state: Self::State,
        parts: BTreeMap<usize, Self::Part>,
        folder: &Path,
        path: &Path,
    ) -> Result<()>;

    /// For each part, a number that changes when it does. It is 0 while nothing is done there.
    fn revisions(&self) -> Vec<u64> {
        Vec::new()
    }

    fn part(&self, _rows: &RowPlaces, _at: usize) -> Option<Self::Part> {
        None
    }
}

pub struct Words {
    pub(crate) noun: &'static str,
    pub(crate) before_extension: &'static str,
    pub(crate) units: &'static str,
}

/// Work, with what its folder knows beside it.
pub struct Held<W> {
    /// The work.
    pub work: W,
    pub(crate) rows: RowPlaces,
    /// What last wrote the folder.
    pub(crate) command: String,
    /// The format that the folder's files are in.
    pub(crate) format: u32,
    /// There are none unless the work is finished.
    pub(crate) files: Checksums,
}

impl<W: Stored> Held<W> {
    pub(crate) fn new(work: W) -> Self {
        let (rows, command, files) = Default::default();
        Self { work, rows, command, format: FORMAT_VERSION, files }
    }

    /// The outline that a record gives, and how much that says was done.
    pub(crate) fn outline(record: Record<W::Fields>, path: &Path) -> Result<(Self, u128)> {
        let (work, rows, done) = W::outline(&record, path)?;
        let Record { command, format_version: format, sha256, .. } = record;
        Ok((Self { work, rows, command, format, files: Checksums(sha256) }, done))
    }

    pub(crate) fn is_finished(&self) -> bool {
        !self.files.0.is_empty()
    }

    /// With checksums, the record says that the work is complete.
    pub(crate) fn record(&self, checksums: Sums) -> Record<W::Fields> {
        let (kind, fields) = self.work.fields(&self.rows, !checksums.is_empty());
        Record::new(kind, &self.command, fields, checksums)
    }

    /// The tables that the record lists, and the folder has or lacks.
    pub(crate) fn present_and_lost(&self, folder: &Path) -> (Vec<Table<W>>, Vec<Table<W>>) {
        let listed = self.work.tables().into_iter().filter(|table| self.files.lists(&table.name));
        listed.partition(|table| folder.join(&table.name).exists())
    }
}

/// One file of finished work.
pub struct Table<W> {
    pub(crate) name: String,
    pub(crate) role: Role,
    write: Writer<W>,
}

type Writer<W> = Box<dyn Fn(&W, &mut dyn Write) -> io::Result<()> + Send + Sync>;

/// What it takes to make a table again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The work must be done again, and does not open without the table.
    Counts,
    /// The work must be done again, but opens without the table.
    Witnesses,
    /// As for witnesses. The writer gives only the header, and the rows that are in memory.
    Rows,
    /// The table follows from the counts.
    Derived,
}

impl<W> Table<W> {
    pub(crate) fn new(
        name: impl Into<String>,
        role: Role,
        write: impl Fn(&W, &mut dyn Write) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), role, write: Box::new(write) }
    }

    pub(crate) fn write(&self, work: &W, out: &mut dyn Write) -> io::Result<()> {
        (self.write)(work, out)
    }

    pub(crate) fn text(&self, work: &W) -> io::Result<String> {
        let mut text = Vec::new();
        self.write(work, &mut text)?;
        String::from_utf8(text).map_err(io::Error::other)
    }
}
