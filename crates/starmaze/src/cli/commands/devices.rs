//! `starmaze devices`: what this machine can compute on.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use starmaze_core::Engine;
use starmaze_cpu::CpuEngine;

use crate::cli::hardware::cpu_model;
use crate::cli::output::{Style, cells, counted, table};
use crate::{Order, Simd, machine};

/// List the CPU's instruction sets and the GPU adapters, best first
///
/// If there is no hardware GPU, it gives the likely cause and the next step.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze devices
  starmaze devices --json")]
pub(crate) struct Args {
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let devices = Devices::of_this_machine()?;
        self.style.print(&devices, || devices.to_string())
    }
}

/// The report. The commands that keep drivers out of their own process read it back.
#[derive(Serialize, Deserialize)]
pub(super) struct Devices {
    pub(super) cpu: Cpu,
    adapters: Vec<Adapter>,
    why_no_hardware: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Cpu {
    model: String,
    pub(super) threads: usize,
    simd: Vec<String>,
    /// By rising order.
    kernels: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Adapter {
    pub(super) number: usize,
    pub(super) name: String,
    kind: String,
    software: bool,
    pub(super) driver: Option<String>,
    pub(super) pci_address: Option<String>,
    same_card_as: Option<usize>,
    kernel: Option<String>,
}

impl Adapter {
    pub(super) fn is_discrete(&self) -> bool {
        self.kind == "discrete"
    }
}

impl Devices {
    fn of_this_machine() -> Result<Self> {
        let (engine, usual_order) = (CpuEngine::new(None, Some(1))?, Order::new(9)?);
        let kernels = Order::all().filter_map(|n| Some((n.to_string(), engine.kernel(n)?.into())));
        let cpu = Cpu {
            model: cpu_model(),
            threads: machine::threads(),
            simd: Simd::available().map(|simd| simd.name().into()).collect(),
            kernels: kernels.collect(),
        };
        let adapter = |(number, found): (usize, &machine::Adapter)| {
            let engine = (found.engine)();
            let info = engine.info();
            Adapter {
                number,
                name: found.name.clone(),
                kind: found.kind.clone(),
                software: info.software,
                driver: info.driver,
                pci_address: found.pci_address.clone(),
                same_card_as: found.same_card_as,
                kernel: engine.kernel(usual_order).map(String::from),
            }
        };
        let adapters = machine::adapters().iter().enumerate().map(adapter).collect();
        Ok(Self { cpu, adapters, why_no_hardware: machine::why_no_hardware().map(String::from) })
    }

    /// Each hardware card, once.
    pub(super) fn cards(&self) -> Vec<&Adapter> {
        self.adapters.iter().filter(|it| !it.software && it.same_card_as.is_none()).collect()
    }
}

impl fmt::Display for Devices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cpu { model, threads, simd, kernels } = &self.cpu;
        let threads = counted(*threads as u64, "thread");
        writeln!(f, "CPU: {model}, {threads}, --simd {}", simd.join(" or "))?;
        writeln!(f, "Kernels: {}\n", in_words(kernels))?;

        let row = |adapter: &Adapter| {
            let twin = adapter.same_card_as.map(|first| format!("the same card as {first}"));
            let [driver, kernel, address, twin] =
                [&adapter.driver, &adapter.kernel, &adapter.pci_address, &twin]
                    .map(|cell| cell.as_deref().unwrap_or_default());
            cells![adapter.number, adapter.name, adapter.kind, driver, kernel, address, twin]
        };
        let mut rows = vec![cells!["--adapter", "name", "kind", "driver", "kernel", "PCI address"]];
        rows.extend(self.adapters.iter().map(row));
        match &self.why_no_hardware {
            Some(why) if self.adapters.is_empty() => {
                writeln!(f, "GPU: no GPU adapter found: {why}")
            }
            Some(why) => writeln!(f, "{}\nNo hardware GPU was found: {why}", table(&rows, 7)),
            None => f.write_str(&table(&rows, 7)),
        }
    }
}

/// As in `sliced at orders 2 to 10, packed at orders 11 to 16`.
fn in_words(kernels: &Map<String, Value>) -> String {
    let kernels: Vec<_> = kernels
        .iter()
        .map(|(order, kernel)| (order, kernel.as_str().unwrap_or_default()))
        .collect();
    let run = |run: &[(&String, &str)]| match run {
        [(first, kernel), .., (last, _)] => format!("{kernel} at orders {first} to {last}"),
        _ => format!("{} at order {}", run[0].1, run[0].0),
    };
    kernels.chunk_by(|a, b| a.1 == b.1).map(run).collect::<Vec<_>>().join(", ")
}
