//! Keys in time: settings that change as the run goes on.

use std::collections::BTreeMap;

use toml::Value;

use super::Scene;
use super::sections::TIME;
use super::setting::{Kind, Range, Section, Setting, UNBOUNDED, choice, number_in, section};

pub(crate) const MAX_KEYS: usize = 1000;
/// The tables whose keys only look at a run, and cannot change it.
const DISPLAY_TABLES: [&str; 3] = ["camera.", "look.", "measures."];

choice!(Ease { Smooth = "smooth", Linear = "linear", Step = "step" });

/// Dotted paths as `--set` takes them, each with its value.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Assignments(pub Vec<(String, Value)>);

section! {
    Key {
        /// When the values are reached. It counts from the end of the warm-up.
        ["Time of the key"] time: f32 = 0.0, "s", TIME;
        /// How each value arrives from its key before, or from the scene's own value at time 0.
        ["Easing"] ease: Ease = Ease::Smooth;
        /// The settings, named as in --set, and their values at that time.
        set: Assignments = Assignments::default();
    }
}

impl Assignments {
    /// TOML reads a dotted name with no quotes as tables within tables.
    fn add_all(&mut self, prefix: &str, table: &toml::Table) {
        for (name, value) in table {
            let path = format!("{prefix}{}", name.trim());
            match value {
                Value::Table(inner) => self.add_all(&format!("{path}."), inner),
                _ => self.put(&path, value.clone()),
            }
        }
    }

    /// Of two paths that name one setting, the later wins, so this one goes last.
    fn put(&mut self, path: &str, value: Value) {
        self.0.retain(|(own, _)| own != path);
        self.0.push((path.into(), value));
    }
}

impl Kind for Assignments {
    fn allowed(_: &Range) -> String {
        r#"a table, such as { "species.goal" = 0, "camera.yaw" = 90 }"#.into()
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        let mut assignments = Self::default();
        assignments.add_all("", value.as_table()?);
        Some(assignments)
    }

    fn to_toml(&self) -> Option<Value> {
        Some(Value::Table(self.0.iter().cloned().collect()))
    }
}

impl Ease {
    /// How far a value has come, after a share of the time from one key to the next.
    fn progress(self, share: f64) -> f64 {
        match self {
            Self::Smooth => share * share * (3.0 - 2.0 * share),
            Self::Linear => share,
            Self::Step => 0.0,
        }
    }
}

/// A switch has no values in between, and keeps to `from`.
fn between(from: &Value, to: &Value, progress: f64, is_whole: bool) -> Value {
    if let (Value::Array(from), Value::Array(to)) = (from, to) {
        return Value::Array(from.iter().zip(to).map(|(from, to)| between(from, to, progress, is_whole)).collect());
    }
    let Some((from, to)) = number_in(from).zip(number_in(to)) else { return from.clone() };
    let number = (from + progress * (to - from)).clamp(from.min(to), from.max(to));
    Value::Float(if is_whole { number.round() } else { number })
}

/// The keys of one setting, in order of time, each with the setting's value there.
pub(super) struct Curve<'a>(pub Vec<(&'a Key, &'a Value)>);

impl Curve<'_> {
    /// `start` is the scene's own value.
    fn at(&self, time: f32, start: &Value) -> Value {
        let next = self.0.partition_point(|(key, _)| key.time <= time);
        let (earlier_time, earlier) =
            next.checked_sub(1).map_or((0.0, start), |last| (self.0[last].0.time, self.0[last].1));
        let Some((key, later)) = self.0.get(next) else { return earlier.clone() };
        let share = f64::from(time - earlier_time) / f64::from(key.time - earlier_time);
        between(earlier, later, key.ease.progress(share), start.is_integer())
    }
}

fn is_display(path: &str) -> bool {
    DISPLAY_TABLES.iter().any(|table| path.starts_with(table))
}

/// Whether a number, a vector or a switch is 0 or false.
fn is_off(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_off),
        _ => value.as_bool() == Some(false) || number_in(value) == Some(0.0),
    }
}

impl Scene {
    /// For each setting that is keyed, by a path that names one entry of a list.
    pub(super) fn curves(&self) -> BTreeMap<String, Curve<'_>> {
        let mut keys: Vec<&Key> = self.keys.iter().collect();
        keys.sort_by(|one, other| one.time.total_cmp(&other.time));
        let mut curves = BTreeMap::new();
        for key in keys {
            for (path, value) in &key.set.0 {
                for single in self.single_keys(path) {
                    let Curve(points) = curves.entry(single).or_insert(Curve(Vec::new()));
                    points.pop_if(|(last, _)| last.time == key.time);
                    points.push((key, value));
                }
            }
        }
        curves
    }

    /// The settings that hold at a time, as a scene with no keys.
    pub(crate) fn at(&self, seconds: f64) -> Self {
        let mut scene = self.without_keys();
        for (path, curve) in self.curves() {
            // `check` refuses the keys that this skips.
            if let Some(start) = self.value_at(&path) {
                _ = scene.assign(&path, &curve.at(seconds.max(0.0) as f32, &start));
            }
        }
        scene
    }

    pub(super) fn without_keys(&self) -> Self {
        Self { keys: Vec::new(), ..self.clone() }
    }

    /// The scene with each feature of the animals on that a key will turn on. Columns and bodies are chosen by it, since
    /// they must last for the whole run.
    pub(crate) fn with_keyed_features(&self) -> Self {
        let mut scene = self.clone();
        for (path, Curve(points)) in self.curves() {
            let is_scenery = ["obstacle.", "ground.", "goal."].iter().any(|table| path.starts_with(table));
            let turned_on = points.into_iter().map(|(_, value)| value).find(|value| !is_off(value));
            if !is_scenery && !is_display(&path) && self.value_at(&path).as_ref().is_some_and(is_off) {
                _ = turned_on.map(|value| scene.assign(&path, value));
            }
        }
        scene
    }

    /// Whether the camera's lens ever blurs what is out of focus.
    pub(crate) fn has_depth_of_field(&self) -> bool {
        let is_keyed_open = |Curve(points): &Curve<'_>| points.iter().any(|(_, value)| !is_off(value));
        self.camera.aperture > 0.0 || self.curves().get("camera.aperture").is_some_and(is_keyed_open)
    }

    /// The time of the last key that sets a path which starts so, if there is any.
    pub(crate) fn last_key_time(&self, path_start: &str) -> Option<f32> {
        let is_wanted = |key: &&Key| key.set.0.iter().any(|(path, _)| path.starts_with(path_start));
        self.keys.iter().filter(is_wanted).map(|key| key.time).reduce(f32::max)
    }

    /// Whether some key in time sets any of the settings that a path names.
    pub(crate) fn is_keyed(&self, path: &str) -> bool {
        let curves = self.curves();
        self.single_keys(path).iter().any(|single| curves.contains_key(single))
    }

    /// A setting to which another scene gives a new value at time 0, though the same keys go on to set it.
    pub(crate) fn overruled_change(&self, other: &Self) -> Option<String> {
        self.curves().into_keys().find(|path| self.keys == other.keys && self.value_at(path) != other.value_at(path))
    }

    /// Gives a setting a value at a time, in the key that is there or in a new one.
    #[cfg(feature = "viewer")]
    pub(super) fn set_at(&mut self, time: f32, path: &str, value: Value) {
        let index = self.keys.iter().rposition(|key| key.time == time).unwrap_or_else(|| {
            let index = self.keys.iter().position(|key| key.time > time).unwrap_or(self.keys.len());
            self.keys.insert(index, Key { time, ..Key::default() });
            index
        });
        self.keys[index].set.put(path, value);
    }

    /// This scene's keys on the run, with another's keys on how it is looked at.
    pub(super) fn keys_with_display_of(&self, other: &Self) -> Vec<Key> {
        let part = |scene: &Self, wants_display: bool| -> Vec<Key> {
            let mut keys = scene.keys.clone();
            keys.iter_mut().for_each(|key| key.set.0.retain(|(path, _)| is_display(path) == wants_display));
            keys.into_iter().filter(|key| !key.set.0.is_empty()).collect()
        };
        if part(self, false) == part(other, false) {
            return other.keys.clone();
        }
        [part(self, false), part(other, true)].concat()
    }

    /// Changes each key's values as `change` would change the scene's own.
    pub(super) fn change_keyed_values(&mut self, change: impl Fn(&mut Self)) {
        let bare = self.without_keys();
        for key in &mut self.keys {
            let mut scene = bare.clone();
            key.set.0.iter().for_each(|(path, value)| _ = scene.assign(path, value));
            let before = scene.clone();
            change(&mut scene);
            for (path, value) in &mut key.set.0 {
                let single = &bare.single_keys(path)[0];
                let changed = scene.value_at(single).filter(|new| Some(new) != before.value_at(single).as_ref());
                *value = changed.unwrap_or(value.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keyed(keys: &str) -> Scene {
        let scene = Scene::from_toml(&format!("base = 'two-species'\nspecies.cohesion = 1\nkey = [{keys}]")).unwrap();
        scene.check().map(|()| scene).unwrap()
    }

    #[test]
    fn a_value_is_exact_at_its_keys_and_eased_between_them() {
        let scene = keyed(
            "{ time = 3, ease = 'step', set = { species.0.cohesion = 0.7 } },
             { time = 0.1, ease = 'linear', set = { 'species.0.cohesion' = 0.3 } },
             { time = 2.1, set = { 'species.0.cohesion' = 4.3 } }",
        );
        let cohesion = |time: f64| scene.at(time).species[0].cohesion;
        assert_eq!([0.0, 6.0 / 60.0, 2.1, 2.99, 3.0, 99.0].map(cohesion), [1.0, 0.3, 4.3, 4.3, 0.7, 0.7]);
        assert!((cohesion(0.025) - 0.825).abs() < 1e-6 && (cohesion(0.6) - 0.925).abs() < 1e-6);
        assert_eq!(scene.at(1.0).species[1], scene.species[1]);
    }

    #[test]
    fn vectors_glide_whole_numbers_stay_whole_and_switches_flip_at_their_key() {
        let scene = keyed(
            "{ time = 2, ease = 'linear', set = { flow.current = [2, 4, 0], species.nearest = 12, predator.enabled = true } }",
        );
        let (halfway, end) = (scene.at(1.0), scene.at(2.0));
        assert_eq!((halfway.flow.current, halfway.species[1].nearest), ([1.0, 2.0, 0.0], 10));
        assert!(!halfway.has_predators() && end.has_predators());
        assert!(scene.with_keyed_features().has_predators() && scene.with_keyed_features().has_flow());
        assert_eq!(Scene::from_toml(&scene.to_toml()).unwrap(), scene);
    }

    #[test]
    fn a_key_on_the_camera_does_not_change_the_run_and_keyed_lengths_grow_with_the_count() {
        let plain = keyed("{ time = 1, set = { species.jitter = 2 } }");
        let mut filmed = keyed("{ time = 1, set = { species.jitter = 2, camera.focus = 5 } }");
        assert!(plain.with_display_of(&filmed) == filmed && keyed("").with_display_of(&filmed) != filmed);
        filmed.set_count(4 * filmed.count()).unwrap();
        assert_eq!((filmed.at(1.0).camera.focus, filmed.at(1.0).species[0].jitter), (10.0, 2.0));
    }
}
