//! `starmaze slurm-job`: what the jobs of `slurm-submit` run on their nodes.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::cards::own_adapters;
use super::folder::Folder;
use super::{output_of, variable};
use crate::cli::commands::devices::Devices;
use crate::cli::exit::bad_input;
use crate::cli::output::note;
use crate::cli::program::Program;

const DRIVERS_TO_HIDE: &str = "VK_LOADER_DRIVERS_DISABLE";

/// Run one of the jobs that slurm-submit makes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze slurm-job --shards 100 --out big -- --keys 1T --seed 7
  starmaze slurm-job --shards 100 --out big --merge")]
pub(crate) struct Args {
    /// All the study's shards. The array has fewer when it is submitted again
    #[arg(long, value_name = "N")]
    shards: u32,
    /// The folder of the submission
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run on the task's GPUs
    #[arg(long)]
    gpu: bool,
    /// Merge the shards
    #[arg(long)]
    merge: bool,
    /// The flags of `starmaze sample`
    #[arg(last = true)]
    flags: Vec<String>,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let (folder, program) = (Folder { path: self.out, shards: self.shards }, Program::find()?);
        let mut command = program.command();
        if self.merge {
            let missing = folder.missing_shards();
            ensure!(
                missing.is_empty(),
                bad_input(format!(
                    "shards are unfinished; see their logs, then submit the same command again to run --array={missing}"
                ))
            );
            let shards = (0..folder.shards).map(|number| folder.shard(number));
            return replace_process(
                command.arg("merge").args(shards).arg("--out").arg(folder.study()),
            );
        }

        let shard = number_in("SLURM_ARRAY_TASK_ID")?;
        // SLURM_CPUS_PER_TASK leaves out the further cores of --exclusive and of --ntasks.
        let threads = number_in("SLURM_CPUS_ON_NODE")?;
        command
            .arg("sample")
            .args(self.flags)
            .args(["--backend", if self.gpu { "gpu" } else { "cpu" }]);
        if self.gpu {
            use_own_cards(&mut command, &program)?;
        }
        command.args([
            "--threads",
            &threads.to_string(),
            "--shard",
            &format!("{shard}/{}", folder.shards),
        ]);
        replace_process(command.arg("--out").arg(folder.shard(shard)))
    }
}

fn number_in(name: &str) -> Result<u32> {
    let number = variable(name).and_then(|value| value.parse().ok());
    number.ok_or_else(|| bad_input(format!("{name} is not set; start this with slurm-submit")))
}

fn use_own_cards(sample: &mut Command, program: &Program) -> Result<()> {
    let devices = output_of(program.command().args(["devices", "--json"]))?;
    let devices: Devices =
        serde_json::from_str(&devices).context("cannot read the list of devices")?;
    let adapters = own_adapters(&devices.cards()).inspect_err(|_| note(&devices))?;
    // If the card's driver failed to load this time, its number would pass to a software adapter.
    let hidden = variable(DRIVERS_TO_HIDE).map_or(String::new(), |others| format!(",{others}"));
    sample
        .args(["--adapter", &adapters])
        .env(DRIVERS_TO_HIDE, format!("*lvp*,*swiftshader*{hidden}"));
    Ok(())
}

/// The command takes this process's place, so that Slurm's signals reach it.
#[cfg(unix)]
fn replace_process(command: &mut Command) -> Result<()> {
    Err(std::os::unix::process::CommandExt::exec(command)).context("cannot run starmaze")
}

#[cfg(not(unix))]
fn replace_process(_: &mut Command) -> Result<()> {
    Err(bad_input("Slurm's jobs run only on Unix"))
}
