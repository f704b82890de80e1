//! Reads finished work of any kind, and checks it against itself or against a fresh computation.

use std::io::{self, Write};
use std::path::Path;

use starmaze_core::job::{Error, Job, Result, Watcher};

use crate::compare::{compare_table, has_text};
use crate::earlier;
use crate::error::{IoContext, damaged, lost, no_study};
use crate::store::checksum::Hashing;
use crate::store::opening::read_outline;
use crate::store::stored::{Held, Role, Stored, Table};

/// Reads finished work. It needs only the files that hold the counts, and checks the checksums of
/// all that are there.
pub fn read<W: Stored>(folder: &Path) -> Result<Held<W>> {
    let (mut held, _) = read_outline(folder)?.ok_or_else(|| no_study(folder))?;
    if !held.is_finished() {
        return Err(Error::Unfinished { folder: folder.into(), command: held.command });
    }
    read_counts(folder, &mut held).map(|()| held)
}

/// Like [`read`], but needs every file. It derives each table again, and has the reference score the
/// keys that they name. An error names the file at fault.
pub fn verify<W: Stored>(folder: &Path) -> Result<Held<W>> {
    let mut held = read(folder)?;
    check_soundness(folder, &mut held)?;
    check_none_lost(folder, &held, |_| true).map(|()| held)
}

/// Reads work that is to be built on, and finds its rows.
pub(crate) fn read_sound<W: Stored>(folder: &Path) -> Result<Held<W>> {
    let mut held = read(folder)?;
    check_soundness(folder, &mut held).map(|()| held)
}

/// Runs a job that does all of some verified work again, and checks that the files hold its result.
pub fn recompute<J: Job<Work: Stored>>(
    folder: &Path,
    held: &Held<J::Work>,
    mut job: J,
    watcher: &mut dyn Watcher,
) -> Result<()> {
    let (mut fresh, mut fresh_rows) = (job.blank()?, Hashing::new(io::sink()));
    while job.advance(&mut fresh, watcher)? {
        fresh
            .take_rows()
            .iter()
            .try_for_each(|rows| fresh_rows.write_all(&rows.text))
            .during("hash", folder)?;
    }
    compare_tables(folder, held, &fresh, "recomputing gives")?;
    let fresh_rows = fresh_rows.sha256();
    for table in fresh.tables() {
        let path = folder.join(&table.name);
        if table.role == Role::Rows {
            let mut rows = Hashing::new(io::sink());
            held.rows.copy_to(&mut rows).during("read", &path)?;
            (rows.sha256() == fresh_rows)
                .then_some(())
                .ok_or_else(|| damaged(&path, "recomputing gives other rows"))?;
        } else if !is_csv(&table) && !has_text(&path, |out| table.write(&fresh, out))? {
            return Err(damaged(
                &path,
                format!("recomputing gives another {}", J::Work::WORDS.noun),
            ));
        }
    }
    Ok(())
}

/// Checks each file of finished work that is not lost.
pub(crate) fn check_checksums<W: Stored>(folder: &Path, outline: &Held<W>) -> Result<()> {
    let is_due = |name: &String| match outline.files.lists(name) {
        true => folder.join(name).exists(),
        false => !earlier::may_lack(outline.format, name),
    };
    let names = outline.work.tables().into_iter().map(|table| table.name);
    names.filter(is_due).try_for_each(|name| outline.files.check(folder, &name))
}

/// Fills in the outline of finished work.
pub(crate) fn read_counts<W: Stored>(folder: &Path, outline: &mut Held<W>) -> Result<()> {
    check_none_lost(folder, outline, |role| role == Role::Counts)?;
    check_checksums(folder, outline)?;
    W::read_counts(outline, folder)
}

/// Checks work that is to be built on. It may lack the tables that follow from its counts.
pub(crate) fn check_soundness<W: Stored>(folder: &Path, held: &mut Held<W>) -> Result<()> {
    check_none_lost(folder, held, |role| role != Role::Derived)?;
    compare_tables(folder, held, &held.work, "the counts and run.json give")?;
    W::check(held, folder)
}

/// Compares each table of a folder, whose record gave `recorded`, with what `work` gives.
/// `authority` says where that is from, as in "recomputing gives".
pub(crate) fn compare_tables<W: Stored>(
    folder: &Path,
    recorded: &Held<W>,
    work: &W,
    authority: &str,
) -> Result<()> {
    let (present, _) = recorded.present_and_lost(folder);
    for table in present.iter().filter(|table| table.role != Role::Rows && is_csv(table)) {
        compare_table(&folder.join(&table.name), authority, |out| match recorded.format {
            format if earlier::is_earlier(format) => {
                out.write_all(work.earlier_text(table, format)?.as_bytes())
            }
            _ => table.write(work, out),
        })?;
    }
    Ok(())
}

fn check_none_lost<W: Stored>(
    folder: &Path,
    held: &Held<W>,
    is_needed: fn(Role) -> bool,
) -> Result<()> {
    let (_, missing) = held.present_and_lost(folder);
    missing
        .iter()
        .find(|table| is_needed(table.role))
        .map_or(Ok(()), |table| Err(lost(folder, &table.name)))
}

fn is_csv<W>(table: &Table<W>) -> bool {
    table.name.ends_with(".csv")
}
