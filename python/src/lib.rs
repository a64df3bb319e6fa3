//! `stormo._native`: Stormo's library, as the Python package beside this calls it.
//!
//! The package checks its arguments' types and shapes, and has the documentation. `_native.pyi` has these signatures.

mod arrays;
mod call;
mod device;
mod ensemble;
mod errors;
mod functions;
mod scene;
mod simulation;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::ensemble::Ensemble;
    #[pymodule_export]
    use crate::errors::GpuError;
    #[pymodule_export]
    use crate::functions::{adapter, analyze, main, nearest_neighbors, pairs_within, read_tracks, report, scene_names};
    #[pymodule_export]
    use crate::scene::Scene;
    #[pymodule_export]
    use crate::simulation::Simulation;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        stormo::cli::hush_guarded_panics();
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("MAX_RUNS", stormo::Ensemble::MAX_RUNS)
    }
}
