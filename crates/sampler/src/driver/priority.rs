//! Keeps a driver's compiler from slowing the CPU's own work.

/// Runs `work` on a thread that gets about 4% of a busy machine, and a whole core of an idle one.
/// Only Linux lets one thread lower its priority this way; elsewhere it competes as an equal.
pub(super) fn in_background<T: Send>(mut work: impl FnMut() -> T + Send) -> T {
    // A thread cannot raise its priority again, so this needs one of its own.
    let done = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, || {
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(niceness(cores())); // it only costs time if this fails
            work()
        });
        thread.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    done.unwrap_or_else(|_| work())
}

#[cfg(target_os = "linux")]
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The thread shares one core with one busy thread, and each step of niceness cuts its weight by 1.25.
#[cfg(target_os = "linux")]
fn niceness(cores: usize) -> i32 {
    let share_of_machine = |niceness| 1.0 / (1.0 + 1.25f64.powi(niceness)) / cores as f64;
    (0..19).find(|&niceness| share_of_machine(niceness) <= 0.04).unwrap_or(19)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_small_machine_gives_the_compiler_less_of_a_core() {
        assert_eq!([1, 2, 8, 16].map(niceness), [15, 11, 4, 0]);
    }

    #[test]
    fn only_the_background_work_loses_priority() {
        let own = || rustix::process::getpriority_process(None).unwrap();
        let before = own();
        assert_eq!((in_background(own), own()), ((before + niceness(cores())).min(19), before));
    }
}
