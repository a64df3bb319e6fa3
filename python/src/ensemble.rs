//! Many runs.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{self, Array};
use crate::call::call;
use crate::device::{gpu, locked};
use crate::scene::Scene;

#[pyclass(frozen, module = "stormo._native")]
pub struct Ensemble(Mutex<stormo::Ensemble>);

#[pymethods]
impl Ensemble {
    #[new]
    fn new(py: Python<'_>, scenes: Vec<PyRef<'_, Scene>>, warmup: f64, adapter: Option<String>) -> PyResult<Self> {
        let scenes: Vec<stormo::Scene> = scenes.iter().map(|scene| scene.0.clone()).collect();
        call(py, || stormo::Ensemble::new(&gpu(adapter)?, &scenes, warmup)).map(Mutex::new).map(Self)
    }

    fn step(&self, py: Python<'_>, steps: u32) -> PyResult<()> {
        call(py, || locked(&self.0)?.step(steps))
    }

    fn steps(&self, py: Python<'_>) -> PyResult<u32> {
        call(py, || Ok(locked(&self.0)?.steps()))
    }

    fn measures<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arrays::columns(py, call(py, || locked(&self.0)?.measures())?)
    }

    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Vec<Array<'py>>> {
        let (runs, is_far_from_zero) = call(py, || {
            let mut ensemble = locked(&self.0)?;
            Ok((ensemble.positions()?, ensemble.is_far_from_zero()))
        })?;
        runs.into_iter().map(|positions| arrays::positions(py, positions, is_far_from_zero)).collect()
    }

    fn velocities<'py>(&self, py: Python<'py>) -> PyResult<Vec<Array<'py>>> {
        let runs = call(py, || locked(&self.0)?.velocities())?;
        runs.into_iter().map(|velocities| arrays::matrix(py, velocities.into_flattened(), 3)).collect()
    }
}
