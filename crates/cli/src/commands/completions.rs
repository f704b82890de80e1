//! `starmaze completions`: a script that teaches a shell our commands and flags.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::output::print;

/// Print a script that completes commands and flags in your shell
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
        clap_complete::generate(self.shell, &mut Cli::command(), "starmaze", &mut script);
        print(String::from_utf8(script)?)
    }
}
