//! `starmaze slurm-submit`: checks a study on the login node, and hands its jobs to sbatch.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::folder::Folder;
use super::options::{SbatchOptions, VARIABLES};
use super::{output_of, setting, variable};
use crate::cli::exit::bad_input;
use crate::cli::output::{Style, joined, print};
use crate::cli::program::{Program, on_path};

const SET_BY_EACH_TASK: [&str; 5] = ["--adapter", "--backend", "--threads", "--shard", "--out"];

/// Run a sample on a Slurm cluster, in shards that are then merged into DIR/study
///
/// Give the same command again to finish only what is missing. The jobs run this program, or
/// $STARMAZE, so the nodes must share its path.
#[derive(clap::Args)]
#[command(
    override_usage = "starmaze slurm-submit --shards <N> --out <DIR> [--gpu] [SBATCH OPTIONS]... -- <SAMPLE FLAGS>...",
    after_help = "\
Examples:
  starmaze slurm-submit --shards 100 --out big --cpus-per-task=16 -- --keys 1T --seed 7
  starmaze slurm-submit --shards 8 --out huge --gres=gpu:4 --array=%2 -- --keys 100T --seed 7"
)]
pub(crate) struct Args {
    /// How many jobs share the keys
    #[arg(long, value_name = "N")]
    shards: Option<String>,
    /// The folder for the shards, their logs and the merged study
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Ask for one GPU a task, and run on it. With --gres=gpu:4 and the like, a task runs on all its GPUs
    #[arg(long)]
    gpu: bool,
    #[command(flatten)]
    style: Style,
    /// Written as --name=value, such as --partition=long. --array=%K runs at most K shards at a time, and --merge-NAME=VALUE is for the merge alone
    #[arg(value_name = "SBATCH OPTIONS", allow_hyphen_values = true)]
    options: Vec<String>,
    /// The flags of `starmaze sample`, with --seed
    #[arg(value_name = "SAMPLE FLAGS", last = true)]
    flags: Vec<String>,
}

/// What was submitted. The jobs are as sbatch names them: a number, and perhaps `;` and a cluster.
#[derive(Default, serde::Serialize)]
struct Report {
    study: String,
    shards: Option<String>,
    shards_job: Option<String>,
    merge_job: Option<String>,
}

impl Args {
    pub(crate) fn run(mut self) -> Result<()> {
        if self
            .options
            .iter()
            .take_while(|word| *word != "--")
            .any(|word| word == "--help" || word == "-h")
        {
            let mut command =
                <Self as clap::Args>::augment_args(clap::Command::new("slurm-submit"));
            return print(command.render_long_help());
        }
        let options = self.sort_options()?;
        let shards = self.shards.as_deref().map(crate::parse::count).transpose();
        let shards = shards.map_err(|cause| bad_input(format!("--shards: {cause}")))?;
        let (Some(shards), Some(path)) = (shards, self.out) else {
            bail!(bad_input("give --shards N and --out DIR; --help has an example"));
        };
        let most = crate::Shard::MAX_COUNT;
        let shards = u32::try_from(shards).ok().filter(|shards| (1..=most).contains(shards));
        let shards = shards.ok_or_else(|| bad_input(format!("--shards must be 1 to {most}")))?;
        let (folder, program) = (Folder { path, shards }, Program::find()?);
        Submission { folder, program, options, flags: self.flags, style: self.style }.submit()
    }

    /// From sbatch's first option on, clap leaves every word to us, even our own flags and `--`.
    fn sort_options(&mut self) -> Result<SbatchOptions> {
        let mut options = SbatchOptions::from_environment()?;
        let mut words = std::mem::take(&mut self.options).into_iter();
        while let Some(word) = words.next() {
            let (name, attached) =
                word.split_once('=').map_or((&*word, None), |(name, it)| (name, Some(it)));
            let mut value = || {
                let value = attached.map(String::from).or_else(|| words.next());
                value.ok_or_else(|| bad_input(format!("{name} needs a value")))
            };
            match (name, attached) {
                ("--shards", _) => self.shards = Some(value()?),
                ("--out", _) => self.out = Some(value()?.into()),
                ("--gpu", None) => self.gpu = true,
                ("--json", None) => self.style.json = true,
                ("--", None) => self.flags.extend(&mut words),
                _ => options.add(&word)?,
            }
        }
        if self.gpu {
            options.ask_for_a_gpu();
        }
        Ok(options)
    }
}

struct Submission {
    folder: Folder,
    program: Program,
    options: SbatchOptions,
    flags: Vec<String>,
    style: Style,
}

impl Submission {
    fn submit(mut self) -> Result<()> {
        self.check_flags()?;
        ensure!(
            on_path("sbatch").is_some(),
            bad_input("sbatch is not on the PATH; run this on the cluster's login node")
        );
        self.check_array_size()?;
        let missing = self.folder.missing_shards();
        let throttle = self.throttle(&missing)?.to_owned();
        self.folder.claim(&self.flags)?;
        let study = self.folder.study().display().to_string();
        let mut report = Report { study: study.clone(), ..Report::default() };
        if self.folder.is_finished() {
            return self.style.print(&report, || format!("{study} is finished already.\n"));
        }
        self.check_queue()?;

        if !missing.is_empty() {
            let job = self.submit_shards(&format!("{missing}{throttle}"))?;
            self.style.say(format!(
                "Submitted shards {missing} as job {}.\n",
                job.replace(';', " on ")
            ))?;
            (report.shards, report.shards_job) = (Some(missing), Some(job));
        }
        let job = report.merge_job.insert(self.submit_merge()?).replace(';', " on ");
        self.style.print(&report, || {
            format!("Submitted the merge as job {job}. The result will be in {study}.\n")
        })
    }

    fn check_flags(&self) -> Result<()> {
        for name in self.flags.iter().filter_map(|flag| flag.split('=').next()) {
            ensure!(
                !SET_BY_EACH_TASK.contains(&name),
                bad_input(format!("leave out {name} after --; each task sets its own"))
            );
        }
        let backend = if self.options.asks_for_gpus() { "gpu" } else { "cpu" };
        let mut trial = self.program.command();
        trial.arg("sample").args(&self.flags).args(["--backend", backend, "--threads", "1"]);
        trial.args(["--shard", &format!("0/{}", self.folder.shards), "--dry-run"]);
        let ended = trial.output().context("cannot run starmaze")?;
        let said = String::from_utf8_lossy(&ended.stderr);
        let error = said.lines().find_map(|line| line.strip_prefix("error: "));
        ensure!(ended.status.success(), bad_input(error.unwrap_or(said.trim())));
        Ok(())
    }

    fn check_array_size(&self) -> Result<()> {
        // scontrol takes one cluster at a time.
        for cluster in self.options.clusters.as_deref().unwrap_or_default().split(',') {
            ensure!(
                cluster != "all",
                bad_input("cannot read the limits of --clusters=all; list the clusters by name")
            );
            let cluster = Some(cluster).filter(|name| !name.is_empty());
            let config = output_of(slurm("scontrol", cluster).args(["show", "config"]))?;
            let cluster = cluster.unwrap_or("this cluster");
            for name in ["MaxArraySize", "max_array_tasks"] {
                match setting(&config, name)
                    .and_then(|list| list.split(',').next()?.parse::<u32>().ok())
                {
                    Some(0) => {
                        bail!(bad_input(format!("{cluster} allows no job arrays: its {name} is 0")))
                    }
                    Some(most) if most < self.folder.shards => bail!(bad_input(format!(
                        "the {name} of {cluster} is {most}; use --shards {most} or fewer. A shard \
                        that runs out of time resumes when you submit again"
                    ))),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The `%K` of `--array`, if it has one. Its indices, if it has any, must be those that will run.
    fn throttle(&self, missing: &str) -> Result<&str> {
        let array = &self.options.array;
        let (range, throttle) = array.split_at(array.find('%').unwrap_or(array.len()));
        let is_count = throttle.is_empty() || throttle[1..].parse().is_ok_and(|most: u32| most > 0);
        ensure!(
            is_count && ["", &format!("0-{}", self.folder.shards - 1), missing].contains(&range),
            bad_input(format!(
                "cannot use --array={array}: the unfinished shards are what runs; to run K at a time, write --array=%K"
            ))
        );
        Ok(throttle)
    }

    /// Ends the jobs' names and ties them to the folder, so that a second submission cannot race the first.
    fn tag(&self) -> String {
        format!("-{}", crc32fast::hash(self.folder.path.as_os_str().as_encoded_bytes()))
    }

    fn check_queue(&self) -> Result<()> {
        let mut squeue = slurm("squeue", self.options.clusters.as_deref());
        let (queue, tag) =
            (output_of(squeue.args(["--noheader", "--all", "--format=%F %j"]))?, self.tag());
        let ours = queue.lines().filter(|line| line.ends_with(&tag));
        let jobs: BTreeSet<_> = ours.filter_map(|line| line.split(' ').next()).collect();
        ensure!(
            jobs.is_empty(),
            bad_input(format!(
                "jobs {} of this study are still queued; wait for them, or scancel them",
                joined(jobs, " ")
            ))
        );
        Ok(())
    }

    /// Also makes the merge follow the shards.
    fn submit_shards(&mut self, array: &str) -> Result<String> {
        let gpu = self.options.asks_for_gpus().then_some("--gpu");
        let work: Vec<_> =
            gpu.into_iter().chain(["--"]).chain(self.flags.iter().map(String::as_str)).collect();
        let options = self.options.for_shards().chain([format!("--array={array}")]);
        let job = self.sbatch("shard-%a-%A.log", options, &work)?;
        self.folder.record_request(&self.flags)?;

        // A job's number means something only on the cluster that took it.
        let (number, cluster) = job.split_once(';').unwrap_or((&job, ""));
        if let Some(clusters) = self.options.clusters.as_mut().filter(|_| !cluster.is_empty()) {
            *clusters = cluster.into();
        }
        // After any ending, so that a failed shard leaves a log that names it, not a merge that waits for ever.
        self.options.dependency = Some(format!("afterany:{number}"));
        Ok(job)
    }

    fn submit_merge(&self) -> Result<String> {
        self.sbatch("merge-%j.log", self.options.for_merge.iter().cloned(), &["--merge"]).context(
            "Slurm refused the merge, which asks for one core and no GPU. Once the shards have \
            ended, submit again with what it needs, such as --merge-partition=NAME",
        )
    }

    /// Submits `starmaze slurm-job` with these further arguments, and gives the job.
    fn sbatch(
        &self,
        log: &str,
        options: impl Iterator<Item = String>,
        work: &[&str],
    ) -> Result<String> {
        let SbatchOptions { clusters, dependency, job_name, for_both, .. } = &self.options;
        let mut sbatch = slurm("sbatch", clusters.as_deref());
        let logs = self.folder.logs().display().to_string().replace('%', "%%");
        // Without --nodes, --gpus=4 may span nodes. A requeued job would truncate its log.
        sbatch.args([
            "--parsable",
            "--nodes=1",
            "--open-mode=append",
            &format!("--output={logs}/{log}"),
        ]);
        sbatch.arg(format!(
            "--job-name={}{}",
            job_name.as_deref().unwrap_or("starmaze"),
            self.tag()
        ));
        sbatch
            .args(dependency.iter().map(|on| format!("--dependency={on}")))
            .args(for_both)
            .args(options);
        output_of(sbatch.arg(format!("--wrap={}", self.script(work)?)))
    }

    /// With `exec`, the signals for the batch shell reach starmaze.
    fn script(&self, work: &[&str]) -> Result<String> {
        let program = self.program.0.iter().map(|word| word.to_str()).collect::<Option<Vec<_>>>();
        let (program, out) = program
            .zip(self.folder.path.to_str())
            .ok_or_else(|| bad_input("the paths of starmaze and of --out must be valid Unicode"))?;
        let shards = self.folder.shards.to_string();
        let job = ["slurm-job", "--shards", &shards, "--out", out];
        let line = shlex::try_join(program.iter().chain(&job).chain(work).copied())?;
        // The job may start in another folder, or without our variables.
        let named = if variable("STARMAZE").is_some() { program[0] } else { "" };
        Ok(format!("export STARMAZE={}; exec {line}", shlex::try_quote(named)?))
    }
}

/// One of Slurm's commands, for these clusters or the usual one.
fn slurm(name: &str, clusters: Option<&str>) -> Command {
    let mut command = Command::new(name);
    command.args(clusters.map(|names| format!("--clusters={names}")));
    for (name, _) in VARIABLES {
        command.env_remove(name);
    }
    command
}
