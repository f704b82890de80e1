//! The command line, for a folder's record and for the advice to run it again.

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;

/// Under Python these are not the process's own.
pub(super) static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

/// This command line as a shell would take it, with `--out` added if the folder was our choice.
pub(crate) fn command_line(chosen_out: Option<&Path>) -> String {
    let added = chosen_out.into_iter().flat_map(|out| ["--out".into(), out.as_os_str().to_owned()]);
    let words = ARGUMENTS.get().into_iter().flatten().skip(1).cloned().chain(added).map(|word| {
        let word = word.to_string_lossy();
        // shlex also quotes lists, which need no quotes and read better without.
        let is_plain = !word.is_empty()
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:/%=".contains(c));
        shlex::try_quote(&word).ok().filter(|_| !is_plain).unwrap_or(word.clone()).into_owned()
    });
    std::iter::once("starmaze".into()).chain(words).collect::<Vec<_>>().join(" ")
}
