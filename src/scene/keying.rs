//! Makes keys in time from what the user does in the viewer.

use toml::Value;

use super::{Camera, Scene, Section};
use crate::error::{Error, Result};

/// Adds each setting in a part of a scene's table, by a path that names one entry of a list.
fn list_paths(path: &str, value: &Value, paths: &mut Vec<String>) {
    let within = |name: &dyn std::fmt::Display| format!("{path}{}{name}", if path.is_empty() { "" } else { "." });
    match value {
        Value::Table(table) => table.iter().for_each(|(key, inner)| list_paths(&within(key), inner, paths)),
        Value::Array(entries) if entries.iter().any(Value::is_table) => {
            entries.iter().enumerate().for_each(|(index, entry)| list_paths(&within(&index), entry, paths));
        }
        _ => paths.push(path.into()),
    }
}

impl Scene {
    /// The scene with its keyed settings as they are at a time. `with_edit_at` takes it back once it has been edited.
    pub(crate) fn shown_at(&self, seconds: f64) -> Self {
        Self { keys: self.keys.clone(), ..self.at(seconds) }
    }

    /// Takes in an edit of `shown_at`. A keyed setting that was changed gets a key at that time.
    pub(crate) fn with_edit_at(&self, seconds: f64, mut edited: Self) -> Result<Self> {
        let shown = self.at(seconds);
        for path in self.curves().into_keys() {
            let table = path.split('.').next().unwrap_or_default();
            if edited.entry_names(table).len() < self.entry_names(table).len() {
                return Err(Error::option(format!("{path} is keyed; remove its keys first")));
            }
            if let Some(value) = edited.value_at(&path).filter(|value| Some(value) != shown.value_at(&path).as_ref()) {
                edited.set_at(seconds as f32, &path, value);
            }
            self.value_at(&path).map_or(Ok(()), |start| edited.set_value(&path, &start))?;
        }
        Ok(edited)
    }

    /// Keys each setting that is keyed already, and each that differs from `before`. If `before` was keyed at a time,
    /// those settings keep its values until then.
    pub(crate) fn key_settings(&mut self, seconds: f64, before: &Self, keyed_at: Option<f32>) -> Result<()> {
        let (now, keyed) = (self.at(seconds), Vec::from_iter(self.curves().into_keys()));
        let mut paths = Vec::new();
        list_paths("", &Value::Table(now.to_table()), &mut paths);
        for path in paths.into_iter().filter(|path| !path.starts_with("camera.") && path != "look.highlight") {
            let Some((value, old)) = now.value_at(&path).zip(before.value_at(&path)) else { continue };
            let is_new = !keyed.contains(&path);
            if is_new && (value == old || self.why_not_keyed(&path, &value).is_some()) {
                continue;
            }
            if let Some(time) = keyed_at.filter(|_| is_new) {
                self.set_value(&path, &old)?;
                self.set_at(time, &path, old);
            }
            self.set_at(seconds as f32, &path, value);
        }
        Ok(())
    }

    /// Keys a view. The first view that is keyed holds from the start.
    pub(crate) fn key_view(&mut self, seconds: f64, mut view: Camera) -> Result<()> {
        if self.camera.file.is_some() {
            return Ok(());
        }
        if self.is_keyed("camera.distance") && view.view != self.camera.view {
            let first = self.camera.view.word();
            return Err(Error::option(format!("keys cannot cut to another kind of view; go back to `{first}`")));
        }
        // It turns the short way round, if the range allows.
        let turns = ((self.at(seconds).camera.yaw - view.yaw) / 360.0).round();
        view.yaw = Some(view.yaw + 360.0 * turns).filter(|yaw| yaw.abs() <= 360.0).unwrap_or(view.yaw);
        (self.camera.view, self.camera.ride, self.camera.orbit) = (view.view, view.ride, 0.0);
        let mut keys = vec!["distance", "fov", "follow"];
        keys.extend(["yaw", "pitch"].into_iter().filter(|_| !self.world.is_flat()));
        keys.extend((!view.follow).then_some("target"));
        for key in keys {
            let (path, value) = (format!("camera.{key}"), Camera::value(&view, key).expect("it is never left out"));
            if !self.is_keyed(&path) {
                self.set_value(&path, &value)?;
            }
            self.set_at(seconds as f32, &path, value);
        }
        Ok(())
    }

    /// The scene's camera, changed to a view in all that its keys and its file leave free.
    pub(crate) fn camera_seeing(&self, mut view: Camera) -> Camera {
        if self.camera.file.is_some() {
            return Camera { start: view.start, ..self.camera.clone() };
        }
        for setting in Camera::SETTINGS.iter().filter(|setting| self.is_keyed(&format!("camera.{}", setting.key))) {
            (setting.copy)(&mut view, &self.camera);
        }
        if self.is_keyed("camera.target") && !self.is_keyed("camera.follow") {
            view.follow = false;
        }
        view
    }
}

#[test]
fn settings_that_changed_between_two_keys_go_from_the_one_to_the_other() {
    let opened = Scene::default();
    let mut scene = opened.clone();
    scene.key_settings(1.0, &opened, None).unwrap();
    scene.key_view(1.0, Camera { yaw: 170.0, distance: 5.0, ..Camera::default() }).unwrap();
    let before = scene.clone();
    (scene.species[0].jitter, scene.species[0].count) = (3.0, 50);
    scene.key_settings(3.0, &before, Some(1.0)).unwrap();
    scene.key_view(3.0, Camera { yaw: -170.0, distance: 7.0, ..Camera::default() }).unwrap();
    scene.check().unwrap();
    let at = |scene: &Scene, time: f64| (scene.at(time).species[0].jitter, scene.at(time).camera.yaw);
    assert_eq!(
        [0.0, 1.0, 2.0, 3.0].map(|time| at(&scene, time)),
        [(1.0, 170.0), (1.0, 170.0), (2.0, 180.0), (3.0, 190.0)]
    );

    let mut shown = scene.shown_at(2.0);
    assert_eq!(scene.with_edit_at(2.0, shown.clone()).unwrap(), scene);
    shown.species[0].jitter = 9.0;
    let edited = scene.with_edit_at(2.0, shown).unwrap();
    assert_eq!([0.0, 2.0, 3.0].map(|time| at(&edited, time).0), [1.0, 9.0, 3.0]);
}
