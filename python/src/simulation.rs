//! One run.

use std::path::PathBuf;
use std::sync::Mutex;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use stormo::{Error, Image, NewState, Renderer};

use crate::arrays::{self, Array};
use crate::call::call;
use crate::device::{gpu, locked};
use crate::errors::of_reading;
use crate::scene::Scene;

#[pyclass(frozen, module = "stormo._native")]
pub struct Simulation(Mutex<(stormo::Simulation, Renderer)>);

impl Simulation {
    fn wrap(run: stormo::Simulation) -> Self {
        Self(Mutex::new((run, Renderer::default())))
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut stormo::Simulation) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        call(py, || work(&mut locked(&self.0)?.0))
    }

    fn draw(&self, size: [u32; 2], transparent: bool) -> Result<Image, Error> {
        let (run, renderer) = &mut *locked(&self.0)?;
        renderer.render(run, size, transparent)
    }
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(py: Python<'_>, scene: &Scene, warmup: f64, adapter: Option<String>) -> PyResult<Self> {
        call(py, || {
            let mut run = stormo::Simulation::new(&gpu(adapter)?, &scene.0)?;
            run.keep_trails();
            if let steps @ 1.. = scene.0.steps_in(warmup) {
                run.warm_up(steps)?;
            }
            Ok(Self::wrap(run))
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, adapter: Option<String>) -> PyResult<Self> {
        let loaded = call(py, || stormo::Simulation::load(&gpu(adapter)?, &path));
        loaded.map(Self::wrap).map_err(|error| of_reading(py, &path, error))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |run| run.save(path))
    }

    fn step(&self, py: Python<'_>, steps: u32) -> PyResult<()> {
        self.with(py, |run| run.step(steps))
    }

    fn wait(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |run| run.wait())
    }

    fn steps(&self, py: Python<'_>) -> PyResult<u32> {
        self.with(py, |run| Ok(run.steps()))
    }

    fn time(&self, py: Python<'_>) -> PyResult<f64> {
        self.with(py, |run| Ok(run.time()))
    }

    fn count(&self, py: Python<'_>) -> PyResult<u32> {
        self.with(py, |run| run.count())
    }

    fn scene(&self, py: Python<'_>) -> PyResult<Scene> {
        self.with(py, |run| Ok(Scene(run.scene().clone())))
    }

    fn set(&self, py: Python<'_>, keys: Vec<(String, String)>) -> PyResult<()> {
        let assignments: Vec<(&str, &str)> = keys.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        self.with(py, |run| run.set_all(&assignments))
    }

    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        Ok(arrays::vector(py, self.with(py, |run| Ok(arrays::whole_numbers(&run.ids()?)))?))
    }

    fn species<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        Ok(arrays::vector(py, self.with(py, |run| Ok(arrays::whole_numbers(&run.species()?)))?))
    }

    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let (positions, is_far_from_zero) = self.with(py, |run| Ok((run.positions()?, run.is_far_from_zero())))?;
        arrays::positions(py, positions, is_far_from_zero)
    }

    fn velocities<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        arrays::matrix(py, self.with(py, |run| run.velocities())?.into_flattened(), 3)
    }

    fn memory<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        arrays::matrix(py, self.with(py, |run| run.memory())?.into_flattened(), 4)
    }

    fn set_state(
        &self,
        py: Python<'_>,
        positions: Option<PyReadonlyArray2<'_, f64>>,
        velocities: Option<PyReadonlyArray2<'_, f32>>,
        memory: Option<PyReadonlyArray2<'_, f32>>,
    ) -> PyResult<()> {
        let positions = positions.as_ref().map(arrays::rows).transpose()?;
        let velocities = velocities.as_ref().map(arrays::rows).transpose()?;
        let memory = memory.as_ref().map(arrays::rows).transpose()?;
        let mut state = NewState::default();
        state.positions = positions.as_deref();
        state.velocities = velocities.as_deref();
        state.memory = memory.as_deref();
        self.with(py, |run| run.set_state(state))
    }

    fn measures<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arrays::columns(py, self.with(py, |run| run.measures())?)
    }

    fn tracks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arrays::columns(py, self.with(py, |run| run.tracks())?)
    }

    fn predator_tracks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arrays::columns(py, self.with(py, |run| run.predator_tracks())?)
    }

    fn links<'py>(&self, py: Python<'py>) -> PyResult<(Array<'py>, Array<'py>)> {
        let links = self.with(py, |run| run.links())?;
        let pairs = links.iter().flat_map(|link| [link.id, link.neighbor]).map(i64::from).collect();
        Ok((arrays::matrix(py, pairs, 2)?, arrays::vector(py, links.iter().map(|link| link.distance).collect())))
    }

    fn pixels<'py>(&self, py: Python<'py>, size: [u32; 2], transparent: bool) -> PyResult<Array<'py>> {
        Ok(arrays::vector(py, call(py, || self.draw(size, transparent))?.into_pixels()))
    }

    fn png(&self, py: Python<'_>, size: [u32; 2]) -> PyResult<Vec<u8>> {
        call(py, || Ok(self.draw(size, false)?.to_png()))
    }

    fn save_picture(&self, py: Python<'_>, path: PathBuf, size: [u32; 2], transparent: bool) -> PyResult<()> {
        call(py, || self.draw(size, transparent)?.save(path))
    }
}
