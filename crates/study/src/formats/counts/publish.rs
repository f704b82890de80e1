//! Writes the files of a finished study.

use super::record::Record;
use super::rows::{self, Segment};
use super::tables::Table;
use crate::error::Result;
use crate::formats::names::KEYS_CSV;
use crate::sampler::Study;
use crate::store::Store;

/// `segments` has the rows of `keys.csv`, in order.
pub(crate) fn publish(store: &Store<Study>, study: &mut Study, segments: &[Segment]) -> Result<()> {
    study.confirm_extremes()?;
    let mut staged = Vec::new();
    for table in Table::all(study.design.measures) {
        staged.push(store.folder().stage(&table.file_name(), |out| table.write(study, out))?);
    }
    if study.design.rows.is_some() {
        staged.push(store.folder().stage(KEYS_CSV, |out| {
            out.write_all(rows::header(study).as_bytes())?;
            segments.iter().try_for_each(|segment| segment.copy_to(out))
        })?);
    }
    study.files = store.publish(staged, |checksums| Record::of(study, checksums))?;
    store.accept_finished()
}
