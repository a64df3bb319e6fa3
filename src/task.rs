//! Starts asynchronous work.

/// A browser goes on with it between frames.
#[cfg(target_family = "wasm")]
pub(crate) use wasm_bindgen_futures::spawn_local as spawn;

/// Returns when it is done.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn spawn(work: impl Future<Output = ()>) {
    pollster::block_on(work);
}
