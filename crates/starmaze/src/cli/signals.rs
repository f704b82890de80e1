//! The signals that ask a job to stop.

use std::ffi::c_int;

use signal_hook::consts::{SIGINT, SIGTERM};

/// A closed terminal sends SIGHUP, and Slurm can warn with SIGUSR1. Either stays ignored if it was
/// at the start, as under `nohup`.
#[cfg(unix)]
pub(crate) fn stop_signals() -> Vec<c_int> {
    use signal_hook::consts::{SIGHUP, SIGUSR1};
    let heeded = [SIGHUP, SIGUSR1].into_iter().filter(|&signal| !is_ignored(signal));
    [SIGINT, SIGTERM].into_iter().chain(heeded).collect()
}

#[cfg(not(unix))]
pub(crate) fn stop_signals() -> Vec<c_int> {
    vec![SIGINT, SIGTERM]
}

#[cfg(target_os = "linux")]
fn is_ignored(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Only unsafe code can ask the system. A child inherits the answer, and survives if it is yes.
#[cfg(all(unix, not(target_os = "linux")))]
fn is_ignored(signal: c_int) -> bool {
    let child =
        std::process::Command::new("/bin/sh").args(["-c", &format!("kill -{signal} $$")]).output();
    child.is_ok_and(|child| child.status.success())
}
