//! Sorts sbatch's options into those for the shards, for the merge and for both.

use anyhow::{Result, bail};

use super::variable;
use crate::cli::exit::bad_input;

/// sbatch reads these variables too, and would give them to both jobs or let them be overridden.
pub(super) const VARIABLES: [(&str, &str); 13] = [
    ("SLURM_CLUSTERS", "--clusters"),
    ("SBATCH_CLUSTERS", "--clusters"),
    ("SBATCH_ARRAY_INX", "--array"),
    ("SBATCH_JOB_NAME", "--job-name"),
    ("SBATCH_OUTPUT", "--output"),
    ("SBATCH_OPEN_MODE", "--open-mode"),
    ("SBATCH_SIGNAL", "--signal"),
    ("SBATCH_GRES", "--gres"),
    ("SBATCH_GPUS", "--gpus"),
    ("SBATCH_GPUS_PER_NODE", "--gpus-per-node"),
    ("SBATCH_GPUS_PER_TASK", "--gpus-per-task"),
    ("SBATCH_CPUS_PER_GPU", "--cpus-per-gpu"),
    ("SBATCH_MEM_PER_GPU", "--mem-per-gpu"),
];
/// The options that need more than passing on. sbatch takes any start of a name, which would slip by.
const HANDLED: [&str; 11] = [
    "--array",
    "--clusters",
    "--dependency",
    "--gres",
    "--gpus-per-node",
    "--gpus-per-socket",
    "--gpus-per-task",
    "--job-name",
    "--nodes",
    "--signal",
    "--wrap",
];
const SWITCHES: [&str; 3] = ["--exclusive", "--requeue", "--no-requeue"];

#[derive(Default)]
pub(super) struct SbatchOptions {
    pub(super) array: String,
    pub(super) clusters: Option<String>,
    pub(super) dependency: Option<String>,
    pub(super) job_name: Option<String>,
    gres: Option<String>,
    counts_gpus: bool,
    pub(super) for_both: Vec<String>,
    for_shards: Vec<String>,
    pub(super) for_merge: Vec<String>,
}

impl SbatchOptions {
    pub(super) fn from_environment() -> Result<Self> {
        let mut options = Self::default();
        for (name, option) in VARIABLES {
            variable(name).map_or(Ok(()), |value| options.add(&format!("{option}={value}")))?;
        }
        Ok(options)
    }

    pub(super) fn add(&mut self, word: &str) -> Result<()> {
        let (name, value) = match word.split_once('=') {
            Some((name, value)) if name.starts_with("--") && name != "--" => (name, value),
            None if SWITCHES.contains(&word) => (word, ""),
            _ => bail!(bad_input(format!(
                "cannot use '{word}'; write sbatch options as --name=value, and put -- before the flags of sample"
            ))),
        };
        let given = Some(value.to_owned()).filter(|value| !value.is_empty());
        match name {
            "--array" => self.array = value.into(),
            "--clusters" | "--cluster" => self.clusters = given,
            "--dependency" => self.dependency = given,
            "--gres" => self.gres = given,
            "--job-name" => self.job_name = given,
            "--nodes" if ["1", "1-1"].contains(&value) => {}
            "--nodes" => bail!(bad_input(format!(
                "cannot use '{word}': a shard runs on one node; raise --shards to use more"
            ))),
            "--wrap" => bail!(bad_input("cannot use --wrap: the jobs run starmaze")),
            "--signal" => self.for_shards.push(format!("--signal={}", to_the_batch_step(value))),
            _ if name.starts_with("--merge-") => {
                self.for_merge.push(word.replacen("merge-", "", 1))
            }
            _ => self.pass_on(word, name, value)?,
        }
        Ok(())
    }

    /// The merge takes one core and no GPU. All else may decide whether and where it can run.
    fn pass_on(&mut self, word: &str, name: &str, value: &str) -> Result<()> {
        let counts_gpus = name == "--gpus"
            || name.starts_with("--gpus-per-")
            || name == "--tres-per-task" && value.contains("gpu");
        self.counts_gpus |= counts_gpus && value.rsplit([':', '=']).next() != Some("0");
        let sizes_a_shard = ["--gpu-", "--tres-", "--ntasks"].iter().any(|it| name.starts_with(it))
            || name.ends_with("-per-gpu")
            || ["--gres-flags", "--cpus-per-task", "--mincpus", "--exclusive", "--licenses"]
                .contains(&name);
        if counts_gpus || sizes_a_shard {
            self.for_shards.push(word.into());
        } else if let Some(whole) = HANDLED.iter().find(|whole| whole.starts_with(name)) {
            bail!(bad_input(format!("write {name} in full, as {whole}")));
        } else {
            self.for_both.push(word.into());
        }
        Ok(())
    }

    pub(super) fn asks_for_gpus(&self) -> bool {
        let is_gpu = |resource: &str| {
            resource.split([':', '/']).any(|part| ["gpu", "shard", "mps"].contains(&part))
                && !resource.ends_with(":0")
        };
        self.counts_gpus || self.gres.iter().flat_map(|list| list.split(',')).any(is_gpu)
    }

    pub(super) fn ask_for_a_gpu(&mut self) {
        if !self.asks_for_gpus() {
            self.gres =
                Some(self.gres.as_ref().map_or("gpu:1".into(), |gres| format!("{gres},gpu:1")));
        }
    }

    pub(super) fn for_shards(&self) -> impl Iterator<Item = String> {
        self.for_shards.iter().cloned().chain(self.gres.iter().map(|gres| format!("--gres={gres}")))
    }
}

/// Without the flag `B`, Slurm signals only what `srun` has started, and starmaze is the batch step.
fn to_the_batch_step(signal: &str) -> String {
    match signal.split_once(':') {
        Some((flags, _)) if flags.contains(['B', 'b']) => signal.into(),
        Some((flags, rest)) => format!("{flags}B:{rest}"),
        None => format!("B:{signal}"),
    }
}
