//! The module's functions.

use std::ffi::OsString;
use std::path::PathBuf;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{self, Array};
use crate::call::call;
use crate::device::gpu;
use crate::errors::of_reading;

#[pyfunction]
pub fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| stormo::cli::main(&arguments))
}

#[pyfunction]
pub fn scene_names() -> Vec<&'static str> {
    stormo::Scene::built_in_names().collect()
}

#[pyfunction]
pub fn adapter(py: Python<'_>, adapter: Option<String>) -> PyResult<String> {
    call(py, || Ok(gpu(adapter)?.name()))
}

#[pyfunction]
pub fn nearest_neighbors<'py>(
    py: Python<'py>,
    points: PyReadonlyArray2<'py, f64>,
    k: usize,
    adapter: Option<String>,
) -> PyResult<(Array<'py>, Array<'py>)> {
    let points = arrays::rows(&points)?;
    let (indices, distances) = call(py, || {
        let found = stormo::nearest_neighbors(&gpu(adapter)?, &points, k)?;
        Ok((arrays::whole_numbers(&found.indices), found.distances))
    })?;
    Ok((arrays::matrix(py, indices, k)?, arrays::matrix(py, distances, k)?))
}

#[pyfunction]
pub fn pairs_within<'py>(
    py: Python<'py>,
    points: PyReadonlyArray2<'py, f64>,
    radius: f64,
    adapter: Option<String>,
) -> PyResult<(Array<'py>, Array<'py>)> {
    let points = arrays::rows(&points)?;
    let (indices, distances) = call(py, || {
        let found = stormo::pairs_within(&gpu(adapter)?, &points, radius)?;
        Ok((arrays::whole_numbers(found.indices.as_flattened()), found.distances))
    })?;
    Ok((arrays::matrix(py, indices, 2)?, arrays::vector(py, distances)))
}

/// As the package's `_tracks.py` passes them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct TrackOptions {
    fps: Option<f64>,
    scale: Option<f64>,
    layout: Option<String>,
    parts: Vec<String>,
    likelihood: Option<f64>,
    is_z_up: bool,
    species: Option<String>,
    turn_span: Option<f64>,
    columns: Vec<(String, String)>,
    set: Vec<(String, String)>,
}

impl From<TrackOptions> for stormo::TrackOptions {
    fn from(given: TrackOptions) -> Self {
        let mut options = Self::default();
        options.fps = given.fps;
        options.scale = given.scale;
        options.layout = given.layout;
        options.parts = given.parts;
        options.likelihood = given.likelihood;
        options.is_z_up = given.is_z_up;
        options.species = given.species;
        options.turn_span = given.turn_span;
        options.columns = given.columns;
        options.set = given.set;
        options
    }
}

#[pyfunction]
pub fn read_tracks(py: Python<'_>, path: PathBuf, options: TrackOptions) -> PyResult<(Bound<'_, PyDict>, String)> {
    let read = call(py, || stormo::read_tracks(&path, &options.into()));
    let (tracks, description) = read.map_err(|error| of_reading(py, &path, error))?;
    Ok((arrays::columns(py, tracks)?, description))
}

/// Returns the report's JSON, and writes its page to `out`.
#[pyfunction]
pub fn report(
    py: Python<'_>,
    files: Vec<(PathBuf, TrackOptions)>,
    out: Option<PathBuf>,
    adapter: Option<String>,
) -> PyResult<String> {
    let mut report = stormo::Report::default();
    for (path, options) in files {
        let added = call(py, || report.add(&gpu(adapter.clone())?, &path, &options.into()));
        added.map_err(|error| of_reading(py, &path, error))?;
    }
    call(py, || out.map_or(Ok(()), |out| report.save(out)))?;
    Ok(report.to_json())
}

#[pyfunction]
pub fn analyze(
    py: Python<'_>,
    path: PathBuf,
    options: TrackOptions,
    adapter: Option<String>,
) -> PyResult<Bound<'_, PyDict>> {
    let measures = call(py, || stormo::analyze(&gpu(adapter)?, &path, &options.into()));
    arrays::columns(py, measures.map_err(|error| of_reading(py, &path, error))?)
}
