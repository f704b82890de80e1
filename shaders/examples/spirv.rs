//! Writes kernels as SPIR-V, for `scripts/shader-stats`.
//!
//! Each argument is a file to write, named like `score-9-dice-dots-plain.spv`: the pass, order,
//! source, form, and the measures: `plain`, `ones`, `sinks_and_sources` or `all`. The WGSL goes beside it.
//!
//! The options are those that wgpu uses on a Vulkan 1.2 device with robust buffer access.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use starmaze_shaders::{Form, ORDERS, Source, Variant};

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        let (pass, variant) = named(&path).ok_or(format!("{} names no kernel", path.display()))?;
        let wgsl = variant.wgsl();
        fs::write(&path, spirv(&wgsl, pass)?)?;
        fs::write(path.with_extension("wgsl"), wgsl)?;
    }
    Ok(())
}

fn named(path: &Path) -> Option<(&str, Variant)> {
    let parts: Vec<_> = path.file_stem()?.to_str()?.split('-').collect();
    let [pass, order, source, form, measures] = parts[..] else { return None };
    let source = match source {
        "fair" => Source::Fair,
        "dice" => Source::Dice,
        "flips" => Source::Flips,
        "landscape" => Source::Landscape,
        "given" => Source::Given,
        _ => return None,
    };
    let order = order.parse().ok().filter(|order| ORDERS.contains(order))?;
    let form = *Form::ALL.iter().find(|known| known.name() == form)?;
    let (ones, sinks_and_sources) = match measures {
        "plain" => (false, false),
        "ones" => (true, false),
        "sinks_and_sources" => (false, true),
        "all" => (true, true),
        _ => return None,
    };
    Some((pass, Variant { order, source, form, ones, sinks_and_sources }))
}

fn spirv(wgsl: &str, pass: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;
    let options = spv::Options {
        lang_version: (1, 5),
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: true,
        ..Default::default()
    };
    let pipeline =
        spv::PipelineOptions { shader_stage: naga::ShaderStage::Compute, entry_point: pass.into() };
    let words = spv::write_vec(&module, &info, &options, Some(&pipeline))?;
    Ok(words.into_iter().flat_map(u32::to_ne_bytes).collect())
}
