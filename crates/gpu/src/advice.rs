//! Why there is no hardware adapter: the likely cause on this system, and the next step.

mod linux;

use std::sync::LazyLock;

use self::linux::{ALLOW_UNCERTIFIED, System};
use crate::drivers::Turn;

/// Each of these can hide a card from the Vulkan loader or from wgpu.
const FILTERS: [&str; 5] = [
    "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",
    "VK_LOADER_DRIVERS_SELECT",
    "VK_LOADER_DRIVERS_DISABLE",
    "WGPU_BACKEND",
];
const ASK_THE_LOADER: &str = "VK_LOADER_DEBUG=error shows why a Vulkan driver does not load";

/// One line, with no full stop at its end. It is meant for a system with no hardware adapter.
pub(crate) fn advice() -> &'static str {
    static ADVICE: LazyLock<String> = LazyLock::new(|| match uncertified_card() {
        Some(card) => format!(
            "{card} is hidden, because its driver has not passed Vulkan's conformance tests; \
            set {ALLOW_UNCERTIFIED} to use it, audited like any card"
        ),
        None => {
            filter().into_iter().chain([of_this_system()]).collect::<Vec<_>>().join(". Besides, ")
        }
    });
    &ADVICE
}

fn uncertified_card() -> Option<String> {
    let turn = Turn::take().ok()?;
    let adapters = turn.adapters(wgpu::InstanceFlags::ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER);
    let mut infos = adapters.iter().map(wgpu::Adapter::get_info);
    infos.find(|info| info.device_type != wgpu::DeviceType::Cpu).map(|info| info.name)
}

fn filter() -> Option<String> {
    let set = FILTERS.into_iter().find(|name| std::env::var_os(name).is_some())?;
    Some(format!("{set} is set, which limits the drivers, so try without it"))
}

fn of_this_system() -> String {
    match std::env::consts::OS {
        "linux" => format!("{}. {ASK_THE_LOADER}", System::this().advice()),
        "macos" => "Metal offers no GPU, as in some virtual machines and sandboxes; run starmaze \
            on the Mac itself"
            .into(),
        "windows" => format!(
            "the card's driver is likely missing, or in a mode for computing only, such as \
            NVIDIA's TCC; install the maker's graphics driver. {ASK_THE_LOADER}"
        ),
        _ => format!("install the Vulkan loader and the card's Vulkan driver. {ASK_THE_LOADER}"),
    }
}
