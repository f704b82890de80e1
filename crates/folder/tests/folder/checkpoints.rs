//! Stopping, damage and full disks lose nothing, or say what they lost.

use std::fs;
use std::path::Path;

use starmaze_core::job::{Error, Unwatched};
use starmaze_core::{Probability, Reference};
use starmaze_sampler::{Engines, Plan};

use crate::support::*;

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

const DAMAGE: [fn(&mut Vec<u8>); 5] = [
    |bytes| bytes.clear(),
    |bytes| bytes.truncate(bytes.len() / 2),
    |bytes| bytes.truncate(bytes.len() - 2),
    |bytes| bytes[3] ^= 1,
    |bytes| *bytes.iter_mut().rev().nth(200).unwrap() ^= 1,
];

#[test]
fn a_study_stopped_after_every_step_resumes_with_the_seed_it_was_given() {
    let folder = tempfile::tempdir().unwrap();
    let mut plan = plan();
    plan.seed = None;
    let done: Vec<_> = (0..5).map(|_| run_steps(folder.path(), &plan, 1)).collect();
    assert_eq!(done, [12_483, 24_966, 30_000, 42_483, 54_966]);
    plan.seed = run(folder.path(), &plan, Engines::only(Reference), &mut Unwatched).unwrap().seed();
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
}

#[test]
fn a_finished_study_does_no_work_and_a_larger_one_does_only_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let mut plan = plan();
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
    let record = fs::read(folder.path().join("run.json")).unwrap();
    run(folder.path(), &plan, Engines::only(faulty(|_, _| panic!("it did work"))), &mut Unwatched)
        .unwrap();
    assert_eq!(fs::read(folder.path().join("run.json")).unwrap(), record);

    let (smaller, earlier) = (plan.clone(), tables(folder.path()));
    plan.keys = 50_000;
    assert_eq!(run_steps(folder.path(), &plan, 1), 60_000 + 12_483);
    // Until the extension is done, the smaller study stays whole, and a refusal says where.
    let kept = folder.path().join("checkpoint").join("earlier");
    assert!(verify(&kept).is_ok() && tables(&kept) == earlier);
    let refusal = open_run(folder.path(), &smaller).err().unwrap().to_string();
    assert!(refusal.contains(kept.to_str().unwrap()), "{refusal}");
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
}

#[test]
fn damage_to_the_last_save_or_its_rows_falls_back_on_the_save_before() {
    for (name, damage) in
        ["latest", "rows.part"].into_iter().flat_map(|name| DAMAGE.map(|damage| (name, damage)))
    {
        let folder = tempfile::tempdir().unwrap();
        let earlier = run_steps(folder.path(), &plan(), 1);
        let path = folder.path().join("checkpoint").join(name);
        // A resumed journal starts with what the first run saved.
        drop(open_run(folder.path(), &plan()).unwrap());
        let sound = fs::read(&path).unwrap().len();
        run_steps(folder.path(), &plan(), 1);
        edit(&path, |bytes| {
            let mut tail = bytes.split_off(sound);
            damage(&mut tail);
            bytes.extend(tail);
        });
        let mut watcher = Witnessing::default();
        run(folder.path(), &plan(), Engines::only(cpu()), &mut watcher).unwrap();
        assert_eq!(watcher.progress[0], earlier);
        assert!(watcher.warnings[0].contains(name), "{:?}", watcher.warnings);
        assert_ends_like_an_unbroken_run(folder.path(), &plan());
    }
}

/// A sweep of 40 points, each of which takes one step.
fn sweep() -> Plan {
    let mut plan = plan();
    plan.probabilities =
        (30..70).map(|p| Probability::new(f64::from(p) / 100.0).unwrap()).collect();
    plan.keys = 500;
    plan
}

fn entries(folder: &Path) -> Vec<serde_json::Value> {
    let journal = fs::read_to_string(folder.join("checkpoint/latest")).unwrap();
    journal.lines().skip(1).step_by(2).map(|entry| entry.parse().unwrap()).collect()
}

#[test]
fn a_save_writes_only_the_points_that_changed() {
    let folder = tempfile::tempdir().unwrap();
    run_steps(folder.path(), &sweep(), 30);
    run_steps(folder.path(), &sweep(), 2);
    let points: Vec<_> =
        entries(folder.path()).iter().map(|entry| entry["part"].as_u64()).collect();
    let resumed = (0..30).map(Some).chain([None]);
    assert_eq!(points, resumed.chain([Some(30), Some(31), None]).collect::<Vec<_>>());
}

#[test]
fn a_flipped_bit_costs_only_the_point_that_it_is_in() {
    let folder = tempfile::tempdir().unwrap();
    let done = run_steps(folder.path(), &sweep(), 30);
    edit(&folder.path().join("checkpoint/latest"), |bytes| bytes[100] ^= 1);
    // The first point's rows now come last in the spool, across a further stop.
    assert_eq!(run_steps(folder.path(), &sweep(), 2), done + 500);
    assert_ends_like_an_unbroken_run(folder.path(), &sweep());
}

#[test]
fn a_save_that_a_kill_tore_is_passed_over_without_a_warning() {
    let (folder, mut watcher) = (tempfile::tempdir().unwrap(), Witnessing::default());
    let done = run_steps(folder.path(), &sweep(), 3);
    edit(&folder.path().join("checkpoint/latest"), |bytes| bytes.extend_from_within(..300));
    run(folder.path(), &sweep(), Engines::only(cpu()), &mut watcher).unwrap();
    assert_eq!((watcher.progress[0], watcher.warnings), (done, vec![]));
    assert_ends_like_an_unbroken_run(folder.path(), &sweep());
}

#[test]
fn with_no_sound_checkpoint_nothing_is_touched() {
    let folder = tempfile::tempdir().unwrap();
    let done = run_steps(folder.path(), &plan(), 1);
    let rows = folder.path().join("checkpoint/rows.part");
    edit(&rows, |bytes| bytes[100] ^= 1);
    let before = snapshot(folder.path());
    let error = open_run(folder.path(), &plan()).err().unwrap().to_string();
    assert!(error.contains("no sound checkpoint is left"), "{error}");
    assert!(snapshot(folder.path()) == before);

    edit(&rows, |bytes| bytes[100] ^= 1);
    assert_eq!(open_run(folder.path(), &plan()).unwrap().done(), done);
}

#[test]
fn an_extension_that_has_lost_its_checkpoint_goes_back_to_the_finished_study() {
    let mut smaller = plan();
    smaller.rows = Some("coverage>=22".parse().unwrap());
    let mut larger = smaller.clone();
    larger.keys = 90_000;
    for (lost, asked) in [(&["rows.part"][..], &larger), (&["latest", "previous"], &smaller)] {
        let (folder, mut watcher) = (tempfile::tempdir().unwrap(), Witnessing::default());
        assert_ends_like_an_unbroken_run(folder.path(), &smaller);
        run_steps(folder.path(), &larger, 1);
        lost.iter()
            .for_each(|name| fs::remove_file(folder.path().join("checkpoint").join(name)).unwrap());
        let opened = open_run(folder.path(), asked).unwrap();
        assert_eq!(opened.done(), 60_000);
        opened.finish(&mut watcher).unwrap();
        assert!(
            watcher.warnings[0].ends_with("going back to the smaller study"),
            "{:?}",
            watcher.warnings
        );
        assert_ends_like_an_unbroken_run(folder.path(), asked);
    }
}

#[test]
fn a_checkpoint_stands_in_for_a_damaged_record() {
    let folder = tempfile::tempdir().unwrap();
    let done = run_steps(folder.path(), &plan(), 1);
    edit(&folder.path().join("run.json"), DAMAGE[1]);
    assert_eq!(open_run(folder.path(), &plan()).unwrap().done(), done);
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
}

#[test]
fn a_second_run_in_the_same_folder_is_refused_until_the_first_ends() {
    let folder = tempfile::tempdir().unwrap();
    let first = open_run(folder.path(), &plan()).unwrap();
    let second = open_run(folder.path(), &plan()).err();
    assert!(
        matches!(&second, Some(Error::Refused(why)) if why.to_string().contains("another starmaze is working")),
        "{second:?}"
    );
    drop(first);
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
}

/// Every write to `/dev/full` fails as on a full disk.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_at_any_file_is_a_clear_error_with_the_saved_work_intact() {
    let files = [
        "latest.new",
        "run.json.new",
        "rows.part",
        "joint.csv.new",
        "summary.csv.new",
        "keys.csv.new",
    ];
    for name in files {
        let folder = tempfile::tempdir().unwrap();
        // A new run is the one to start a journal and a spool.
        let is_new = ["latest.new", "rows.part"].contains(&name);
        let saved = if is_new { 0 } else { run_steps(folder.path(), &plan(), 1) };
        let opened = open_run(folder.path(), &plan()).unwrap();
        let trap = folder.path().join("checkpoint").join(name);
        fs::create_dir_all(trap.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("/dev/full", &trap).unwrap();

        let steps_allowed = ["latest.new", "run.json.new"].contains(&name).then_some(1);
        let error =
            opened.finish(&mut Witnessing { steps_allowed, ..Witnessing::default() }).unwrap_err();
        assert!(matches!(error, Error::Io { .. }) && error.to_string().contains(name), "{error}");
        assert_unfinished(folder.path());

        if trap.is_symlink() {
            fs::remove_file(&trap).unwrap();
        }
        assert!(open_run(folder.path(), &plan()).unwrap().done() >= saved);
        assert_ends_like_an_unbroken_run(folder.path(), &plan());
    }
}

#[test]
fn losing_every_checkpoint_starts_over_and_says_so() {
    let (folder, mut watcher) = (tempfile::tempdir().unwrap(), Witnessing::default());
    run_steps(folder.path(), &plan(), 1);
    fs::remove_dir_all(folder.path().join("checkpoint")).unwrap();
    run(folder.path(), &plan(), Engines::only(cpu()), &mut watcher).unwrap();
    assert!(watcher.warnings[0].contains("of 12483 keys is gone"), "{:?}", watcher.warnings);
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
}
