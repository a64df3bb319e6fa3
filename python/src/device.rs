//! Opens each adapter once, so that all of a program's runs share their compiled shaders.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use stormo::{Error, Gpu};

use crate::call::{is_interrupted, warn};

/// By the text that chose each.
static OPEN: Mutex<Vec<(Option<String>, Gpu)>> = Mutex::new(Vec::new());
/// The process that first used a GPU.
static OWNER: OnceLock<u32> = OnceLock::new();

pub fn gpu(adapter: Option<String>) -> Result<Gpu, Error> {
    let mut open = locked(&OPEN)?;
    open.retain(|(_, gpu)| gpu.check().is_ok());
    if let Some((_, gpu)) = open.iter().find(|(name, _)| *name == adapter) {
        return Ok(gpu.clone());
    }
    let gpu = pollster::block_on(Gpu::for_batches(adapter.as_deref()))?.warn_by(warn).interrupt_when(is_interrupted);
    open.push((adapter, gpu.clone()));
    Ok(gpu)
}

/// Locks something that holds a GPU. A forked process lacks the driver's threads, and would wait for them forever.
pub fn locked<T>(mutex: &Mutex<T>) -> Result<MutexGuard<'_, T>, Error> {
    if *OWNER.get_or_init(std::process::id) != std::process::id() {
        return Err(Error::Gpu(
            "a GPU cannot be used in a process that was forked after one was opened; start processes with \
             multiprocessing.get_context(\"spawn\")"
                .into(),
        ));
    }
    Ok(mutex.lock().unwrap_or_else(PoisonError::into_inner))
}
