//! Which adapters are one card, and which ones a user's words name.

use wgpu::{AdapterInfo, Backend, DeviceType};

/// An adapter, with what the rest of the list shows about it.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    pub(crate) info: AdapterInfo,
    /// An earlier adapter that is the same card, through another API or driver.
    pub(crate) same_card_as: Option<usize>,
    /// The card's name, with its number if another card has that name too.
    pub(crate) label: String,
    /// The adapter's place among those that nothing but their order tells from it, and their number.
    among_alike: (usize, usize),
}

impl Listed {
    /// Where the same adapter is in a later list. While one of several alike is missing, none is
    /// found, since the one that is left may be another job's.
    pub(crate) fn position_in(&self, later: &[Self]) -> Option<usize> {
        later
            .iter()
            .position(|it| is_alike(&it.info, &self.info) && it.among_alike == self.among_alike)
    }

    fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    fn address(&self) -> Option<[u32; 4]> {
        pci_numbers(&self.info.device_pci_bus_id)
    }
}

fn is_same_model(a: &AdapterInfo, b: &AdapterInfo) -> bool {
    (a.vendor, a.device) == (b.vendor, b.device)
}

fn is_same_driver(a: &AdapterInfo, b: &AdapterInfo) -> bool {
    (a.backend, &a.driver) == (b.backend, &b.driver)
}

fn is_alike(a: &AdapterInfo, b: &AdapterInfo) -> bool {
    is_same_model(a, b) && is_same_driver(a, b) && a.device_pci_bus_id == b.device_pci_bus_id
}

/// Finds the cards that are listed twice, as Windows lists each under Vulkan and DirectX 12.
pub(crate) fn identify(infos: &[AdapterInfo]) -> Vec<Listed> {
    let mut list: Vec<Listed> = Vec::new();
    for info in infos {
        let alike = |among: &[_]| among.iter().filter(|other| is_alike(other, info)).count();
        let among_alike = (alike(&infos[..list.len()]), alike(infos));
        let label = info.name.clone();
        let mut new = Listed { info: info.clone(), same_card_as: None, label, among_alike };
        let is_direct_x = info.backend == Backend::Dx12;
        let of_model =
            |api| infos.iter().filter(move |o| o.backend == api && is_same_model(o, info));
        // Under DirectX 12, wgpu gives all the cards of one model the address of the first.
        if is_direct_x && of_model(Backend::Dx12).count() > 1 {
            new.info.device_pci_bus_id.clear();
        }
        new.same_card_as = (0..list.len()).find(|&number| is_same_card(&list, number, &new));
        // Remote Desktop makes DirectX 12 list a card twice, so Vulkan's count of a model decides.
        if is_direct_x && new.same_card_as.is_none() && of_model(Backend::Vulkan).count() > 0 {
            new.same_card_as = list.iter().position(|old| is_same_model(&old.info, info));
        }
        list.push(new);
    }
    let cards = list.iter().filter(|adapter| adapter.same_card_as.is_none());
    let names: Vec<_> = cards.map(|card| card.label.clone()).collect();
    for (number, adapter) in list.iter_mut().enumerate() {
        if names.iter().filter(|name| **name == adapter.info.name).count() > 1 {
            adapter.label += &format!(" #{number}");
        }
    }
    list
}

fn is_same_card(list: &[Listed], number: usize, new: &Listed) -> bool {
    let old = &list[number];
    if old.same_card_as.is_some() || new.is_software() || !is_same_model(&old.info, &new.info) {
        return false;
    }
    match old.address().zip(new.address()) {
        Some((a, b)) if old.info.backend == new.info.backend => a == b,
        // With no addresses to compare, each driver is taken to list each card once.
        _ => {
            let others = list.iter().filter(|other| other.same_card_as == Some(number));
            others.chain([old]).all(|other| !is_same_driver(&other.info, &new.info))
        }
    }
}

/// The adapter with this number, this PCI address, or this text in its name.
pub(crate) fn position(list: &[Listed], name: &str) -> Option<usize> {
    let name = name.trim().to_lowercase();
    // No machine has a hundred adapters, so a longer number is part of a name, like 4090.
    if let Ok(number @ 0..100) = name.parse() {
        return (number < list.len()).then_some(number);
    }
    let address = pci_numbers(&name);
    list.iter().position(|adapter| {
        // Mesa's software driver is known as lavapipe, but calls itself llvmpipe.
        adapter.info.name.to_lowercase().contains(&name.replace("lavapipe", "llvmpipe"))
            || address.is_some() && adapter.address() == address
    })
}

/// The adapters in a list of names, each card once, or else the name that matches none. `all` is
/// every hardware card, or every software adapter where there is no hardware.
pub(crate) fn select<'a>(list: &[Listed], names: &'a str) -> Result<Vec<usize>, &'a str> {
    let named: Vec<_> = if names.trim().eq_ignore_ascii_case("all") {
        let only_software = list.iter().all(Listed::is_software);
        (0..list.len()).filter(|&number| list[number].is_software() == only_software).collect()
    } else if let Some(whole) = position(list, names) {
        vec![whole] // a name may have a comma in it
    } else {
        let one = |name| position(list, name).filter(|_| !str::trim(name).is_empty()).ok_or(name);
        names.split(',').map(one).collect::<Result<_, _>>()?
    };
    let card = |number: usize| list[number].same_card_as.unwrap_or(number);
    let mut chosen: Vec<usize> = Vec::new();
    for number in named {
        if chosen.iter().all(|&earlier| card(earlier) != card(number)) {
            chosen.push(number);
        }
    }
    Ok(chosen)
}

/// The parts of an address such as `0000:3b:00.0`. Tools pad the first to different widths.
fn pci_numbers(address: &str) -> Option<[u32; 4]> {
    let parts = address.split([':', '.']).map(|part| u32::from_str_radix(part, 16).ok());
    parts.collect::<Option<Vec<_>>>()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use Backend::{Dx12, Vulkan};

    use super::*;

    fn card(backend: Backend, driver: &str, address: &str) -> AdapterInfo {
        AdapterInfo {
            name: "NVIDIA GeForce RTX 4090".into(),
            vendor: 0x10DE,
            device: 0x2684,
            driver: driver.into(),
            device_pci_bus_id: address.into(),
            ..AdapterInfo::new(DeviceType::DiscreteGpu, backend)
        }
    }

    fn software(name: &str) -> AdapterInfo {
        AdapterInfo { name: name.into(), ..AdapterInfo::new(DeviceType::Cpu, Vulkan) }
    }

    const LAVAPIPE: &str = "llvmpipe (LLVM 15.0.6, 256 bits)";
    const FIRST: &str = "0000:17:00.0";
    const SECOND: &str = "0000:3b:00.0";

    fn twins(infos: &[AdapterInfo]) -> Vec<Option<usize>> {
        identify(infos).iter().map(|adapter| adapter.same_card_as).collect()
    }

    fn windows_with_two_cards() -> Vec<Listed> {
        identify(&[
            card(Vulkan, "NVIDIA", FIRST),
            card(Vulkan, "NVIDIA", SECOND),
            card(Dx12, "32.0", FIRST),
            card(Dx12, "32.0", FIRST),
            software(LAVAPIPE),
        ])
    }

    #[test]
    fn identical_cards_are_told_apart_by_number_or_address() {
        let list = windows_with_two_cards();
        let find = |name| position(&list, name);
        assert_eq!([find("1"), find("00000000:3B:00.0")], [Some(1); 2]);
        assert_eq!([find("4090"), find("geforce")], [Some(0); 2]);
        assert_eq!(find("lavapipe"), Some(4));
        assert_eq!([&list[1].label, &list[4].label], ["NVIDIA GeForce RTX 4090 #1", LAVAPIPE]);
        assert_eq!([find("5"), find("radeon"), find("0000:18:00.0")], [None; 3]);
    }

    #[test]
    fn a_card_that_two_apis_list_counts_once() {
        let list = windows_with_two_cards();
        let twins: Vec<_> = list.iter().map(|adapter| adapter.same_card_as).collect();
        assert_eq!(twins, [None, None, Some(0), Some(1), None]);
        assert_eq!(select(&list, "all"), Ok(vec![0, 1]));
        assert_eq!(select(&list, "2,0,1,3"), Ok(vec![2, 1]));
    }

    #[test]
    fn a_card_that_remote_desktop_lists_again_counts_once() {
        let again = || card(Dx12, "32.0", FIRST);
        assert_eq!(
            twins(&[card(Vulkan, "NVIDIA", FIRST), again(), again()]),
            [None, Some(0), Some(0)]
        );
        let other_model = AdapterInfo { device: 0x2204, ..again() };
        assert_eq!(twins(&[card(Vulkan, "NVIDIA", FIRST), other_model]), [None, None]);
    }

    #[test]
    fn after_a_reset_a_card_is_found_again_and_no_other_is_taken_for_it() {
        let listed = |addresses: &[&str]| {
            identify(&addresses.iter().map(|at| card(Vulkan, "NVIDIA", at)).collect::<Vec<_>>())
        };
        let second = &listed(&[FIRST, SECOND])[1];
        assert_eq!(second.position_in(&listed(&[SECOND])), Some(0));
        assert_eq!(second.position_in(&listed(&[FIRST])), None);
        for (number, unaddressed) in listed(&["", ""]).iter().enumerate() {
            assert_eq!(unaddressed.position_in(&listed(&["", ""])), Some(number));
            assert_eq!(unaddressed.position_in(&listed(&[""])), None);
        }
    }

    #[test]
    fn a_card_that_two_drivers_or_two_manifests_list_counts_once() {
        let (radv, amdvlk) = (|at| card(Vulkan, "radv", at), |at| card(Vulkan, "amdvlk", at));
        let both = [radv(FIRST), radv(SECOND), amdvlk(SECOND), amdvlk(FIRST), radv(FIRST)];
        assert_eq!(twins(&both), [None, None, Some(1), Some(0), Some(0)]);
        assert_eq!(twins(&[radv(FIRST), amdvlk(SECOND)]), [None, None]);
    }

    /// wgpu gives no address where the bus and the device are 0, as on Azure.
    #[test]
    fn like_cards_without_addresses_are_still_two_cards() {
        let list = identify(&[card(Vulkan, "NVIDIA", ""), card(Vulkan, "NVIDIA", "")]);
        assert_eq!(select(&list, "all"), Ok(vec![0, 1]));
        assert_eq!(select(&list, "00000001:00:00.0"), Err("00000001:00:00.0"));
    }

    #[test]
    fn an_address_that_directx_gives_to_two_cards_names_neither() {
        let two = identify(&[card(Dx12, "32.0", FIRST), card(Dx12, "32.0", FIRST)]);
        assert_eq!((position(&two, FIRST), select(&two, "all")), (None, Ok(vec![0, 1])));
        assert_eq!(position(&identify(&[card(Dx12, "32.0", FIRST)]), FIRST), Some(0));
    }

    #[test]
    fn a_list_mixes_numbers_addresses_and_names() {
        let list = windows_with_two_cards();
        assert_eq!(select(&list, "lavapipe, 0000:3b:00.0 ,0"), Ok(vec![4, 1, 0]));
        assert_eq!(select(&list, LAVAPIPE), Ok(vec![4]));
        assert_eq!([select(&list, "0,radeon"), select(&list, "1,")], [Err("radeon"), Err("")]);
        let no_hardware = identify(&[software(LAVAPIPE), software("SwiftShader Device")]);
        assert_eq!(select(&no_hardware, "ALL"), Ok(vec![0, 1]));
    }
}
