//! The rows of a study that has left its folder. They are in memory, or still in that folder.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use starmaze_core::job::{Error, Result};
use starmaze_core::{Filter, Row, Score, refuse};
use starmaze_sampler::{Design, Point, Study};

use super::rows::{KEYS_CSV, format};
use crate::error::{IoContext, damaged};
use crate::store::opening::read_outline;
use crate::store::stored::Stored;
use crate::store::text::open_text;

/// Whether a study has all its rows in memory, if it has any.
pub fn has_rows_in_memory(study: &Study) -> bool {
    study.points().iter().all(|point| point.rows().len() as u64 == point.row_count())
}

/// The `keys.csv` of a folder, if that holds this very study and the file is sound.
pub fn rows_file(study: &Study, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(KEYS_CSV);
    let outline = match read_outline::<Study>(folder) {
        Err(Error::Refused(_)) => None, // it has work of another kind
        other => other?.map(|(held, _)| held),
    };
    let Some(held) = outline.filter(|held| {
        held.is_finished() && held.work.has_settings_of(study) && held.work.has_keys_of(study)
    }) else {
        refuse!(
            OtherStudy,
            "the study's rows were only in {}, which has changed or gone since the study was read; open the folder again, or draw the keys again",
            path.display()
        );
    };
    held.files.check(folder, KEYS_CSV).map(|()| path)
}

/// Reads a study's rows from its folder into memory.
pub fn load_rows(study: &mut Study, folder: &Path) -> Result<()> {
    if has_rows_in_memory(study) {
        return Ok(());
    }
    let path = rows_file(study, folder)?;
    let mut text = open_text(&path, 0).during("read", &path)?;
    text.skip_until(b'\n').during("read", &path)?;
    let mut loaded = study.clone();
    let outcome = read(&mut loaded, text).map_err(|problem| damaged(&path, problem));
    // Another process may have extended the study meanwhile.
    rows_file(study, folder).and(outcome).map(|()| *study = loaded)
}

/// The rows in memory as `keys.csv` has them, but with no header, and no keys, which indices give.
pub(crate) fn text(study: &Study) -> Vec<u8> {
    let design = Design { rows: Some(Filter::EVERY_KEY), ..study.design().clone() };
    let lines = |point: &Point| {
        let rows: Vec<_> = point.rows().map(|(index, score)| Row { index, score }).collect();
        format(&design, point, &rows)
    };
    study.points().iter().map(lines).collect::<Vec<_>>().concat()
}

/// Gives each point its rows from such lines.
pub(crate) fn read(study: &mut Study, text: impl BufRead) -> Result<(), &'static str> {
    let (measures, mut lines) = (study.measures(), text.lines());
    let mut next_row = || {
        let line = lines.next()?.ok()?;
        let mut cells = line.split(',').skip(2);
        let (index, mut score) = (cells.next()?.parse().ok()?, Score::from_fn(measures, |_| 0));
        for measure in measures.iter() {
            score[measure] = cells.next()?.parse().ok()?;
        }
        Some(Row { index, score })
    };
    for point in study.points_mut() {
        let rows = (0..point.row_count()).map(|_| next_row()).collect::<Option<_>>();
        point.put_rows(rows.ok_or("it does not have the study's rows")?);
    }
    Ok(())
}
