//! Calls the library with the GIL released, and brings its warnings and Ctrl+C back to Python.

use std::cell::RefCell;
use std::ffi::CString;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning};
use pyo3::prelude::*;

use crate::errors::exception;

/// Looking for a signal takes the GIL, which a busy thread may take 5 ms to give up.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// A warning is blamed on the line that called the package.
const WARNING_DEPTH: i32 = 2;

struct Call {
    last_look: Instant,
    /// What a signal's handler raised.
    raised: Option<PyErr>,
    warnings: Vec<String>,
}

thread_local! {
    /// The call that this thread is in.
    static CALL: RefCell<Option<Call>> = const { RefCell::new(None) };
}

/// Ends a call, even one that panics.
struct EndOfCall;

impl Drop for EndOfCall {
    fn drop(&mut self) {
        CALL.take();
    }
}

pub fn call<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T, stormo::Error> + Send) -> PyResult<T> {
    // Only a signal's handler can get here, and it might wait for a lock that this thread holds.
    if CALL.with_borrow(Option::is_some) {
        return Err(PyRuntimeError::new_err(
            "a signal's handler cannot use Stormo while it works; raise an exception there, and catch that",
        ));
    }
    CALL.set(Some(Call { last_look: Instant::now(), raised: None, warnings: Vec::new() }));
    let _end = EndOfCall;
    let result = py.detach(work);
    let Call { raised, warnings, .. } = CALL.take().expect("it was set above");
    if let Some(raised) = raised {
        return Err(raised);
    }
    for warning in warnings {
        let text = CString::new(warning.replace('\0', " "))?;
        PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &text, WARNING_DEPTH)?;
    }
    result.map_err(exception)
}

pub fn warn(warning: &str) {
    CALL.with_borrow_mut(|call| call.iter_mut().for_each(|call| call.warnings.push(warning.into())));
}

/// Runs the handlers of any signals that have come, and tells whether one raised an exception.
pub fn is_interrupted() -> bool {
    let is_due = |call: &Call| call.raised.is_none() && call.last_look.elapsed() >= BETWEEN_LOOKS;
    if CALL.with_borrow(|call| call.as_ref().is_some_and(is_due)) {
        let raised = Python::try_attach(|py| py.check_signals().err()).flatten();
        CALL.with_borrow_mut(|call| {
            if let Some(call) = call {
                (call.raised, call.last_look) = (raised, Instant::now());
            }
        });
    }
    CALL.with_borrow(|call| call.as_ref().is_some_and(|call| call.raised.is_some()))
}
