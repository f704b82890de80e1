//! What graphics drivers ask of the whole process. They do not survive a fork, some crash if two
//! threads start them at once, and some crash if the process exits while a thread is inside them.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Condvar, Mutex, Once, PoisonError};
use std::time::Duration;

use starmaze_core::EngineError;

use crate::device::failure;
use crate::error::GpuError;
use crate::poison::locked;

/// Starting a driver takes a few seconds at most, so after this the thread that does it has hung.
const WAIT_FOR_A_TURN: Duration = Duration::from_secs(30);
/// The slowest compiler that is known, FXC, takes up to 26 s over a shader.
const WAIT_AT_EXIT: Duration = Duration::from_secs(30);
const GUARD_EVERY: Duration = Duration::from_millis(10);

/// The id of the process that loaded the drivers, or 0. Unlike a lock, it is safe to read in a fork.
static LOADED_BY: AtomicU32 = AtomicU32::new(0);
static DRIVERS: Drivers = Drivers::new();

struct Drivers {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    calls: usize,
    is_turn_taken: bool,
    is_exiting: bool,
}

impl Drivers {
    const fn new() -> Self {
        let state = State { calls: 0, is_turn_taken: false, is_exiting: false };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut locked(&self.state));
        self.changed.notify_all();
    }

    /// Says whether `attempt` succeeded in time. It is made again after each change.
    fn within(&self, limit: Duration, mut attempt: impl FnMut(&mut State) -> bool) -> bool {
        let waited = self.changed.wait_timeout_while(locked(&self.state), limit, |it| !attempt(it));
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    fn take_turn(&self, limit: Duration) -> bool {
        self.within(limit, |state| !std::mem::replace(&mut state.is_turn_taken, true))
    }
}

/// Whether the drivers were loaded by a process that this one was forked from. If nobody has loaded
/// them yet, they become this process's.
pub(crate) fn are_inherited() -> bool {
    let own = std::process::id();
    LOADED_BY
        .compare_exchange(0, own, Ordering::SeqCst, Ordering::SeqCst)
        .is_err_and(|by| by != own)
}

/// Held by a thread while it may be inside a driver. The process's exit waits for it.
pub(crate) struct Call(());

impl Call {
    pub(crate) fn begin() -> Result<Self, EngineError> {
        if are_inherited() {
            return Err(failure(GpuError::Forked));
        }
        let mut state = locked(&DRIVERS.state);
        if state.is_exiting {
            return Err(failure("the process is ending"));
        }
        state.calls += 1;
        Ok(Self(()))
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        DRIVERS.change(|state| state.calls -= 1);
    }
}

/// The right to list adapters and open devices, which one thread has at a time.
pub(crate) struct Turn {
    _call: Call,
}

impl Turn {
    pub(crate) fn take() -> Result<Self, EngineError> {
        let call = Call::begin()?;
        guard_exit();
        let turn = DRIVERS.take_turn(WAIT_FOR_A_TURN).then(|| Self { _call: call });
        turn.ok_or_else(|| failure("a graphics driver has hung while it was starting"))
    }

    /// What a new instance of wgpu finds. The variables that wgpu reads apply.
    pub(crate) fn adapters(&self, flags: wgpu::InstanceFlags) -> Vec<wgpu::Adapter> {
        let descriptor = wgpu::InstanceDescriptor {
            flags,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(descriptor.with_env());
        pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        guard_exit();
        DRIVERS.change(|state| state.is_turn_taken = false);
    }
}

/// Makes the process call [`wait_for_drivers`] as it exits. Call this after a job that may have left
/// a driver at work.
///
/// The wait must come before the drivers' own exit handlers, which they add at any time, and of
/// which the newest runs first. Only the main thread's destructors are sure to run before them all.
pub fn guard_exit() {
    struct Guard;
    impl Drop for Guard {
        fn drop(&mut self) {
            wait_for_drivers();
        }
    }
    extern "C" fn handler() {
        wait_for_drivers();
    }
    thread_local!(static GUARD: Guard = const { Guard });

    // Windows has ended the other threads by the time that it runs those destructors.
    if cfg!(unix) && std::thread::current().name() == Some("main") {
        let _ = GUARD.try_with(|_| ()); // it fails only if the guard has done its work
    }
    let are_ours = LOADED_BY.load(Ordering::SeqCst) == std::process::id();
    if are_ours && locked(&DRIVERS.state).calls > 0 {
        shutdown_hooks::add_shutdown_hook(handler);
    }
}

/// Runs a compiler, and meanwhile keeps our exit handler the newest. That protects a program whose
/// main thread never calls [`guard_exit`].
pub(crate) fn while_guarding_exit<T>(compile: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_compiling, ended) = mpsc::channel::<()>();
        // Without this thread there is still the handler that the end of the job adds.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(GUARD_EVERY) == Err(RecvTimeoutError::Timeout) {
                guard_exit();
            }
        });
        compile()
    })
}

/// Ends this process's use of GPUs, and waits up to 30 s for any driver that is still loading or
/// compiling for a job that has finished without it.
pub fn wait_for_drivers() {
    static ONCE: Once = Once::new();
    if !are_inherited() {
        ONCE.call_once(|| {
            DRIVERS.change(|state| state.is_exiting = true);
            DRIVERS.within(WAIT_AT_EXIT, |state| state.calls == 0);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_is_one_threads_and_nobody_waits_for_ever_for_it() {
        let (drivers, brief) = (Drivers::new(), Duration::from_millis(10));
        assert!(drivers.take_turn(brief) && !drivers.take_turn(brief));
        std::thread::scope(|scope| {
            let next = scope.spawn(|| drivers.take_turn(WAIT_FOR_A_TURN));
            drivers.change(|state| state.is_turn_taken = false);
            assert!(next.join().unwrap() && !drivers.take_turn(brief));
        });
    }
}
