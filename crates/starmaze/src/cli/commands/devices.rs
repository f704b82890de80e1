//! `starmaze devices`: what this machine can compute on.

use crate::{Order, Simd, machine};
use anyhow::Result;
use serde_json::json;
use starmaze_core::Engine;
use starmaze_cpu::CpuEngine;

use crate::cli::hardware::cpu_model;
use crate::cli::output::{Style, cells, counted, table};

/// List the CPU's instruction sets and the GPU adapters, best first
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
        let (model, threads) = (cpu_model(), machine::threads());
        let simd: Vec<_> = Simd::available().map(Simd::name).collect();
        let mut rows = vec![cells!["--adapter", "name", "kind", "driver", "kernel", "PCI address"]];
        let usual_order = Order::new(9)?;
        let mut adapters = Vec::new();
        for (number, adapter) in machine::adapters().iter().enumerate() {
            let (info, kind, address) =
                (adapter.engine().info(), adapter.kind(), adapter.pci_address());
            let kernel = adapter.engine().kernel(usual_order);
            let twin = adapter.same_card_as().map(|first| format!("the same card as {first}"));
            adapters.push(json!({
                "number": number,
                "name": adapter.name(),
                "kind": kind,
                "software": info.software,
                "driver": info.driver,
                "pci_address": address,
                "same_card_as": adapter.same_card_as(),
                "kernel": kernel,
            }));
            rows.push(cells![
                number,
                adapter.name(),
                kind,
                info.driver.unwrap_or_default(),
                kernel.unwrap_or_default(),
                address.unwrap_or(""),
                twin.unwrap_or_default()
            ]);
        }
        let cpu = CpuEngine::new(None, Some(1))?;
        let kernels: Vec<_> = Order::all().filter_map(|n| Some((n, cpu.kernel(n)?))).collect();
        let kernels_by_order: serde_json::Map<_, _> =
            kernels.iter().map(|(order, kernel)| (order.to_string(), json!(kernel))).collect();
        let report = json!({ "cpu": { "model": model, "threads": threads, "simd": simd, "kernels": kernels_by_order }, "adapters": adapters });
        self.style.print(&report, || {
            let gpus = machine::best_adapter()
                .map_or_else(|none| format!("GPU: {none}\n"), |_| table(&rows, 7));
            format!(
                "CPU: {model}, {}, --simd {}\nKernels: {}\n\n{gpus}",
                counted(threads as u64, "thread"),
                simd.join(" or "),
                in_words(&kernels)
            )
        })
    }
}

/// As in `sliced at orders 2 to 10, packed at orders 11 to 16`.
fn in_words(kernels: &[(Order, &str)]) -> String {
    let run = |run: &[(Order, &str)]| match run {
        [(first, kernel), .., (last, _)] => format!("{kernel} at orders {first} to {last}"),
        _ => format!("{} at order {}", run[0].1, run[0].0),
    };
    kernels.chunk_by(|a, b| a.1 == b.1).map(run).collect::<Vec<_>>().join(", ")
}
