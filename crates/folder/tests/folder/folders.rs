//! Folders as people keep them: with other files, under git, in part, or gone.

use std::fs;
use std::path::Path;

use starmaze_core::Measure;
use starmaze_core::job::{Error, Unwatched, Watcher};
use starmaze_sampler::Engines;
use tempfile::tempdir;

use crate::support::*;

fn write(folder: &Path, name: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), "mine").unwrap();
}

fn finish(folder: &Path, plan: &starmaze_sampler::Plan) -> Result<Vec<String>, Error> {
    let mut watcher = Witnessing::default();
    run(folder, plan, Engines::only(cpu()), &mut watcher).map(|_| watcher.warnings)
}

/// Does something to the folder after the first step.
struct Meddler<F>(u32, F);

impl<F: FnMut()> Watcher for Meddler<F> {
    fn progress(&mut self, _: u128, _: u128) {
        self.0 += 1;
        if self.0 == 2 {
            self.1();
        }
    }
}

#[test]
fn other_files_are_left_alone_through_a_start_a_stop_and_an_extension() {
    let folder = tempdir().unwrap();
    let names = [
        "README.md",
        ".gitattributes",
        ".git/HEAD",
        ".ipynb_checkpoints/a.ipynb",
        "._coverage.csv",
        "nohup.out",
        "slurm-1.out",
        "lost+found/1",
        "sources.csv",
        "tails.csv",
        ".lock",
        "checkpoint/weights",
        "checkpoint/._latest",
        "checkpoint/earlier/notes",
    ];
    names.iter().for_each(|name| write(folder.path(), name));
    let (before, mut plan) = (snapshot(folder.path()), plan());
    for keys in [30_000, 50_000] {
        plan.keys = keys;
        let mut watcher = Witnessing { steps_allowed: Some(1), ..Witnessing::default() };
        run(folder.path(), &plan, Engines::only(cpu()), &mut watcher).unwrap_err();
        assert!(finish(folder.path(), &plan).unwrap().is_empty());
        assert_eq!(verify(folder.path()).unwrap().keys(), 2 * u128::from(keys));
    }
    let mut after = snapshot(folder.path());
    after.retain(|path, _| before.contains_key(path) || path.parent() != Some(folder.path()));
    assert!(after == before, "{:?}", after.keys());
}

#[test]
fn a_file_in_the_way_is_never_overwritten_whenever_it_comes() {
    let folder = tempdir().unwrap();
    let in_the_way = folder.path().join("summary.csv");
    let mut meddler = Meddler(0, || write(folder.path(), "summary.csv"));
    let late = run(folder.path(), &plan(), Engines::only(cpu()), &mut meddler).unwrap_err();
    for error in [late, finish(folder.path(), &plan()).unwrap_err()].map(|error| error.to_string())
    {
        assert!(error.contains("summary.csv") && error.contains("move it"), "{error}");
    }
    assert_eq!(fs::read(&in_the_way).unwrap(), b"mine");
    fs::remove_file(in_the_way).unwrap();
    assert_eq!(open_run(folder.path(), &plan()).unwrap().done(), 60_000);
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
}

#[cfg(unix)]
#[test]
fn rows_that_are_removed_under_a_run_are_put_back_by_its_next_save() {
    struct Remover<'a>(&'a Path);
    impl Watcher for Remover<'_> {
        fn should_stop(&mut self) -> bool {
            let checkpoint = self.0.join("checkpoint");
            checkpoint.join("rows.part").exists() && fs::remove_dir_all(checkpoint).is_ok()
        }
    }
    let folder = tempdir().unwrap();
    let stopped = run(folder.path(), &plan(), Engines::only(cpu()), &mut Remover(folder.path()));
    assert!(matches!(stopped, Err(Error::Interrupted)));
    assert_eq!(open_run(folder.path(), &plan()).unwrap().done(), 12_483);
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
}

#[test]
fn a_run_that_has_lost_its_folder_stops_and_touches_nothing() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("study");
    for is_walk in [false, true] {
        for is_replaced in [false, true] {
            let (mut left, mut successor) = (None, None);
            let mut meddler = Meddler(0, || {
                fs::remove_dir_all(&folder).unwrap();
                if is_replaced {
                    run_steps(&folder, &plan(), 1);
                    successor = Some(open_run(&folder, &plan()).unwrap());
                }
                left = Some(snapshot(parent.path()));
            });
            let error = if is_walk {
                let plan = walk_plan(5, Measure::Coverage, 1 << 40);
                open_walk(&folder, &plan).unwrap().finish(&mut meddler).err()
            } else {
                run(&folder, &plan(), Engines::only(cpu()), &mut meddler).err()
            };
            assert!(matches!(error, Some(Error::FolderLost(_))), "{error:?}");
            assert!(Some(snapshot(parent.path())) == left && folder.exists() == is_replaced);
            if let Some(successor) = successor {
                successor.finish(&mut Unwatched).unwrap();
                fs::remove_dir_all(&folder).unwrap();
            }
        }
    }
}

#[test]
fn a_study_with_the_line_ends_of_windows_resumes_verifies_merges_and_extends() {
    let [folder, rest, merged, whole] = [(); 4].map(|()| tempdir().unwrap());
    let mut plan = plan();
    let done = run_steps(folder.path(), &plan, 2);
    convert_line_ends(folder.path());
    assert_eq!(open_run(folder.path(), &plan).unwrap().done(), done);
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
    convert_line_ends(folder.path());
    verify(folder.path()).unwrap();

    (plan.first, plan.keys) = (30_000, 1000);
    finish(rest.path(), &plan).unwrap();
    merge(&[rest.path().into(), folder.path().into()], merged.path()).unwrap();
    (plan.first, plan.keys) = (0, 31_000);
    finish(whole.path(), &plan).unwrap();
    assert!(tables(merged.path()) == tables(whole.path()));
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
}

#[test]
fn a_walk_with_the_line_ends_of_windows_resumes_verifies_and_extends() {
    let [folder, unbroken] = [(); 2].map(|()| tempdir().unwrap());
    let plan = |steps| walk_plan(4, Measure::Coverage, steps);
    let open = |steps| open_walk(folder.path(), &plan(steps)).unwrap();
    let mut watcher = Witnessing { steps_allowed: Some(2), ..Witnessing::default() };
    open(8_000_000).finish(&mut watcher).unwrap_err();
    convert_line_ends(folder.path());
    assert_eq!(open(8_000_000).done(), *watcher.progress.last().unwrap());
    walk(folder.path(), &plan(8_000_000)).unwrap();
    convert_line_ends(folder.path());
    verify_walk(folder.path()).unwrap();
    for folder in [&folder, &unbroken] {
        walk(folder.path(), &plan(9_000_000)).unwrap();
    }
    assert!(tables(folder.path()) == tables(unbroken.path()));
}

#[test]
fn a_folder_that_cannot_be_written_to_gives_its_study_and_refuses_more() {
    let (folder, mut plan) = (tempdir().unwrap(), plan());
    finish(folder.path(), &plan).unwrap();
    fs::remove_file(folder.path().join("summary.csv")).unwrap();
    // Permissions do not stop root, but this stops anyone from making the lock.
    fs::create_dir(folder.path().join(".lock")).unwrap();
    let before = snapshot(folder.path());
    assert!(finish(folder.path(), &plan).unwrap()[0].ends_with("cannot be written to"));
    plan.keys += 1;
    assert!(finish(folder.path(), &plan).unwrap_err().to_string().contains("cannot write to"));
    assert!(snapshot(folder.path()) == before);
}

#[test]
fn a_kill_among_the_moves_of_publishing_is_taken_up() {
    let [folder, finished] = [(); 2].map(|()| tempdir().unwrap());
    finish(finished.path(), &plan()).unwrap();
    let done = run_steps(folder.path(), &plan(), 2);
    let at = |name: &str| folder.path().join(name);
    fs::rename(at("run.json"), at("checkpoint/run.json.parked")).unwrap();
    fs::copy(finished.path().join("joint.csv"), at("joint.csv")).unwrap();
    assert!(verify(folder.path()).unwrap_err().to_string().contains("unfinished"));
    assert_eq!(run_steps(folder.path(), &plan(), 0), done);
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
}
