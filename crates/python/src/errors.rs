//! The library's errors as Python's ordinary exceptions.

use pyo3::PyErr;
use pyo3::exceptions::{
    PyFileNotFoundError, PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyValueError,
};
use starmaze::{Caller, Error, RefusalKind};

pub(crate) fn value_error(message: impl ToString) -> PyErr {
    PyValueError::new_err(message.to_string())
}

pub(crate) fn exception(error: Error) -> PyErr {
    let message = error.worded(Caller::Python);
    match error {
        Error::Refused(refusal) => match refusal.kind() {
            RefusalKind::NoStudy => PyFileNotFoundError::new_err(message),
            RefusalKind::Unwritable | RefusalKind::Busy => PyOSError::new_err(message),
            _ => value_error(message),
        },
        // Given its number, Python picks the subclass.
        Error::Io { cause, .. } => match cause.raw_os_error().filter(|_| cfg!(unix)) {
            Some(number) => PyOSError::new_err((number, message)),
            None => PyOSError::new_err(message),
        },
        Error::FolderLost(_) => PyOSError::new_err(message),
        Error::Damaged { .. } | Error::Unfinished { .. } => value_error(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        error if error.is_bad_input() => value_error(message),
        _ => PyRuntimeError::new_err(message),
    }
}
