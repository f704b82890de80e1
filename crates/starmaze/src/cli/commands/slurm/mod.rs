//! Runs a study on Slurm, as a job array of shards and a merge that depends on it.

mod cards;
mod folder;
pub(super) mod job;
mod options;
pub(super) mod submit;

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cli::output::{joined, note};

/// Runs one of the cluster's programs, and gives what it printed.
fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let ended = command.output().with_context(|| format!("cannot run {name}"))?;
    let [stdout, stderr] = [&ended.stdout, &ended.stderr].map(|text| String::from_utf8_lossy(text));
    // nvidia-smi puts its errors on stdout.
    let said = stdout.split_whitespace().chain(stderr.split_whitespace());
    ensure!(ended.status.success(), "{name} failed: {}", joined(said, " "));
    if !stderr.is_empty() {
        note(stderr.trim_end());
    }
    Ok(stdout.trim().into())
}

/// A variable of the environment, unless it is empty.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The value of `name` in what `scontrol show config` prints, or in one of its lists.
fn setting<'a>(config: &'a str, name: &str) -> Option<&'a str> {
    let values = config.match_indices(name).map(|(at, _)| config[at + name.len()..].trim_start());
    values.filter_map(|rest| rest.strip_prefix('=')?.lines().next()).map(str::trim).next()
}
