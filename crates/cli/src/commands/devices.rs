//! `starmaze devices`: what this machine can compute on.

use anyhow::Result;
use serde_json::json;
use starmaze_core::{Engine, Order};
use starmaze_cpu::{CpuEngine, Simd};
use starmaze_gpu::{Adapter, GpuEngine};

use crate::output::{Style, cells, counted, table};
use crate::roster::cpu_model;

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
        let (model, threads) = (cpu_model(), CpuEngine::default_threads());
        let simd: Vec<_> = Simd::available().map(Simd::name).collect();
        let mut rows = vec![cells!["--adapter", "name", "kind", "driver", "kernel", "PCI address"]];
        let usual_order = Order::new(9)?;
        let mut adapters = Vec::new();
        for (number, adapter) in Adapter::all().iter().enumerate() {
            let (info, kind, address) =
                (adapter.info(), adapter.kind().to_string(), adapter.pci_address());
            let kernel = GpuEngine::unopened(adapter).kernel(usual_order);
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
        let report = json!({ "cpu": { "model": model, "threads": threads, "simd": simd }, "adapters": adapters });
        self.style.print(&report, || {
            let gpus = Adapter::find(None)
                .map_or_else(|none| format!("GPU: {none}\n"), |_| table(&rows, 7));
            format!(
                "CPU: {model}, {}, --simd {}\n\n{gpus}",
                counted(threads as u64, "thread"),
                simd.join(" or ")
            )
        })
    }
}
