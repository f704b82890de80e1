//! Keeps graphics drivers from printing alarming lines that mean nothing to the user.

use crate::cli::output::note;

/// Call it before any input or output: on Linux it may start the program afresh.
pub(crate) fn quieten() {
    // Without this variable, as on servers and in containers, Mesa prints errors while it looks for
    // a display. Starting afresh is the one way to set a variable that needs no `unsafe`.
    #[cfg(target_os = "linux")]
    if let (None, Ok(program)) = (std::env::var_os("XDG_RUNTIME_DIR"), std::env::current_exe()) {
        use std::os::unix::process::CommandExt;
        let mut arguments = std::env::args_os();
        let mut afresh = std::process::Command::new(program);
        afresh.arg0(arguments.next().unwrap_or_default()).args(arguments);
        let _ = afresh.env("XDG_RUNTIME_DIR", "/nonexistent").exec(); // if it fails, go on as we are
    }

    // wgpu panics on a lost device. The GPU engine catches that, and it is reported as a fault.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match panic.payload().downcast_ref::<String>() {
        Some(message) if panic.location().is_some_and(|at| at.file().contains("wgpu")) => {
            note(format!("wgpu: {}", message.split_whitespace().collect::<Vec<_>>().join(" ")));
        }
        _ => report_panic(panic),
    }));
}
