//! Every command that `--help` or the manual shows must get past the argument parser.
//!
//! `tests/cli/manual/` also runs the manual's quick commands.

#[path = "../../tests/cli/manual/pages.rs"]
#[expect(dead_code, reason = "only the test that runs the commands looks at their output")]
mod pages;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use self::pages::{pages, stages};
use crate::cli::Cli;

/// The arguments of each run of starmaze in a shell line, with the program's name first.
fn invocations(line: &str) -> Vec<Vec<String>> {
    let invocation = |words: Vec<String>| match words.as_slice() {
        [program, ..] if program == "starmaze" => Some(words),
        [cargo, run, ..] if cargo == "cargo" && run == "run" => {
            Some(words[words.iter().position(|word| word == "--")?..].to_vec())
        }
        _ => None,
    };
    stages(line).into_iter().filter_map(invocation).collect()
}

/// What the parser finds wrong. Asking for help or for the version is not wrong.
fn mistake(words: &[String]) -> Option<clap::Error> {
    match Cli::try_parse_from(words) {
        Ok(cli) => {
            cli.command.bad_setting().map(|bad| clap::Error::raw(ErrorKind::ValueValidation, bad))
        }
        Err(error) => Some(error).filter(clap::Error::use_stderr),
    }
}

#[test]
fn every_help_has_examples_of_its_command_that_parse() {
    let program = Cli::command();
    program.clone().debug_assert();
    for command in program.get_subcommands().chain([&program]) {
        let name = command.get_name();
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples =
            help.strip_prefix("Examples:\n").unwrap_or_else(|| panic!("{name} has none"));
        assert!(!examples.trim().is_empty(), "{name} has none");
        for line in examples.lines() {
            let invocations = invocations(line);
            let is_of_command = |words: &Vec<String>| words[..2].iter().any(|word| word == name);
            assert!(invocations.iter().any(is_of_command), "no example of {name}: {line}");
            if let Some(error) = invocations.iter().find_map(|words| mistake(words)) {
                panic!("{line}\n{error}");
            }
        }
    }
}

#[test]
fn every_command_in_the_manual_parses() {
    let mut mistakes = Vec::new();
    for page in pages() {
        let examples = page.examples.iter().map(|example| (&example.line, false));
        for (line, is_mention) in examples.chain(page.mentions.iter().map(|line| (line, true))) {
            for words in invocations(line) {
                let error =
                    mistake(&words).filter(|error| !(is_mention && is_sketch(&words, error)));
                mistakes.extend(error.map(|error| format!("{}: {line}\n{error}", page.name)));
            }
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

/// A sentence may name a command without its arguments, or with `KEY` or `N` for a value.
fn is_sketch(words: &[String], error: &clap::Error) -> bool {
    let is_placeholder = |word: &String| word.chars().all(|c| c.is_ascii_uppercase());
    match error.kind() {
        ErrorKind::MissingRequiredArgument => true,
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => words.iter().any(is_placeholder),
        _ => false,
    }
}

#[test]
fn a_wrong_command_is_found_wherever_it_stands_in_a_line() {
    let is_wrong = |line| invocations(line).iter().any(|words| mistake(words).is_some());
    assert!(!is_wrong("A=1 starmaze key gray | starmaze inspect - > out.txt  # --nonsense"));
    assert!(is_wrong("starmaze key gray | starmaze inspect - --nonsense"));
    assert!(is_wrong("echo && starmaze sample --max-rows 5"));
    assert!(is_wrong("cargo run --release -- sample --keys many"));
}
