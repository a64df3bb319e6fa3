//! Turns the panics of a dependency into errors.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// For a dependency that reports some faults by a panic. Gives its words for those.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.map_err(|words| {
        let literal = || words.downcast_ref::<&str>().copied().unwrap_or_default().into();
        words.downcast_ref().cloned().unwrap_or_else(literal)
    })
}

/// Keeps those panics from being printed. The hook is the whole program's, so the library leaves it alone.
pub fn hush_guarded_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            usual(panic);
        }
    }));
}
