//! The faults of real cards, through the real wgpu. `scripts/support/mock_card.c` makes lavapipe
//! pose as a card and injects them.
#![cfg(target_os = "linux")]

mod commands;
mod library;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{Ended, with_gpu};

static MANIFEST: LazyLock<PathBuf> = LazyLock::new(|| {
    let build = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/support/build-mock-card");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mock-card");
    let built = Command::new(build).arg(&folder).status().unwrap();
    assert!(built.success(), "run scripts/test, or set STARMAZE_SKIP_GPU=1");
    folder.join("mock.json")
});

/// Makes the mock the command's only driver, with settings such as `LOSE_AT=5`. `None` only when
/// `STARMAZE_SKIP_GPU` is set; `scripts/test` reports that.
fn on_mock(mut command: Command, settings: &str) -> Option<Command> {
    let manifest = with_gpu().then(|| &*MANIFEST)?;
    command.envs([("VK_DRIVER_FILES", manifest), ("VK_ICD_FILENAMES", manifest)]);
    for setting in settings.split_whitespace().chain(["TRACE=1"]) {
        let (name, value) = setting.split_once('=').unwrap();
        command.env(format!("MOCK_{name}"), value);
    }
    Some(command)
}

/// What the mock saw happen, as in `open compile lost`.
fn events(ended: &Ended) -> String {
    let traces = ended.stderr.split("[mock: ").skip(1);
    traces.filter_map(|trace| trace.split(']').next()).collect::<Vec<_>>().join(" ")
}
