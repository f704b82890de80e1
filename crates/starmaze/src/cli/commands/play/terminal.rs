//! Takes over the terminal, runs the game on it, and gives it back however the game ends.

use std::io;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::Duration;

use anyhow::{Context, Result};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};

use super::controls::{Controls, Ending};
use super::layout::Arrangement;
use super::playthrough::Playthrough;
use super::screen;
use crate::cli::exit::INTERRUPTED;
use crate::cli::output::print;

pub(super) fn run(playthrough: &mut Playthrough, arrangement: &Arrangement) -> Result<()> {
    restore_on_signal_or_panic().context("cannot handle interrupts")?;
    let ending = play(playthrough, arrangement);
    restore();
    match ending.context("cannot use the terminal (--plain needs less of it)")? {
        Ending::Quit => print(playthrough.summary()),
        Ending::Interrupted => std::process::exit(INTERRUPTED.into()),
    }
}

fn play(playthrough: &mut Playthrough, arrangement: &Arrangement) -> io::Result<Ending> {
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    // `restore` does the work of its `drop`, which would panic if the terminal had gone away.
    let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
    let (mut controls, mut targets) = (Controls::default(), Vec::new());
    loop {
        terminal.draw(|frame| {
            targets = screen::draw(playthrough, arrangement, &controls, frame.buffer_mut());
        })?;
        if let Some(ending) = controls.handle(&event::read()?, &targets, playthrough) {
            return Ok(ending);
        }
    }
}

fn restore() {
    static ONCE: Once = Once::new();
    let mut stdout = io::stdout().lock();
    ONCE.call_once(|| {
        // Each step is tried even if another fails, and nowhere is left to report that.
        let _ = execute!(stdout, DisableMouseCapture);
        let _ = execute!(stdout, LeaveAlternateScreen, cursor::Show);
        let _ = disable_raw_mode();
    });
}

fn restore_on_signal_or_panic() -> io::Result<()> {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));

    let is_signalled = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, is_signalled.clone())?;
    }
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, is_signalled.clone())?;
    // A thread of its own, because reading from a terminal that has hung up may never return.
    std::thread::Builder::new().spawn(move || {
        while !is_signalled.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(50));
        }
        let _no_more_frames = io::stdout().lock();
        restore();
        std::process::exit(INTERRUPTED.into());
    })?;
    Ok(())
}
