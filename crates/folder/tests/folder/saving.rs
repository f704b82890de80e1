//! Finished work that leaves its folder as bytes, and is saved into another.

use std::fs;
use std::path::Path;

use starmaze_core::Order;
use starmaze_core::job::{Error, Job, Unwatched};
use starmaze_folder::{Finished, load_rows, save};
use starmaze_sampler::{CoverageCensus, Engines, Plan};
use tempfile::tempdir;

use crate::support::{cpu, merge, plan, run, sample, snapshot, tables};

fn unpacked(finished: &Finished) -> Finished {
    Finished::from_bytes(&finished.to_bytes().unwrap()).unwrap()
}

fn saved(finished: &Finished, home: Option<&Path>, out: &Path) -> Result<(), Error> {
    save(finished, home, out, "", &mut Unwatched)
}

/// Saves a folder's work straight from there, and by way of bytes. Both must verify, and be alike.
fn assert_travels(home: &Path) {
    let scratch = tempdir().unwrap();
    let [direct, packed] = ["direct", "packed"].map(|name| scratch.path().join(name));
    let mut finished = Finished::open(home).unwrap();
    saved(&finished, Some(home), &direct).unwrap();
    if let Finished::Counts(study) = &mut finished {
        load_rows(study, home).unwrap();
    }
    saved(&unpacked(&finished), None, &packed).unwrap();
    Finished::verify(&packed).unwrap();
    let files = |folder| snapshot(folder).into_values().collect::<Vec<_>>();
    assert!(files(&direct) == files(&packed), "{}", home.display());
}

fn small_plan() -> Plan {
    let mut plan = plan();
    plan.keys = 500;
    plan
}

#[test]
fn every_finished_folder_of_every_format_travels() {
    let formats = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data")).unwrap();
    let folders = formats.flat_map(|format| fs::read_dir(format.unwrap().path()).unwrap());
    let folders = folders.map(|folder| folder.unwrap().path());
    let studies = folders.filter(|folder| folder.join("run.json").exists());
    let finished: Vec<_> = studies.filter(|folder| !folder.join("checkpoint").exists()).collect();
    assert!(finished.len() >= 17);
    finished.iter().for_each(|folder| assert_travels(folder));
}

#[test]
fn so_does_a_merge_with_a_gap_between_its_rows() {
    let (scratch, mut plan) = (tempdir().unwrap(), small_plan());
    let parts = [0, 1000].map(|first| {
        let part = scratch.path().join(first.to_string());
        plan.first = first;
        run(&part, &plan, Engines::only(cpu()), &mut Unwatched).map(|_| part).unwrap()
    });
    let sum = scratch.path().join("sum");
    merge(&parts, &sum).unwrap();
    assert_travels(&sum);
}

#[test]
fn so_does_a_census_of_coverage() {
    let job = CoverageCensus::blank(&[Order::new(3).unwrap()]).unwrap().on(Some(1)).unwrap();
    let (home, census) = (tempdir().unwrap(), job.run(&mut Unwatched).unwrap());
    saved(&Finished::Coverage(census), None, home.path()).unwrap();
    assert_travels(home.path());
}

#[test]
fn saving_makes_lost_files_again_but_only_from_a_whole_study() {
    let (home, out) = (tempdir().unwrap(), tempdir().unwrap());
    let study = Finished::Counts(sample(&small_plan()).unwrap());
    saved(&study, None, home.path()).unwrap();
    let (whole, opened) = (tables(home.path()), Finished::open(home.path()).unwrap());
    let refusal = |finished, home| saved(finished, home, out.path()).unwrap_err().to_string();
    assert!(refusal(&opened, None).contains("rows are only in the folder"));

    fs::remove_file(home.path().join("extremes.csv")).unwrap();
    let lacking = Finished::open(home.path()).unwrap();
    assert_eq!(unpacked(&lacking).table_names(), lacking.table_names());
    assert!(refusal(&lacking, Some(home.path())).contains("had lost extremes.csv"));
    assert!(snapshot(out.path()).is_empty());

    saved(&study, None, home.path()).unwrap();
    assert_eq!(tables(home.path()), whole);
    Finished::verify(home.path()).unwrap();
}

#[test]
fn damaged_bytes_are_refused() {
    let bytes = Finished::Counts(sample(&small_plan()).unwrap()).to_bytes().unwrap();
    let mut changed = bytes.clone();
    changed[bytes.len() - 2] ^= 1;
    for damaged in [&[][..], &bytes[..64], &bytes[..bytes.len() - 1], &changed] {
        assert!(matches!(Finished::from_bytes(damaged), Err(Error::Damaged { .. })));
    }
}
