//! Writes the fair order-9 `score` kernel as SPIR-V on stdout, for `scripts/shader-stats`.
//!
//! The options are those that wgpu uses on a device with robust buffer access.

use std::error::Error;
use std::io::Write;

use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use starmaze_shaders::{Form, Source, Variant};

fn main() -> Result<(), Box<dyn Error>> {
    let variant =
        Variant { order: 9, source: Source::Fair, form: Form::Shifts, ones: false, poles: false };
    let module = naga::front::wgsl::parse_str(&variant.wgsl())?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;
    let options = spv::Options {
        lang_version: (1, 3),
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: true,
        ..Default::default()
    };
    let entry_point = "score".into();
    let pipeline = spv::PipelineOptions { shader_stage: naga::ShaderStage::Compute, entry_point };
    let words = spv::write_vec(&module, &info, &options, Some(&pipeline))?;
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_ne_bytes).collect();
    Ok(std::io::stdout().write_all(&bytes)?)
}
