//! `starmaze hardware-report`: tests and times this machine, and writes the results to one file.

mod privacy;
mod runner;
mod speeds;
mod studies;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;
use sysinfo::System;

use self::runner::{Runner, Verdict};
use self::speeds::Speeds;
use crate::cli::commands::devices::Devices;
use crate::cli::exit::bad_input;
use crate::cli::output::{Style, counted};
use crate::cli::program::{Program, on_path};
use crate::whole_file::{draft, write_whole};

/// The steps' shares of the time.
const SURVEY_WEIGHT: u32 = 2;
const SELFTEST_WEIGHT: u32 = 22;
const ALL_WEIGHTS: u32 = 3 * SURVEY_WEIGHT + SELFTEST_WEIGHT + speeds::WEIGHTS + studies::WEIGHTS;

/// Test and time this machine, and write a report that you can send to starmaze's authors
///
/// The command runs the self-test, benchmarks and whole studies, so leave the machine idle. The report names
/// the hardware, the system and the drivers, but no user or host. Exits 1 if any step did not pass.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze hardware-report
  starmaze hardware-report --adapter 0,2 --out report.json")]
pub(crate) struct Args {
    /// The JSON file [default: starmaze-report-DATE.json]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The time for all the steps together
    #[arg(long, value_name = "N", default_value_t = 450, value_parser = seconds)]
    seconds: u32,
    /// The GPUs, as `sample` takes them [default: every hardware card, or else software]
    #[arg(long, value_name = "LIST")]
    adapter: Option<String>,
    #[command(flatten)]
    style: Style,
}

fn seconds(text: &str) -> Result<u32, String> {
    let seconds = text.parse().ok().filter(|seconds| (1..1_000_000).contains(seconds));
    seconds.ok_or_else(|| format!("it cannot be '{text}'; give a whole number, such as 450"))
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let now = jiff::Timestamp::now();
        let usual = || format!("starmaze-report-{}.json", now.strftime("%Y%m%d-%H%M%S")).into();
        let out = self.out.unwrap_or_else(usual);
        check_out(&out)?;
        let time = Duration::from_secs(self.seconds.into());
        let mut runner = Runner::new(Program::find()?, time, ALL_WEIGHTS, self.style)?;
        let (date, system) = (now.strftime("%Y-%m-%d %H:%M UTC").to_string(), system());
        runner.say(format!("starmaze hardware report, {date}\n{system}\n"));

        let devices = survey(&mut runner);
        let cards = devices.as_ref().map_or(Vec::new(), Devices::cards);
        let adapter = self.adapter.or_else(|| (!cards.is_empty()).then(|| "all".into()));
        runner.say(match &adapter {
            Some(list) => format!("The GPU steps use --adapter {list}."),
            None => {
                "There is no hardware card, so the speeds below say nothing about a GPU.".into()
            }
        });
        let adapter = adapter.as_deref();
        runner.starmaze("selftest", SELFTEST_WEIGHT, "selftest --json", adapter, |output, _| {
            let checks = output["checks"].as_array().map_or(0, Vec::len);
            Ok(format!("{} passed", counted(checks as u64, "check")))
        });
        let speeds = Speeds::measure(&mut runner, adapter);
        studies::run(&mut runner, &speeds, adapter);

        let unnamed = if adapter == Some("all") { cards.as_slice() } else { &[] };
        let cards = speeds.of_cards(unnamed, devices.as_ref().map(|it| it.cpu.threads));
        let (seconds, steps) = (runner.elapsed().as_secs(), &runner.steps);
        let passes = steps.iter().filter(|step| step.verdict == Verdict::Ok).count();
        let report = json!({
            "date": date,
            "system": system,
            "adapter": adapter,
            "passed": passes == steps.len(),
            "seconds": seconds,
            "steps": steps,
            "cards": cards,
        });
        write_whole(&out, (serde_json::to_string_pretty(&report)? + "\n").as_bytes())?;
        self.style.print(&report, || {
            let (all, out) = (steps.len(), out.display());
            let cards: String = cards.iter().map(|card| format!("{card}\n")).collect();
            format!("\n{passes} of {all} steps passed, in {seconds} s. Send us {out}\n\n{cards}")
        })?;
        ensure!(
            passes == steps.len(),
            "{} did not pass",
            counted((steps.len() - passes) as u64, "step")
        );
        Ok(())
    }
}

/// Makes sure, before any step, that the report can be written and replaces nothing.
fn check_out(out: &Path) -> Result<()> {
    let name = out.display();
    ensure!(!out.exists(), bad_input(format!("{name} exists; choose another name with --out")));
    let refusal =
        |cause| bad_input(format!("cannot write {name}: {cause}; choose another place with --out"));
    draft(out).map(drop).map_err(refusal)
}

fn system() -> String {
    let name = System::long_os_version().unwrap_or_else(|| std::env::consts::OS.into());
    let kernel = System::kernel_version().unwrap_or_default();
    format!("{name}, kernel {kernel}, {}", std::env::consts::ARCH)
}

fn survey(runner: &mut Runner) -> Option<Devices> {
    runner.starmaze("version", SURVEY_WEIGHT, "--version", None, |output, _| {
        Ok(output.as_str().unwrap_or_default().into())
    });
    let mut devices = None;
    runner.starmaze("devices", SURVEY_WEIGHT, "devices --json", None, |output, _| {
        devices = Some(serde_json::from_value::<Devices>(output.clone())?);
        Ok(String::new())
    });
    devices.iter().for_each(|devices| runner.say(format!("\n{devices}")));

    // nvidia-smi shows cards that Vulkan misses. The plain command would also list serial numbers and processes.
    if let Some(path) = on_path("nvidia-smi") {
        let query = "--query-gpu=name,driver_version,memory.total,clocks.max.sm,power.limit,utilization.gpu";
        let words = ["nvidia-smi", "--format=csv", query];
        runner.step("nvidia-smi", SURVEY_WEIGHT, Command::new(path), &words, |_, _| {
            Ok(String::new())
        });
    }
    devices
}
