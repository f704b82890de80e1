//! Turns errors into one line on stderr and an exit code.

use std::error::Error;
use std::fmt;

use clap::error::{ContextKind, ErrorKind};
use starmaze_puzzle::MazeError;

use crate::cli::output::{is_closed_pipe, note};
use crate::{BadSetting, Caller, InputError, KeyError};

pub(crate) const SUCCESS: u8 = 0;
const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
pub(crate) const INTERRUPTED: u8 = 130;

#[derive(Debug)]
struct BadInput(String);

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Error for BadInput {}

/// An error that ends the program with exit code 2. Its message names the cause and the fix.
pub(crate) fn bad_input(message: impl ToString) -> anyhow::Error {
    BadInput(message.to_string()).into()
}

/// To a command that only reads a folder, whatever is wrong with it is bad input.
pub(crate) fn bad_folder(error: crate::Error) -> anyhow::Error {
    bad_input(error.worded(Caller::Command))
}

/// Ends the process without running the exit handlers of C libraries. A graphics driver may still
/// be compiling on another thread, and its handlers would wait for that, or crash it.
pub(crate) fn now(code: u8) -> ! {
    signal_hook::low_level::exit(code.into())
}

pub(crate) fn report(error: &anyhow::Error) -> u8 {
    if error.chain().any(|cause| cause.downcast_ref().is_some_and(is_closed_pipe)) {
        return SUCCESS;
    }
    let code = error.chain().find_map(code_for).unwrap_or(FAILED);
    if code == INTERRUPTED {
        note(error);
    } else {
        let words = |cause: &(dyn Error + 'static)| {
            let of_a_call =
                cause.downcast_ref().map(|it: &crate::Error| it.worded(Caller::Command));
            let of_a_flag = cause.downcast_ref().map(|it: &BadSetting| it.worded(Caller::Command));
            of_a_call.or(of_a_flag).unwrap_or_else(|| cause.to_string())
        };
        let message = error.chain().map(words).collect::<Vec<_>>().join(": ");
        // A file name may hold a line break.
        note(format!("error: {message}").replace('\n', "\\n"));
    }
    code
}

fn code_for(cause: &(dyn Error + 'static)) -> Option<u8> {
    let is_users_mistake =
        |error: &MazeError| !matches!(error, MazeError::BrokenMethod(_) | MazeError::Unsolved(_));
    let is_bad_input = match cause.downcast_ref() {
        Some(crate::Error::Interrupted) => return Some(INTERRUPTED),
        Some(error) => error.is_bad_input(),
        None => {
            cause.is::<BadInput>()
                || cause.is::<BadSetting>()
                || cause.is::<InputError>()
                || cause.is::<KeyError>()
                || cause.downcast_ref().is_some_and(is_users_mistake)
        }
    };
    is_bad_input.then_some(BAD_INPUT)
}

/// Prints help, or what clap found wrong. A bad value gets one line, like every other bad input.
pub(crate) fn report_usage(error: &clap::Error) -> u8 {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (argument, choices) = (context(ContextKind::InvalidArg), context(ContextKind::ValidValue));
    let flag = argument.split(' ').next().unwrap_or_default();
    match (error.kind(), error.source()) {
        (ErrorKind::ValueValidation, Some(cause)) => report(&bad_input(format!("{flag}: {cause}"))),
        (ErrorKind::InvalidValue, _) if !choices.is_empty() => {
            let value = context(ContextKind::InvalidValue);
            report(&bad_input(format!("{flag} cannot be '{value}'; use one of {choices}")))
        }
        _ => {
            let _ = error.print(); // nowhere is left to report a failure to print
            if error.use_stderr() { BAD_INPUT } else { SUCCESS }
        }
    }
}
