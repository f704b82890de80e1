//! `starmaze completions`: a script that teaches a shell our commands and flags.

use anyhow::Result;
use clap::{Arg, CommandFactory, ValueHint};
use clap_complete::Shell;
use starmaze_core::Measures;

use crate::cli::Cli;
use crate::cli::output::print;

/// Print a script that completes commands and flags in your shell
///
/// The folder that your shell reads such scripts from may not exist yet; make it with `mkdir -p`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze completions bash > ~/.local/share/bash-completion/completions/starmaze
  starmaze completions zsh > ~/.zfunc/_starmaze
  starmaze completions fish > ~/.config/fish/completions/starmaze.fish")]
pub(crate) struct Args {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        // Into memory first, because the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut Cli::command().mut_subcommands(|command| command.mut_args(hinted)),
            "starmaze",
            &mut script,
        );
        print(String::from_utf8(script)?)
    }
}

/// Shells offer file names for any value that they are told nothing about.
fn hinted(flag: Arg) -> Arg {
    let shown = flag.get_value_names().and_then(<[_]>::first).map(|name| name.as_str());
    match shown {
        Some("LIST") if flag.get_id() == "measure" => flag
            .value_parser(Measures::ALL.extras().map(|measure| measure.name()).collect::<Vec<_>>()),
        Some("DIR") => flag.value_hint(ValueHint::DirPath),
        Some("FILE" | "KEY") | None => flag,
        Some(_) if flag.get_action().takes_values() => flag.value_hint(ValueHint::Other),
        Some(_) => flag,
    }
}
