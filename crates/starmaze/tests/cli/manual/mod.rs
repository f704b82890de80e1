//! Runs the commands that the manual shows: the Markdown files at the root, in `docs/` and in
//! `results/`.
//!
//! Each page gets a scratch folder, which holds a small finished study named `study` and a copy of
//! `results/`. The page's lines run there in order, in bash, with nothing on standard input.
//!
//! | A command in | Is |
//! |---|---|
//! | a `console` block, after `$ ` | run as written. It must exit 0, and print on stdout what follows it. There a line `...` stands for any lines, and `[..]` for any text within a line. |
//! | an `sh` block | run, and must exit 0. `sample` is cut to `--keys 1000`. |
//! | an `sh` block, with `slow` in its `#` comment | only parsed. So is a line that has a command of [`SLOW`], or a program of [`OUTSIDE`]. |
//! | backticks in a sentence | only parsed. It may lack arguments, and have values such as `KEY` or `N`. |
//! | any other block | refused. |
//!
//! Put spaces round `|`, `&&` and `>`. A line that needs the files of a slow line is slow too.
//! `src/usage_tests.rs` gives every command, run or not, to the real argument parser, and with
//! `--nocapture` this test lists the lines that it did not run.

mod pages;
mod pictures;
mod transcript;

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use self::pages::{Example, Page, pages, repository, stages};
use crate::support::{Ended, Scratch, copy_folder};

/// Commands that take a debug build many seconds, or need a cluster.
const SLOW: [&str; 7] = [
    "bench",
    "census --order 4",
    "census --order 5",
    "hardware-report",
    "selftest",
    "slurm-submit",
    "tails",
];
/// Programs that a machine may lack, or that would reach beyond the scratch folder.
const OUTSIDE: [&str; 10] =
    ["cargo", "cd", "dot", "export", "git", "pip", "python3", "source", "scripts/", ".ci/"];
const FEW_KEYS: &str = "1000";

#[test]
#[cfg_attr(not(unix), ignore = "it needs bash")]
fn the_commands_of_the_manual_work() {
    let pages = pages();
    let failures: Vec<_> = thread::scope(|scope| {
        let runs: Vec<_> = pages.iter().map(|page| scope.spawn(|| run_page(page))).collect();
        runs.into_iter().filter_map(|run| run.join().unwrap().err()).collect()
    });
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs bash")]
fn a_page_that_is_wrong_fails() {
    let run = |block: &str| run_page(&Page::new("page.md", &format!("```{block}\n```\n")));
    assert_eq!(run("console\n$ starmaze key 3:1619\n011001010011"), Ok(()));
    assert_eq!(run("sh\nstarmaze verify absent  # slow"), Ok(()));
    for wrong in [
        "console\n$ starmaze key 3:1619\n011001010010",
        "console\n$ starmaze key 3:1619",
        "console\n$ starmaze verify absent  # slow",
        "sh\nstarmaze verify absent",
        "sh\nstarmaze key absent | cat",
        "sh\nstarmaez devices",
        "sh\nscripts/absent",
    ] {
        assert!(run(wrong).is_err(), "{wrong}");
    }
}

fn run_page(page: &Page) -> Result<(), String> {
    if page.examples.is_empty() {
        return Ok(());
    }
    let scratch = Scratch::new();
    scratch.ok(&format!("sample --keys {FEW_KEYS} --seed 1 --out study"));
    copy_folder(&repository().join("results"), &scratch.path("results"));
    for example in &page.examples {
        let place = format!("{}: {}", page.name, example.line);
        match run_example(&scratch, example) {
            Ok(Outcome::Ran) => {}
            Ok(Outcome::OnlyParsed(reason)) => println!("not run ({reason}): {place}"),
            Err(problem) => return Err(format!("{place}\n{problem}")),
        }
    }
    Ok(())
}

enum Outcome {
    Ran,
    OnlyParsed(&'static str),
}

fn run_example(scratch: &Scratch, Example { line, output }: &Example) -> Result<Outcome, String> {
    let programs: Vec<_> = stages(line).into_iter().map(|mut words| words.remove(0)).collect();
    if let Some(script) =
        programs.iter().find(|name| name.contains('/') && !repository().join(name).is_file())
    {
        return Err(format!("the repository has no {script}"));
    }
    let is_outside = programs
        .iter()
        .any(|name| OUTSIDE.contains(&name.split_inclusive('/').next().unwrap_or_default()));
    let ended = match output {
        Some(_) if is_outside => return Err("its output cannot be checked; use an sh block".into()),
        Some(_) => bash(scratch, line),
        None if is_outside => return Ok(Outcome::OnlyParsed("another program")),
        None if is_slow(line) => return Ok(Outcome::OnlyParsed("slow")),
        None => bash(scratch, &with_few_keys(line)),
    };
    if ended.code != Some(0) {
        return Err(format!("exit code {:?}\n{}", ended.code, ended.stderr));
    }
    match output {
        Some(shown) if !transcript::matches(shown, &ended.stdout) => {
            Err(format!("The page shows:\n{shown}\nIt printed:\n{}", ended.stdout))
        }
        _ => Ok(Outcome::Ran),
    }
}

fn is_slow(line: &str) -> bool {
    let (command, comment) = line.split_once(" #").unwrap_or((line, ""));
    comment.contains("slow")
        || SLOW.iter().any(|slow| command.contains(&format!("starmaze {slow}")))
}

/// Works on the text, so that quotes, pipes and globs stay as the page has them.
fn with_few_keys(line: &str) -> String {
    const SAMPLE: &str = "starmaze sample";
    let mut parts = line.split(SAMPLE);
    let before = parts.next().unwrap_or_default().to_owned();
    parts.fold(before, |line, flags| {
        let flags = match flags.split_once(" --keys ") {
            Some((start, rest)) => {
                format!("{start} {}", rest.split_once(' ').unwrap_or_default().1)
            }
            None => flags.into(),
        };
        format!("{line}{SAMPLE} --keys {FEW_KEYS}{flags}")
    })
}

fn bash(scratch: &Scratch, line: &str) -> Ended {
    let ours = Path::new(env!("CARGO_BIN_EXE_starmaze")).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([ours].into_iter().chain(env::split_paths(&others))).unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-o", "pipefail", "-c", line]).current_dir(scratch.path("."));
    // A line that writes under `~` must not touch the real one.
    bash.env("PATH", path).env("HOME", scratch.path(".")).stdin(Stdio::null());
    bash.output().unwrap().into()
}
