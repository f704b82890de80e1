//! Every variant is valid WGSL that naga can translate for Vulkan, Metal and DirectX. No GPU needed.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module, TypeInner};
use starmaze_shaders::{Form, ORDERS, Source, Variant};

/// No form touches the code of a measure, so the forms take turns with the sets of measures. Each
/// meets every order and source.
fn variants() -> impl Iterator<Item = Variant> {
    let extras = [(false, false), (true, true), (true, false), (false, true)];
    assert!(Form::ALL.len() <= extras.len());
    ORDERS.flat_map(move |order| {
        Source::ALL.iter().flat_map(move |&source| {
            let choices = Form::ALL.iter().cycle().zip(extras);
            choices.map(move |(&form, (ones, sinks_and_sources))| Variant {
                order,
                source,
                form,
                ones,
                sinks_and_sources,
            })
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

fn validate(variant: Variant) -> (Module, ModuleInfo) {
    let module = parse(variant);
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    (module, info.unwrap_or_else(|error| panic!("{variant:?}: {error:?}")))
}

fn hlsl_text(module: &Module, info: &ModuleInfo, shader_model: hlsl::ShaderModel) -> String {
    let (mut text, pipeline) = (String::new(), Default::default());
    let options = hlsl::Options { shader_model, ..Default::default() };
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None);
    assert!(written.unwrap().entry_point_names.iter().all(Result::is_ok));
    text
}

#[test]
fn every_variant_is_core_wgsl_and_translates_to_spirv_msl_and_hlsl() {
    for variant in variants() {
        let (module, info) = validate(variant);
        assert!(!has_private_array(&module), "{variant:?}");

        let spirv = spv::write_vec(&module, &info, &Default::default(), None);
        assert!(spirv.is_ok(), "{variant:?}: {spirv:?}");

        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{variant:?}");

        hlsl_text(&module, &info, hlsl::ShaderModel::V5_1);
    }
}

#[test]
fn dot_products_are_native_where_they_can_be_and_written_out_elsewhere() {
    let form = Form::for_vendor(0x10DE);
    let variant =
        Variant { order: 4, source: Source::Fair, form, ones: false, sinks_and_sources: false };
    let (module, info) = validate(variant);

    let is_native = |capabilities| {
        let options = spv::Options { capabilities, ..Default::default() };
        let mut writer = spv::Writer::new(&options).unwrap();
        writer.write(&module, &info, None, &None, &mut Vec::new()).unwrap();
        writer.get_capabilities_used().contains(&spv::Capability::DotProduct)
    };
    assert!(is_native(None));
    assert!(!is_native(Some([spv::Capability::Shader].into_iter().collect())));

    assert!(hlsl_text(&module, &info, hlsl::ShaderModel::V6_4).contains("dot4add_u8packed"));
    assert!(!hlsl_text(&module, &info, hlsl::ShaderModel::V5_1).contains("dot4add_u8packed"));
}
