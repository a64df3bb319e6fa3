//! Turns the library's errors into Python's.

use std::path::Path;

use pyo3::exceptions::{PyException, PyFileNotFoundError, PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;
use stormo::{Error, InputKind};

pyo3::create_exception!(stormo, GpuError, PyException, "There is no usable GPU, or it has failed.");

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Input(why) if matches!(why.kind(), InputKind::File | InputKind::Conflict) => PyOSError::new_err(message),
        Error::Input(_) => PyValueError::new_err(message),
        // By its kind, this becomes a PermissionError or the like.
        Error::Output { source, .. } => std::io::Error::new(source.kind(), message).into(),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => GpuError::new_err(message),
    }
}

/// For an error in reading a file: makes it a `FileNotFoundError`, if the file is missing.
pub fn of_reading(py: Python<'_>, path: &Path, error: PyErr) -> PyErr {
    if error.is_instance_of::<PyOSError>(py) && path.try_exists().is_ok_and(|exists| !exists) {
        PyFileNotFoundError::new_err(error.value(py).to_string())
    } else {
        error
    }
}
