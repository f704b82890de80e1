//! Bad input gets one line that names the fix, before any work and with nothing overwritten.

use starmaze_cpu::Simd;

use crate::support::{Ended, Scratch};

#[test]
fn bad_values_are_refused_before_any_folder_is_made() {
    let lacking = Simd::ALL.iter().find(|simd| !simd.is_available()).unwrap();
    let cases = [
        ("--keys 0", "ask for at least 1"),
        ("--keys -5", "--keys: '-5' is not a whole number from 0; write it as"),
        ("--p 1.5", "--p: '1.5' is not a probability; use a value from 0 to 1"),
        ("--p nan", "--p: 'nan' is not a probability; use a value from 0 to 1"),
        ("--p 1e-12", "finer than the dice"),
        ("--p 0,9", "write 0.0,1.0"),
        ("--p 0.5,1/2", "asked for twice"),
        ("--p 0.5,0.50000000001", "give the same dice"),
        ("--order 40", "use an order from 1 to 20"),
        ("--order 13 --backend gpu", "takes orders 2 to 12, not 13; use --backend auto"),
        ("--order 1:20 --p 0:1:0.001", "1 to 10001 points"),
        ("--first 18446744073709551615 --keys 2", "start lower or take fewer keys"),
        ("--first 2^64", "use at most 2^64 - 1"),
        ("--base 3:1619", "use a base of order 9, or sample at order 3"),
        ("--base 3:0", "use a base of order 9"),
        ("--base no-such-key", "--base: "),
        ("--block 3", "use 1, 2, 4, 8, 16 or 32"),
        (&format!("--simd {lacking}"), &format!("this CPU has no {lacking}; use ")),
        ("--simd sse", "use one of avx512, avx2, neon, portable"),
        ("--threads 0", "use a whole number from 1"),
        ("--threads 99999", "use 1 to 1024"),
        ("--measure size", "no measure called 'size'"),
        ("--measure traps --backend gpu", "the GPU cannot compute traps"),
        ("--keep 'uso=1' --backend gpu", "the GPU cannot compute uso"),
        ("--keep 'coverage=>3'", "is not a comparison"),
        ("--shard 0/4", "--shard needs --seed"),
        ("--shard 4/4 --seed 1", "use 0/4 to 3/4"),
        ("--shard 0/4 --seed 1 --keys 3", "use 1 to 3"),
    ];
    let scratch = Scratch::new();
    for (flags, expected) in cases {
        scratch.refused(&format!("sample {flags}"), expected);
    }
    scratch.refused("census --order 6", "`starmaze sample` for the bulk, or `starmaze tails`");
    assert!(scratch.names(".").is_empty());
}

#[test]
fn a_list_is_not_taken_for_one_number() {
    let scratch = Scratch::new();
    for command in [
        "sample --seed",
        "sample --first",
        "tails --order 9 --steps 1M --seed",
        "tails --order 9 --steps 1M --max",
        "play --random --seed",
        "key --index 1 --seed",
        "key --seed 1 --index",
        "key --seed 1 --index 1 --flips",
    ] {
        scratch.refused(&format!("{command} 1,101"), "'1,101' reads as a list");
    }
    assert!(scratch.names(".").is_empty());
}

#[test]
fn a_folder_that_cannot_be_written_or_is_not_ours_is_left_alone() {
    let scratch = Scratch::new();
    scratch.write("file", "mine");
    scratch.write("notes/coverage.csv", "mine");
    scratch.write("other/run.json", "{\"mine\": true}");
    scratch.write("model/checkpoint", "mine");
    for command in ["sample --keys 1T", "census --order 3"] {
        scratch.refused(
            &format!("{command} --out file"),
            "it is a file; choose another folder with --out",
        );
        scratch.refused(
            &format!("{command} --out file/below"),
            "cannot write to the folder 'file/below'",
        );
        scratch.refused(
            &format!("{command} --out notes"),
            "holds coverage.csv, which is no part of a study",
        );
        scratch.refused(&format!("{command} --out other"), "not a study's record");
        scratch.refused(&format!("{command} --out model"), "holds checkpoint,");
    }
    assert_eq!([scratch.names("notes"), scratch.names("other")], [["coverage.csv"], ["run.json"]]);
    assert_eq!(
        ["file", "notes/coverage.csv", "model/checkpoint"].map(|name| scratch.read(name)),
        ["mine"; 3]
    );
}

#[test]
fn a_folder_with_another_study_is_left_alone() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 4 --keys 100 --seed 1 --out study");
    let before = (scratch.tables("study"), scratch.record("study"));
    let cases = [
        ("--order 4 --keys 100 --seed 2", "with seed 1 where this has seed 2"),
        ("--order 5 --keys 100", "with order 4, p = 0.5 where this has order 5, p = 0.5"),
        ("--order 4:5 --keys 100", "with no further point where this has order 5"),
        (
            "--order 4 --keys 100 --first 1",
            "with keys from index 0 where this has keys from index 1",
        ),
        ("--order 4 --keys 100 --block 2", "with block 1 where this has block 2"),
        ("--order 4 --keys 100 --base 4:1", "where this has base 4:0x00000001"),
        ("--order 4 --keys 100 --measure ones", "where this has measures coverage,cycles,ones"),
        ("--order 4 --keys 100 --rows", "with no rows where this has --rows"),
        ("--order 4 --keys 200 --seed 1 --shard 0/2", "a shard cannot grow"),
        ("--order 4 --keys 99", "use --keys 100 or more"),
    ];
    for (flags, expected) in cases {
        scratch.refused(&format!("sample {flags} --out study"), expected);
    }
    scratch.refused("census --order 4 --out study", "holds another study");
    assert_eq!((scratch.tables("study"), scratch.record("study")), before);
}

#[test]
fn rows_that_cannot_fit_on_the_disk_are_refused() {
    let scratch = Scratch::new();
    scratch.refused("sample --rows --keys 1e17", "or fewer, --keep, or another --out");
    assert!(scratch.names("runs").is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_vulkan_driver_sample_is_quiet_and_gpu_says_what_to_install() {
    let scratch = Scratch::new();
    let run = |arguments| -> Ended {
        let hidden = [("VK_ICD_FILENAMES", "/nonexistent"), ("VK_DRIVER_FILES", "/nonexistent")];
        scratch.command(arguments).envs(hidden).output().unwrap().into()
    };
    run("sample --backend gpu").assert_error(1, "apt install libvulkan1 mesa-vulkan-drivers");
    assert!(scratch.names(".").is_empty());
    assert!(run("devices").stdout.contains("no GPU adapter found"));

    // Large enough that `auto` looks for a GPU; the row limit then ends it at once.
    run("sample --keys 1T --keep 'coverage>0' --max-rows 1 --out large")
        .assert_error(1, "limit of 1 kept rows");
    assert_eq!(scratch.record("large")["runs"][0]["backend"], "cpu");
    let small = run("sample --keys 1000");
    assert_eq!((small.code, small.stderr.as_str()), (Some(0), ""));
}
