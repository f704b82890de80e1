//! Finds adapters and tells hardware from software.

use std::fmt;
use std::sync::LazyLock;

use starmaze_core::EngineInfo;
use starmaze_shaders::Form;

#[cfg(all(unix, not(target_vendor = "apple")))]
const INSTALL: &str = "install the Vulkan loader and a driver (Debian, Ubuntu: apt install libvulkan1 \
    mesa-vulkan-drivers; NVIDIA: its driver's Vulkan part, which nvidia-smi does not need, and in a \
    container NVIDIA_DRIVER_CAPABILITIES=all)";
#[cfg(not(all(unix, not(target_vendor = "apple"))))]
const INSTALL: &str = "install or update the graphics driver";

/// Why the GPU engine could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// There is no adapter at all.
    #[error("no GPU adapter found; {INSTALL}")]
    NoAdapter,
    /// No adapter answers to the name.
    #[error("no adapter matches '{name}'; use a number or part of a name from: {known}")]
    #[allow(missing_docs)]
    UnknownAdapter { name: String, known: String },
}

/// What an adapter is, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum AdapterKind {
    /// A GPU with memory of its own.
    Discrete,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A virtual GPU, or one that does not say.
    Other,
    /// A program that imitates a GPU on the CPU.
    Software,
}

impl fmt::Display for AdapterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Discrete => "discrete",
            Self::Integrated => "integrated",
            Self::Other => "other",
            Self::Software => "software",
        })
    }
}

/// A GPU, or an imitation of one, as seen through one graphics API.
#[derive(Clone, Debug)]
pub struct Adapter {
    pub(crate) wgpu: wgpu::Adapter,
    info: wgpu::AdapterInfo,
}

/// Some drivers crash when a process makes two instances at once, so there is only ever this one.
static ADAPTERS: LazyLock<Vec<Adapter>> = LazyLock::new(|| {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(descriptor.with_env());
    let found = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    let mut adapters: Vec<_> =
        found.into_iter().map(|wgpu| Adapter { info: wgpu.get_info(), wgpu }).collect();
    adapters.sort_by_key(Adapter::kind);
    adapters
});

impl Adapter {
    /// Every adapter, best first. The first call loads the graphics drivers.
    pub fn all() -> &'static [Self] {
        &ADAPTERS
    }

    /// The best adapter, or the one with this number in [`Adapter::all`], this PCI address, or
    /// this text in its name.
    pub fn find(name: Option<&str>) -> Result<&'static Self, GpuError> {
        let best = Self::all().first().ok_or(GpuError::NoAdapter)?;
        let Some(name) = name else { return Ok(best) };
        let infos: Vec<_> = Self::all().iter().map(|adapter| &adapter.info).collect();
        position(&infos, name).map(|number| &Self::all()[number]).ok_or_else(|| {
            let known = infos.iter().enumerate().map(|(i, info)| format!("{i} {}", info.name));
            GpuError::UnknownAdapter {
                name: name.into(),
                known: known.collect::<Vec<_>>().join("; "),
            }
        })
    }

    /// What the adapter is.
    pub fn kind(&self) -> AdapterKind {
        match self.info.device_type {
            wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
            wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => AdapterKind::Other,
            wgpu::DeviceType::Cpu => AdapterKind::Software,
        }
    }

    /// The PCI address, which tells identical cards apart, if the driver gives one.
    pub fn pci_address(&self) -> Option<&str> {
        Some(self.info.device_pci_bus_id.as_str()).filter(|address| !address.is_empty())
    }

    /// The form of the kernels that suits the adapter.
    pub(crate) fn form(&self) -> Form {
        Form::for_vendor(self.info.vendor)
    }

    /// The adapter's name and driver.
    pub fn info(&self) -> EngineInfo {
        let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = &self.info;
        EngineInfo {
            backend: "gpu",
            device: name.clone(),
            driver: Some(format!("{backend:?}, {driver} {driver_info}").trim_end().into()),
            software: self.kind() == AdapterKind::Software,
        }
    }
}

fn position(adapters: &[&wgpu::AdapterInfo], name: &str) -> Option<usize> {
    let name = name.trim().to_lowercase();
    // No machine has a hundred adapters, so a longer number is part of a name, like 4090.
    if let Ok(number @ 0..100) = name.parse() {
        return (number < adapters.len()).then_some(number);
    }
    let address = pci_numbers(&name);
    adapters.iter().position(|info| {
        // Mesa's software driver is known as lavapipe, but calls itself llvmpipe.
        info.name.to_lowercase().contains(&name.replace("lavapipe", "llvmpipe"))
            || address.is_some() && pci_numbers(&info.device_pci_bus_id) == address
    })
}

/// The parts of an address such as `0000:3b:00.0`. Tools pad the first to different widths.
fn pci_numbers(address: &str) -> Option<[u32; 4]> {
    let parts = address.split([':', '.']).map(|part| u32::from_str_radix(part, 16).ok());
    parts.collect::<Option<Vec<_>>>()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identical_cards_are_told_apart_by_number_or_address() {
        let card = |name: &str, address: &str| wgpu::AdapterInfo {
            name: name.into(),
            device_pci_bus_id: address.into(),
            ..wgpu::AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, wgpu::Backend::Vulkan)
        };
        let first = card("NVIDIA GeForce RTX 4090", "0000:17:00.0");
        let second = card("NVIDIA GeForce RTX 4090", "0000:3b:00.0");
        let software = card("llvmpipe (LLVM 15.0.6, 256 bits)", "");
        let find = |name| position(&[&first, &second, &software], name);
        assert_eq!([find("1"), find("00000000:3B:00.0")], [Some(1); 2]);
        assert_eq!([find("4090"), find("geforce")], [Some(0); 2]);
        assert_eq!(find("lavapipe"), Some(2));
        assert_eq!([find("4"), find("radeon"), find("0000:18:00.0")], [None; 3]);
    }
}
