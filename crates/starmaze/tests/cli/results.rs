//! The published results are sound, and stay small.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Scratch;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn every_published_study_verifies_and_all_fit_in_10_mb() {
    let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../results"));
    let bytes: u64 = files.iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(bytes < 10_000_000, "{bytes} bytes");

    let (scratch, mut studies) = (Scratch::new(), 0);
    for record in files.iter().filter(|file| file.ends_with("run.json")) {
        let folder = shlex::try_quote(record.parent().unwrap().to_str().unwrap()).unwrap();
        let ended = scratch.run(&format!("verify {folder}"));
        // A walk that has not converged would warn.
        assert!(ended.code == Some(0) && ended.stderr.is_empty(), "{ended:#?}");
        studies += 1;
    }
    assert_eq!(studies, 22);
}
