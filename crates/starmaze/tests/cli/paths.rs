//! Where output goes: never over a study's own file, and home for `~`.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::Scratch;

fn with_two_studies() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("sample --order 3 --keys 50 --seed 1 --rows --out study");
    scratch.ok("sample --order 3 --keys 60 --seed 2 --rows --out other");
    scratch
}

#[test]
fn no_file_replaces_a_studys_own_through_links() {
    let scratch = with_two_studies();
    scratch.write("other/checkpoint/latest", "saved");
    fs::create_dir(scratch.path("other/figures")).unwrap();
    for (link, target) in [
        ("table.csv", "other/joint.csv"),
        ("chain.csv", "table.csv"),
        ("absent.csv", "other/sinks.csv"),
        ("record.parquet", "other/run.json"),
        ("journal.csv", "other/checkpoint/latest"),
        ("linked", "other"),
        ("within", "other/checkpoint"),
        ("figure.svg", "other/keys.csv"),
        ("other/figures/joint.svg", "../joint.csv"),
    ] {
        symlink(target, scratch.path(link)).unwrap();
    }
    let linked = ["table.csv", "chain.csv", "absent.csv", "record.parquet", "journal.csv"];
    let direct = ["linked/keys.csv", "within/a.csv", "other/KEYS.csv", "other/figures/../keys.csv"];
    for out in linked.into_iter().chain(direct) {
        scratch.refused(&format!("export study --out {out}"), "a study's own file");
    }
    for command in ["plot study", "draw cube"] {
        scratch.refused(&format!("{command} --out figure.svg"), "a study's own file");
    }
    scratch.run("plot other --figure joint").assert_error(1, "a study's own file");

    // A second name for the same bytes is replaced, and the study's name keeps them.
    fs::hard_link(scratch.path("other/keys.csv"), scratch.path("hard.csv")).unwrap();
    for out in ["hard.csv", "linked/mine.csv"] {
        scratch.ok(&format!("export study --out {out}"));
    }
    scratch.ok("verify other");
    assert_eq!(scratch.read("other/checkpoint/latest"), "saved");
}

#[test]
fn a_table_that_is_itself_a_link_is_kept() {
    let scratch = with_two_studies();
    fs::rename(scratch.path("study/keys.csv"), scratch.path("moved.csv")).unwrap();
    symlink("../moved.csv", scratch.path("study/keys.csv")).unwrap();
    symlink("study/keys.csv", scratch.path("through.csv")).unwrap();
    for arguments in ["study --out moved.csv", "other --out through.csv"] {
        scratch.refused(&format!("export {arguments}"), "a study's own file");
    }
    scratch.ok("verify study");
}

#[test]
fn no_folder_takes_a_place_that_a_study_needs() {
    let scratch = with_two_studies();
    let before = scratch.names("other");
    let bench = "bench --order 3 --backend cpu";
    for command in
        ["sample", "census --order 2", "tails --order 3 --steps 1M", "merge study", bench]
    {
        for out in ["other/checkpoint", "other/checkpoint/earlier", "other/sinks.csv"] {
            scratch.refused(&format!("{command} --out {out}"), "belongs to");
        }
    }
    assert_eq!(scratch.names("other"), before);
    scratch.ok("census --order 2 --out other/census");
}

#[test]
fn a_tilde_that_the_shell_left_is_the_home_folder() {
    let scratch = Scratch::new();
    for arguments in ["sample --order 3 --keys 5 --out=~/study", "export ~/study --out ~/rows.csv"]
    {
        let output = scratch.command(arguments).env("HOME", scratch.path("home")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(scratch.names("."), ["home"]);
    assert_eq!(scratch.names("home"), ["rows.csv", "study"]);
}
