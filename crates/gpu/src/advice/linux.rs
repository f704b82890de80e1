//! Follows the way from a card on the bus to its Vulkan driver, and names the first gap.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub(super) const ALLOW_UNCERTIFIED: &str = "WGPU_ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER=1";

/// Libraries, each with its package in Debian and Ubuntu. NVIDIA's Vulkan driver does not load
/// without the last two, even with no display.
const FOR_NVIDIA: [(&str, &str); 3] =
    [("libvulkan.so.1", "libvulkan1"), ("libEGL.so.1", "libegl1"), ("libXext.so.6", "libxext6")];
const NVIDIA_CONTAINER: &str =
    "--gpus all -e NVIDIA_DRIVER_CAPABILITIES=all for Docker, or --nv for Apptainer";
const MESA: &str = "apt install libvulkan1 mesa-vulkan-drivers";

/// A system's files and variables. Tests make up their own.
pub(super) struct System {
    root: PathBuf,
    variables: HashMap<String, String>,
}

impl System {
    pub(super) fn this() -> Self {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        Self { root: "/".into(), variables: variables.collect() }
    }

    pub(super) fn advice(&self) -> String {
        if self.has("dev/dxg") {
            format!(
                "WSL2 reaches a card only through Mesa's Dozen driver (dzn); install a Mesa that \
                has it and set {ALLOW_UNCERTIFIED}, or run starmaze on Windows itself"
            )
        } else if self.has("dev/nvidiactl") || self.has_card_of("0x10de") {
            self.for_nvidia()
        } else if self.has_card_of("0x1002") {
            self.for_mesa(
                "AMD",
                "radeon",
                "an Instinct card has no Vulkan, and a new card needs a new Mesa",
            )
        } else if self.has_card_of("0x8086") {
            self.for_mesa("Intel", "intel", "a new card needs a new Mesa")
        } else {
            let container = if self.is_container() {
                format!(
                    "; and start this container with {NVIDIA_CONTAINER}, or else --device /dev/dri"
                )
            } else {
                String::new()
            };
            format!(
                "this system shows no card of NVIDIA, AMD or Intel, so it may have none. If it has \
                one, on Debian or Ubuntu {MESA}, or for NVIDIA its driver and libvulkan1 libegl1 \
                libxext6{container}"
            )
        }
    }

    fn for_nvidia(&self) -> String {
        let (has_device, has_driver) = (self.has("dev/nvidiactl"), self.has_manifest("nvidia"));
        let capabilities = self.variables.get("NVIDIA_DRIVER_CAPABILITIES");
        let has_graphics = capabilities
            .is_some_and(|list| list.split(',').any(|it| ["all", "graphics"].contains(&it)));
        let missing = FOR_NVIDIA.iter().filter(|(library, _)| !self.has_library(library));
        let missing: Vec<_> = missing.map(|(_, package)| *package).collect();

        // Every gap is named at once, since each try may mean building an image again.
        let mut gaps = Vec::new();
        if self.is_container() && !(has_device && (has_driver || has_graphics)) {
            gaps.push(format!(
                "this container was not given its graphics driver: start it with {NVIDIA_CONTAINER}"
            ));
        } else if !has_device {
            gaps.push(
                "its driver is not running, or this job was not given the card: see nvidia-smi"
                    .into(),
            );
        } else if !has_driver {
            gaps.push(
                "its driver's Vulkan part, which nvidia-smi does not need, is missing: install \
                libnvidia-gl of the driver's version on Ubuntu, or nvidia-vulkan-icd on Debian"
                    .into(),
            );
        }
        if !missing.is_empty() {
            gaps.push(format!(
                "libraries that its Vulkan driver needs are missing: on Debian or Ubuntu, apt install {}",
                missing.join(" ")
            ));
        }
        if gaps.is_empty() {
            gaps.push(
                "its driver offers no Vulkan, as in MIG mode, or after an update until the next boot: \
                see nvidia-smi"
                    .into(),
            );
        }
        format!("there is an NVIDIA card, but {}", gaps.join("; and "))
    }

    fn for_mesa(&self, maker: &str, driver: &str, otherwise: &str) -> String {
        let mut nodes = self.entries("dev/dri");
        nodes.retain(|node| name_of(node).starts_with("renderD"));
        let is_denied = |node: &PathBuf| {
            let opened = File::options().read(true).write(true).open(node);
            opened.is_err_and(|cause| cause.kind() == ErrorKind::PermissionDenied)
        };
        let gap = if nodes.is_empty() && self.is_container() {
            "this container was not given it: start it with --device /dev/dri".into()
        } else if nodes.is_empty() {
            "/dev/dri has no device for it: load its kernel driver".into()
        } else if nodes.iter().all(is_denied) {
            "you may not open /dev/dri/renderD*: join the group render, or ask for the card in your job".into()
        } else if !self.has_manifest(driver) || !self.has_library("libvulkan.so.1") {
            format!("Vulkan is not installed for it: on Debian or Ubuntu, {MESA}")
        } else {
            format!("Mesa does not take it: {otherwise}")
        };
        format!("there is an {maker} card, but {gap}")
    }

    fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    fn entries(&self, folder: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten();
        entries.flatten().map(|entry| entry.path()).collect()
    }

    fn is_container(&self) -> bool {
        [".dockerenv", "run/.containerenv", ".singularity.d"].into_iter().any(|mark| self.has(mark))
            || ["NVIDIA_VISIBLE_DEVICES", "KUBERNETES_SERVICE_HOST"]
                .into_iter()
                .any(|name| self.variables.contains_key(name))
    }

    /// PCI's class 03 has the display controllers. AMD puts some Instinct cards in class 12.
    fn has_card_of(&self, vendor: &str) -> bool {
        self.entries("sys/bus/pci/devices").iter().any(|device| {
            let is = |file, start| {
                fs::read_to_string(device.join(file)).is_ok_and(|it| it.starts_with(start))
            };
            is("vendor", vendor)
                && (is("class", "0x03") || vendor == "0x1002" && is("class", "0x12"))
        })
    }

    /// The file by which a driver makes itself known to the Vulkan loader.
    fn has_manifest(&self, driver: &str) -> bool {
        let folders =
            ["etc/vulkan/icd.d", "usr/share/vulkan/icd.d", "usr/local/share/vulkan/icd.d"];
        let mut manifests = folders.into_iter().flat_map(|folder| self.entries(folder));
        manifests.any(|manifest| name_of(&manifest).starts_with(driver))
    }

    fn has_library(&self, name: &str) -> bool {
        let debian = format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH);
        let added =
            self.variables.get("LD_LIBRARY_PATH").into_iter().flat_map(|list| list.split(':'));
        let mut folders = added.chain([debian.as_str(), "usr/lib64", "usr/lib", "usr/local/lib"]);
        folders.any(|folder| self.has(&format!("{folder}/{name}")))
    }
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIBRARIES: &str = "usr/lib/libvulkan.so.1 usr/lib64/libEGL.so.1 usr/lib/libXext.so.6";

    /// The advice for a system with this card on its bus, and these files and `NAME=value` variables.
    fn advice(vendor: &str, things: &str) -> String {
        let (root, mut variables) = (tempfile::tempdir().unwrap(), HashMap::new());
        let write = |path: &str, text: &str| {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        for (device, vendor, class) in
            [("bridge", "0x8086", "0x060000"), ("card", vendor, "0x030200")]
        {
            write(&format!("sys/bus/pci/devices/{device}/vendor"), vendor);
            write(&format!("sys/bus/pci/devices/{device}/class"), class);
        }
        for thing in things.split_whitespace() {
            match thing.split_once('=') {
                Some((name, value)) => drop(variables.insert(name.into(), value.into())),
                None => write(thing, ""),
            }
        }
        System { root: root.path().into(), variables }.advice()
    }

    #[test]
    fn an_nvidia_card_gets_just_the_steps_that_it_lacks() {
        let steps = ["CAPABILITIES=all", "not running", "libnvidia-gl", "apt install", "MIG"];
        let named = |things: &str| {
            let advice = advice("0x10de", things);
            steps.into_iter().filter(|step| advice.contains(step)).collect::<Vec<_>>()
        };
        let whole = format!("dev/nvidiactl etc/vulkan/icd.d/nvidia_icd.json {LIBRARIES}");
        assert_eq!(named(LIBRARIES), ["not running"]);
        assert_eq!(named(&format!("dev/nvidiactl {LIBRARIES}")), ["libnvidia-gl"]);
        assert_eq!(named(&format!(".dockerenv {LIBRARIES}")), ["CAPABILITIES=all"]);
        assert_eq!(
            named(
                "dev/nvidiactl NVIDIA_VISIBLE_DEVICES=0 NVIDIA_DRIVER_CAPABILITIES=compute,utility"
            ),
            ["CAPABILITIES=all", "apt install"]
        );
        assert_eq!([named(&whole), named(&format!("{whole} .dockerenv"))], [["MIG"]; 2]);
    }

    #[test]
    fn a_small_image_with_lavapipe_is_told_which_packages_nvidia_needs() {
        let image = ".dockerenv dev/nvidiactl NVIDIA_DRIVER_CAPABILITIES=all usr/lib/libvulkan.so.1 \
            etc/vulkan/icd.d/nvidia_icd.json usr/share/vulkan/icd.d/lvp_icd.json";
        assert!(advice("0x10de", image).ends_with("apt install libegl1 libxext6"));
    }

    #[test]
    fn other_systems_get_their_own_next_step() {
        let mesa = format!("dev/dri/renderD128 usr/share/vulkan/icd.d/radeon_icd.json {LIBRARIES}");
        for (vendor, things, step) in [
            ("0x1002", ".dockerenv", "--device /dev/dri"),
            ("0x1002", "dev/dri/card0", "load its kernel driver"),
            ("0x1002", &mesa, "Instinct"),
            ("0x8086", &mesa, "an Intel card, but Vulkan is not installed"),
            ("0x1414", "dev/dxg", ALLOW_UNCERTIFIED),
            ("0x1234", "", "it may have none"),
            ("0x1234", "run/.containerenv", "--gpus all"),
        ] {
            let advice = advice(vendor, things);
            assert!(advice.contains(step), "{things}: {advice}");
        }
    }
}
