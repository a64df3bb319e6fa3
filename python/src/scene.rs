//! A scene, which never changes: each edit gives another.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::errors::{exception, of_reading};

#[pyclass(frozen, eq, module = "stormo._native")]
#[derive(PartialEq)]
pub struct Scene(pub stormo::Scene);

/// Each of `keys` has its value as TOML.
pub fn with_keys(scene: &stormo::Scene, keys: &[(String, String)]) -> Result<stormo::Scene, stormo::Error> {
    let mut scene = scene.clone();
    keys.iter().try_for_each(|(key, value)| scene.set(key, value))?;
    Ok(scene)
}

#[pymethods]
impl Scene {
    #[staticmethod]
    fn named(py: Python<'_>, name: &str) -> PyResult<Self> {
        stormo::Scene::named(name).map(Self).map_err(|error| of_reading(py, name.as_ref(), exception(error)))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        stormo::Scene::open(&path).map(Self).map_err(|error| of_reading(py, &path, exception(error)))
    }

    #[staticmethod]
    fn from_toml(text: &str) -> PyResult<Self> {
        stormo::Scene::from_toml(text).map(Self).map_err(exception)
    }

    fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    fn count(&self) -> u32 {
        self.0.count()
    }

    fn dimensions(&self) -> u32 {
        self.0.dimensions()
    }

    fn steps_in(&self, seconds: f64) -> u32 {
        self.0.steps_in(seconds)
    }

    fn with_count(&self, count: u32) -> PyResult<Self> {
        let mut scene = self.0.clone();
        scene.set_count(count).map_err(exception)?;
        Ok(Self(scene))
    }

    fn with_keys(&self, keys: Vec<(String, String)>) -> PyResult<Self> {
        with_keys(&self.0, &keys).and_then(|scene| scene.check().map(|()| Self(scene))).map_err(exception)
    }

    fn runs_like(&self, other: &Self) -> bool {
        self.0.runs_like(&other.0)
    }
}
