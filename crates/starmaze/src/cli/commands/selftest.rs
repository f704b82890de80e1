//! `starmaze selftest`: known answers, on every engine of this machine.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::cli::backend::BackendFlags;
use crate::cli::output::{Style, counted};
use crate::{machine, selftest};

/// Run known answers on the reference, each instruction set and each GPU
///
/// Software adapters are run only if --adapter names them or there is no GPU. The back-end flags
/// narrow the choice. Exits 1 if any check fails.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze selftest
  starmaze selftest --backend gpu --adapter 0")]
pub(crate) struct Args {
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let options = self.backend.options();
        let threads = self.backend.threads.unwrap_or_else(machine::threads);
        let (mut results, mut failures) = (Vec::new(), 0u32);
        let candidates = machine::candidates(&options, &[threads])?;
        self.backend.note_missing_hardware();
        for mut candidate in candidates {
            let engine = candidate.info.to_string();
            self.style.say(format!("{engine}\n"))?;
            for (name, result) in selftest::run(&mut candidate) {
                let problem = result.err();
                self.style.say(
                    problem.as_ref().map_or(format!("  ok      {name}\n"), |problem| {
                        format!("  FAILED  {name}: {problem}\n")
                    }),
                )?;
                failures += u32::from(problem.is_some());
                results.push(json!({ "engine": engine, "check": name, "passed": problem.is_none(), "problem": problem }));
            }
        }

        let absent = machine::absent(&options);
        if !absent.is_empty() {
            self.style.say(format!("Not on this machine, so not run: {}\n", absent.join(", ")))?;
        }
        let report = json!({ "passed": failures == 0, "checks": results, "not_run": absent });
        self.style.print(&report, || {
            format!("{} passed, {failures} failed\n", results.len() - failures as usize)
        })?;
        ensure!(failures == 0, "{} failed; do not use those engines", counted(failures, "check"));
        Ok(())
    }
}
