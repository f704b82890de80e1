//! Finds adapters, tells hardware from software, and keeps a device open on each that is used.

use std::fmt;
use std::sync::{Arc, LazyLock, Mutex};

use starmaze_core::{EngineError, EngineInfo};
use starmaze_shaders::Form;

use crate::advice::advice;
use crate::cards::{self, Listed};
use crate::device::{Device, failure, memory};
use crate::drivers::{self, Turn};
use crate::error::GpuError;
use crate::poison::locked;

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
#[derive(Clone)]
pub struct Adapter {
    listed: Listed,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// wgpu's adapter, until a device has been tried on it.
    unused: Option<wgpu::Adapter>,
    device: Option<&'static Device>,
}

static ADAPTERS: LazyLock<Vec<Adapter>> = LazyLock::new(|| {
    let adapter = |(wgpu, listed)| Adapter {
        listed,
        state: Arc::new(Mutex::new(State { unused: Some(wgpu), device: None })),
    };
    Turn::take().map_or(Vec::new(), |turn| list(&turn).into_iter().map(adapter).collect())
});

/// Asks the drivers afresh. Best first.
fn list(turn: &Turn) -> Vec<(wgpu::Adapter, Listed)> {
    let mut found = turn.adapters(wgpu::InstanceFlags::empty());
    found.sort_by_key(|adapter| rank(&adapter.get_info()));
    let infos: Vec<_> = found.iter().map(wgpu::Adapter::get_info).collect();
    found.into_iter().zip(cards::identify(&infos)).collect()
}

fn kind(info: &wgpu::AdapterInfo) -> AdapterKind {
    match info.device_type {
        wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
        wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => AdapterKind::Other,
        wgpu::DeviceType::Cpu => AdapterKind::Software,
    }
}

/// DirectX comes after Vulkan, because its compiler may be the slow FXC.
fn rank(info: &wgpu::AdapterInfo) -> (AdapterKind, bool) {
    (kind(info), info.backend == wgpu::Backend::Dx12)
}

fn caveat(info: &wgpu::AdapterInfo) -> Option<&'static str> {
    match (kind(info), info.backend) {
        (AdapterKind::Software, _) => Some("is a software adapter, which runs on the CPU"),
        (_, wgpu::Backend::Dx12) => Some(
            "uses DirectX 12, where a shader can take a minute to compile unless dxcompiler.dll is beside the program",
        ),
        _ => None,
    }
}

impl Adapter {
    /// Every adapter, best first. The first call loads the graphics drivers, and a process that is
    /// forked after that has no adapters.
    pub fn all() -> &'static [Self] {
        if drivers::are_inherited() { &[] } else { &ADAPTERS }
    }

    /// The best adapter, or the one with this number in [`Adapter::all`], this PCI address, or
    /// this text in its name.
    pub fn find(name: Option<&str>) -> Result<&'static Self, GpuError> {
        let none =
            if drivers::are_inherited() { GpuError::Forked } else { GpuError::NoAdapter(advice()) };
        let best = Self::all().first().ok_or(none)?;
        let Some(name) = name else { return Ok(best) };
        let number = cards::position(&Self::listed(), name).ok_or_else(|| Self::unknown(name))?;
        Ok(&Self::all()[number])
    }

    /// The adapters in a comma-separated list of names, each card once. `all` is every hardware
    /// card, or every software adapter where there is no hardware.
    pub fn select(names: &str) -> Result<Vec<&'static Self>, GpuError> {
        Self::find(None)?;
        let numbers = cards::select(&Self::listed(), names).map_err(Self::unknown)?;
        Ok(numbers.into_iter().map(|number| &Self::all()[number]).collect())
    }

    /// Every adapter, but a card that is listed twice only once.
    pub fn distinct() -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(|adapter| adapter.same_card_as().is_none())
    }

    /// If no adapter is hardware: the likely cause on this system, and the next step.
    pub fn why_no_hardware() -> Option<&'static str> {
        Self::all().iter().all(|adapter| adapter.kind() == AdapterKind::Software).then(advice)
    }

    fn listed() -> Vec<Listed> {
        Self::all().iter().map(|adapter| adapter.listed.clone()).collect()
    }

    fn unknown(name: &str) -> GpuError {
        let known = (0..).zip(Self::all()).map(|(i, it)| format!("{i} {}", it.name()));
        GpuError::UnknownAdapter { name: name.into(), known: known.collect::<Vec<_>>().join("; ") }
    }

    /// The name that the driver gives. Like cards share it.
    pub fn name(&self) -> &str {
        &self.listed.info.name
    }

    /// What the adapter is.
    pub fn kind(&self) -> AdapterKind {
        kind(&self.listed.info)
    }

    /// The PCI address, which tells identical cards apart, if the driver gives one.
    pub fn pci_address(&self) -> Option<&str> {
        Some(self.listed.info.device_pci_bus_id.as_str()).filter(|address| !address.is_empty())
    }

    /// The number of an earlier adapter that is the same card, through another API or driver.
    pub fn same_card_as(&self) -> Option<usize> {
        self.listed.same_card_as
    }

    /// What someone who waits for this adapter should know. It follows the adapter's name.
    pub fn caveat(&self) -> Option<&'static str> {
        caveat(&self.listed.info)
    }

    /// The form of the kernels that suits the adapter.
    pub(crate) fn form(&self) -> Form {
        Form::for_vendor(self.listed.info.vendor)
    }

    /// The device that this process has on the adapter. One that has failed is replaced.
    pub(crate) fn device(&self) -> Result<&'static Device, EngineError> {
        let sound = || locked(&self.state).device.filter(|device| device.check().is_ok());
        if let Some(device) = sound() {
            return Ok(device);
        }
        let turn = Turn::take()?;
        // Another thread may have opened it in the meantime.
        let device = sound().map_or_else(|| self.open(&turn, memory::wanted_limits), Ok)?;
        locked(&self.state).device = Some(device);
        Ok(device)
    }

    /// A reset can kill wgpu's adapter along with its device, so each is used only once.
    pub(crate) fn open(
        &self,
        turn: &Turn,
        limits: impl FnOnce(&wgpu::Limits) -> wgpu::Limits,
    ) -> Result<&'static Device, EngineError> {
        let unused = locked(&self.state).unused.take();
        let wgpu = unused.or_else(|| {
            let (adapters, listed): (Vec<_>, Vec<_>) = list(turn).into_iter().unzip();
            adapters.into_iter().nth(self.listed.position_in(&listed)?)
        });
        let wgpu = wgpu.ok_or_else(|| failure("its driver no longer lists it"))?;
        Device::open(&wgpu, limits(&wgpu.limits()))
    }

    /// A copy of the adapter with a device of its own, which a test may spoil.
    #[cfg(test)]
    pub(crate) fn unshared(&self) -> Self {
        Self { listed: self.listed.clone(), state: Arc::default() }
    }

    /// The adapter's name and driver.
    pub fn info(&self) -> EngineInfo {
        let wgpu::AdapterInfo { backend, driver, driver_info, .. } = &self.listed.info;
        EngineInfo {
            backend: "gpu",
            device: self.listed.label.clone(),
            driver: Some(format!("{backend:?}, {driver} {driver_info}").trim_end().into()),
            software: self.kind() == AdapterKind::Software,
        }
    }
}

impl fmt::Debug for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Adapter").field(&self.listed).finish()
    }
}

#[cfg(test)]
mod tests {
    use wgpu::{AdapterInfo, Backend, DeviceType};

    use super::*;

    #[test]
    fn a_card_is_reached_through_vulkan_if_it_can_be_and_directx_comes_with_a_warning() {
        let [vulkan, direct_x] = [Backend::Vulkan, Backend::Dx12]
            .map(|backend| AdapterInfo::new(DeviceType::DiscreteGpu, backend));
        let integrated = AdapterInfo::new(DeviceType::IntegratedGpu, Backend::Vulkan);
        assert!(rank(&vulkan) < rank(&direct_x) && rank(&direct_x) < rank(&integrated));
        assert_eq!(caveat(&vulkan), None);
        assert!(caveat(&direct_x).unwrap().contains("dxcompiler.dll"));
    }
}
