//! Every variant is valid WGSL that naga can translate for Vulkan, Metal and DirectX. No GPU needed.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, Module, TypeInner};
use starmaze_shaders::{Form, ORDERS, Source, Variant};

fn variants() -> impl Iterator<Item = Variant> {
    let extras = [(false, false), (true, false), (false, true), (true, true)];
    ORDERS.flat_map(move |order| {
        [Source::Fair, Source::Dice, Source::Given].into_iter().flat_map(move |source| {
            extras.map(|(ones, poles)| Variant { order, source, form: Form::Shifts, ones, poles })
        })
    })
}

fn parse(variant: Variant) -> Module {
    let wgsl = variant.wgsl();
    naga::front::wgsl::parse_str(&wgsl)
        .unwrap_or_else(|error| panic!("{variant:?}: {}", error.emit_to_string(&wgsl)))
}

/// Some compilers reject indexed private arrays, and the rest put them in slow scratch memory.
fn has_private_array(module: &Module) -> bool {
    let functions = module.functions.iter().map(|(_, function)| function);
    let functions = functions.chain(module.entry_points.iter().map(|entry| &entry.function));
    let locals = functions.flat_map(|function| function.local_variables.iter().map(|(_, v)| v.ty));
    let globals = module.global_variables.iter().filter(|(_, v)| v.space == AddressSpace::Private);
    let mut types = locals.chain(globals.map(|(_, v)| v.ty));
    types.any(|ty| matches!(module.types[ty].inner, TypeInner::Array { .. }))
}

#[test]
fn every_variant_is_core_wgsl_and_translates_to_spirv_msl_and_hlsl() {
    for variant in variants() {
        let module = parse(variant);
        assert!(!has_private_array(&module), "{variant:?}");
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        let info = info.unwrap_or_else(|error| panic!("{variant:?}: {error:?}"));

        let spirv = spv::write_vec(&module, &info, &Default::default(), None);
        assert!(spirv.is_ok(), "{variant:?}: {spirv:?}");

        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{variant:?}");

        let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
        let direct_x =
            hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None);
        assert!(direct_x.unwrap().entry_point_names.iter().all(Result::is_ok), "{variant:?}");
    }
}
