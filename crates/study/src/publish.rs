//! Puts a study's files in place, in an order that is safe to cut short at any point.
//!
//! `run.json` says that the study is complete only while every CSV file is whole and in place.

use std::fs;

use crate::checks::confirm_extremes;
use crate::error::{IoContext, Result};
use crate::folder::{EARLIER, Folder, RUN_JSON, remove_if_present, sync_directory};
use crate::record::Record;
use crate::rows::{self, KEYS_CSV, Segment};
use crate::study::Study;
use crate::tables::{Table, file_names};

/// Writes the finished study. `segments` has the rows of `keys.csv`, in order.
pub(crate) fn publish(folder: &Folder, study: &mut Study, segments: &[Segment]) -> Result<()> {
    for point in &study.points {
        confirm_extremes(&point.tally, |index| study.design.key(point, index).ok())?;
    }
    let mut staged = Vec::new();
    for table in Table::all(study.design.measures) {
        let name = table.file_name();
        staged.push((folder.stage(&name, |out| table.write(study, out))?, name));
    }
    if study.design.rows.is_some() {
        let joined = folder.stage(KEYS_CSV, |out| {
            out.write_all(rows::header(&study.design).as_bytes())?;
            segments.iter().try_for_each(|segment| segment.copy_to(out))
        });
        staged.push((joined?, KEYS_CSV.into()));
    }
    study.files = folder.install_all(staged)?;
    folder.write_record(&Record::of(study)).inspect_err(|_| study.files.clear())?;
    folder.clear_workshop()
}

/// Keeps a finished study whole in the workshop, so that an extension begun by mistake costs nothing.
pub(crate) fn set_aside(folder: &Folder, study: &Study) -> Result<()> {
    let earlier = folder.workshop(EARLIER);
    fs::create_dir_all(&earlier).during("write", &earlier)?;
    let tables = file_names(study.design.measures, study.design.rows.is_some());
    for name in tables.iter().map(String::as_str).chain([RUN_JSON]) {
        let (from, to) = (folder.path().join(name), earlier.join(name));
        fs::hard_link(&from, &to)
            .or_else(|_| fs::copy(&from, &to).map(drop))
            .during("write", &to)?;
    }
    sync_directory(&earlier);
    Ok(())
}

/// Removes the CSV files of a study that `run.json` no longer calls complete.
pub(crate) fn withdraw(folder: &Folder, study: &Study) -> Result<()> {
    for name in file_names(study.design.measures, study.design.rows.is_some()) {
        remove_if_present(&folder.path().join(name))?;
    }
    Ok(())
}
