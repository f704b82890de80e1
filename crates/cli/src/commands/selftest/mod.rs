//! `starmaze selftest`: known answers, on every engine of this machine.

mod checks;

use anyhow::{Result, ensure};
use serde_json::json;
use starmaze_cpu::{CpuEngine, Simd};
use starmaze_gpu::Adapter;

use self::checks::CHECKS;
use crate::backend::{Backend, BackendFlags};
use crate::output::{Style, counted};
use crate::roster;

/// Run known answers on the reference, each instruction set and each adapter
///
/// The back-end flags narrow the choice. Exits 1 if any check fails.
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
        // Lines appear as the checks finish, since shaders can take a while to compile.
        let threads = self.backend.threads.unwrap_or_else(CpuEngine::default_threads);
        let (mut results, mut failures) = (Vec::new(), 0u32);
        for mut member in roster::assemble(&self.backend, &[threads])? {
            self.style.say(format!("{}\n", member.info))?;
            for (name, check) in CHECKS {
                let result = match &mut member.engine {
                    Ok(engine) => check(engine.as_mut()),
                    Err(unopened) => Err(unopened.clone().into()),
                };
                let problem = result.err().map(|problem| format!("{problem:#}"));
                self.style.say(
                    problem.as_ref().map_or(format!("  ok      {name}\n"), |problem| {
                        format!("  FAILED  {name}: {problem}\n")
                    }),
                )?;
                failures += u32::from(problem.is_some());
                results.push(json!({ "engine": member.info.to_string(), "check": name, "passed": problem.is_none(), "problem": problem }));
            }
        }

        let absent = self.absent();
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

    fn absent(&self) -> Vec<&'static str> {
        let mut absent = Vec::new();
        if matches!(self.backend.backend, Backend::Auto | Backend::Cpu)
            && self.backend.simd.is_none()
        {
            absent.extend(
                Simd::ALL.iter().filter(|simd| !simd.is_available()).map(|simd| simd.name()),
            );
        }
        if self.backend.backend == Backend::Auto && Adapter::all().is_empty() {
            absent.push("gpu");
        }
        absent
    }
}
