//! Paths that start with `~`. A shell leaves it in `--out=~/study` or in quotes, and on Windows.

use std::any::TypeId;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, Command};

/// Has every path that a command takes read `~` as the home folder.
pub(crate) fn with_home_in_paths(command: Command) -> Command {
    command.mut_args(|flag: Arg| {
        if flag.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
            flag.value_parser(PathBufValueParser::new().try_map(with_home))
        } else {
            flag
        }
    })
}

fn with_home(path: PathBuf) -> Result<PathBuf, &'static str> {
    let Ok(rest) = path.strip_prefix("~") else { return Ok(path) };
    Ok(std::env::home_dir()
        .ok_or("there is no home folder for ~; write the whole path")?
        .join(rest))
}
