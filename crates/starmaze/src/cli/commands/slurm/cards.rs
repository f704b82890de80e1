//! Works out which of a node's adapters belong to this task.
//!
//! Vulkan ignores `CUDA_VISIBLE_DEVICES` and numbers adapters its own way, so Slurm's numbers name none.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::{output_of, setting, variable};
use crate::cli::commands::devices::Adapter;
use crate::cli::output::joined;
use crate::cli::program::on_path;

const HELD_GPUS: [&str; 4] =
    ["CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "SLURM_JOB_GPUS"];
const NO_VULKAN: &str = "AMD Instinct cards and NVIDIA MIG slices have no Vulkan, and other cards \
    need their driver's Vulkan part";
const CONFINE: &str =
    "ask for all the GPUs of a node, or have the cluster set ConstrainDevices=yes in cgroup.conf";

/// The value for `--adapter`, given the hardware cards that Vulkan shows.
pub(super) fn own_adapters(cards: &[&Adapter]) -> Result<String> {
    let held = HELD_GPUS.into_iter().find_map(variable).filter(|held| held != "NoDevFiles");
    let held = held.context("Slurm named no GPU for this task; check the cluster's gres.conf")?;
    ensure!(
        !held.contains("MIG-"),
        "this task holds a MIG slice, and those have no Vulkan; ask for a whole GPU"
    );
    if holds_nvidia(cards) { by_address(&held, cards) } else { by_counting(&held, cards) }
}

fn is_nvidia(card: &Adapter) -> bool {
    card.driver.as_ref().is_some_and(|driver| driver.contains("NVIDIA"))
}

/// Slurm may set `CUDA_VISIBLE_DEVICES` for any make of card, and an AMD node may have an idle nvidia-smi.
fn holds_nvidia(cards: &[&Adapter]) -> bool {
    variable("CUDA_VISIBLE_DEVICES").is_some()
        && on_path("nvidia-smi").is_some()
        && (cards.iter().any(|card| is_nvidia(card))
            || !cards.iter().any(|card| card.is_discrete())
            || output_of(Command::new("nvidia-smi").arg("-L")).is_ok())
}

fn by_address(held: &str, cards: &[&Adapter]) -> Result<String> {
    let own = nvidia_addresses(Some(held))?;
    let is_listed =
        |address: &String| cards.iter().any(|card| card.pci_address.as_ref() == Some(address));
    let Some(absent) = own.iter().find(|address| !is_listed(address)) else {
        return Ok(own.join(","));
    };
    // wgpu gives no address to a card whose bus and device are 0. Only counting can place such a card.
    ensure!(
        absent.contains(":00:00.") && cards.iter().any(|card| card.pci_address.is_none()),
        "no Vulkan adapter is this task's GPU at {absent}; {NO_VULKAN}"
    );
    ensure!(
        own.len() == nvidia_addresses(None)?.len(),
        "wgpu gives no PCI address for this task's GPU at {absent}, so it cannot be told from other jobs' GPUs; {CONFINE}"
    );
    let numbers: Vec<_> =
        cards.iter().filter(|card| is_nvidia(card)).map(|card| card.number).collect();
    let (held, found) = (own.len(), numbers.len());
    ensure!(
        held == found,
        "this task holds {held} NVIDIA GPUs, but Vulkan has {found}; {NO_VULKAN}"
    );
    Ok(joined(numbers, ","))
}

/// The PCI addresses of these GPUs, or of all in sight, as wgpu writes them.
fn nvidia_addresses(ids: Option<&str>) -> Result<Vec<String>> {
    let mut query = Command::new("nvidia-smi");
    query.args(ids.map(|ids| format!("--id={ids}")));
    let said = output_of(query.args(["--query-gpu=pci.bus_id", "--format=csv,noheader"]))?;
    let address = |line: &str| {
        let (domain, rest) = line.trim().split_once(':')?;
        Some(format!("{:04x}:{}", u32::from_str_radix(domain, 16).ok()?, rest.to_lowercase()))
    };
    let addresses: Option<_> = said.split('\n').map(address).collect();
    addresses.with_context(|| format!("nvidia-smi gave no PCI address: {said}"))
}

/// With no addresses to go by, the cards are certain only if no other job's can be in sight.
fn by_counting(held: &str, cards: &[&Adapter]) -> Result<String> {
    ensure!(
        !cards.is_empty(),
        "this task holds a GPU, but Vulkan has no hardware adapter; {NO_VULKAN}"
    );
    let has_discrete = cards.iter().any(|card| card.is_discrete());
    let best = cards.iter().filter(|card| card.is_discrete() == has_discrete);
    let numbers: Vec<_> = best.map(|card| card.number).collect();
    let (count, found) = (held.split(',').count(), numbers.len());
    ensure!(count <= found, "this task holds {count} GPUs, but Vulkan has {found}; {NO_VULKAN}");
    if count == found && (count == gpus_of_this_node()? || hides_other_gpus()?) {
        return Ok(joined(numbers, ","));
    }
    bail!(
        "Slurm gives no PCI address for this task's GPUs ({held}), so they cannot be told from other jobs' GPUs; {CONFINE}"
    )
}

fn gpus_of_this_node() -> Result<usize> {
    let node = variable("SLURMD_NODENAME").context("SLURMD_NODENAME is not set")?;
    let query = ["--noheader", "--all", &format!("--nodes={node}"), "--format=%G"];
    Ok(gpus_in(output_of(Command::new("sinfo").args(query))?.lines().next().unwrap_or_default()))
}

/// Adds up a list such as `gpu:a100:2(S:0,1),gpu:1,tmp:9G`.
fn gpus_in(resources: &str) -> usize {
    let count = |resource: &str| {
        resource.strip_prefix("gpu:")?.split('(').next()?.rsplit(':').next()?.parse::<usize>().ok()
    };
    resources.split(',').filter_map(count).sum()
}

fn hides_other_gpus() -> Result<bool> {
    let config = output_of(Command::new("scontrol").args(["show", "config"]))?;
    Ok(setting(&config, "TaskPlugin").is_some_and(|plugins| plugins.contains("cgroup"))
        && setting(&config, "ConstrainDevices") == Some("yes"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_nodes_gpus_are_counted_whatever_their_types_and_sockets() {
        let lists = ["gpu:a100:2(S:0,1),gpu:1,tmp:9G", "gpu:4(S:0-1),shard:8", "(null)"];
        assert_eq!(lists.map(super::gpus_in), [3, 4, 0]);
    }
}
