//! What a scene's keys in time must satisfy.

use toml::Value;

use super::key_error::{Checked, KeyError};
use super::keys::{Curve, Ease, MAX_KEYS};
use super::{Scene, Start};

/// What a run starts from, or is built for. The entry of a list is left out of each path.
const FIXED: [&str; 13] = [
    "seed",
    "rate",
    "world.dimensions",
    "species.count",
    "species.start_density",
    "obstacle.inside",
    "pheromone.resolution",
    "evolution.population_limit",
    "look.trails",
    "camera.ride",
    "camera.start",
    "camera.heading",
    "camera.tilt",
];

/// Whether two values have the same number of items, at every depth.
fn have_one_shape(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| have_one_shape(one, other))
        }
        _ => !one.is_array() && !other.is_array(),
    }
}

fn is_number_or_switch(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_number_or_switch),
        _ => value.is_float() || value.is_integer() || value.is_bool(),
    }
}

impl Scene {
    pub(super) fn check_keys(&self) -> Checked<()> {
        if self.keys.len() > MAX_KEYS {
            return Err(
                KeyError::new(format!("a scene may have at most {MAX_KEYS} of these; remove some")).under("key")
            );
        }
        let mut trial = self.without_keys();
        for (index, key) in self.keys.iter().enumerate() {
            for (path, value) in &key.set.0 {
                let checked = trial.assign(path, value).and_then(|()| {
                    let refusal = self.single_keys(path).iter().find_map(|single| self.why_not_keyed(single, value));
                    refusal.map_or(Ok(()), Err)
                });
                checked.map_err(|why| KeyError::new(why).under(path).under("set").under(index).under("key"))?;
            }
        }
        for (index, key) in self.keys.iter().enumerate() {
            let refusal = |why: KeyError| KeyError::new(format!("at {} s, {why}", key.time)).under(index).under("key");
            self.at(key.time.into()).check_values().map_err(refusal)?;
        }
        self.check_camera_keys().map_err(|why| KeyError::new(why).under("key"))
    }

    /// `path` names one setting, and `value` is one that it allows.
    pub(super) fn why_not_keyed(&self, path: &str, value: &Value) -> Option<String> {
        let parts: Vec<&str> = path.split('.').collect();
        let (entry, general) = match parts[..] {
            [table, entry, key] => (entry.parse::<usize>().ok(), format!("{table}.{key}")),
            _ => (None, path.to_owned()),
        };
        let is_source = || entry.is_some_and(|entry| self.species[entry].start == Start::Source);
        let why = if parts[0] == "key" || !is_number_or_switch(value) {
            "a key can set only a number, a vector or a switch; set this outside the keys"
        } else if FIXED.contains(&general.as_str()) || general == "species.start_center" && !is_source() {
            "it cannot change in the middle of a run; set it outside the keys"
        } else {
            match self.value_at(path) {
                None => "the scene gives it no value to start from; give it one outside the keys",
                Some(start) if !have_one_shape(&start, value) => "it must keep as many points as the scene gives it",
                Some(_) => return None,
            }
        };
        Some(why.into())
    }

    /// Refuses a key that another of the camera's settings would leave with no effect.
    fn check_camera_keys(&self) -> Result<(), String> {
        let (camera, curves) = (&self.camera, self.curves());
        let is_keyed = |key: &str| curves.contains_key(&format!("camera.{key}"));
        let moved = ["yaw", "pitch", "distance", "target", "fov", "orbit"].into_iter().find(|key| is_keyed(key));
        let turned = ["yaw", "pitch", "orbit"].into_iter().find(|key| is_keyed(key));
        if let Some(key) = moved.filter(|_| camera.file.is_some()) {
            Err(format!("camera.{key} is set by camera.file; remove the one or the other"))
        } else if let Some(key) = turned.filter(|_| self.world.is_flat()) {
            Err(format!("camera.{key} has no effect, since a 2D world is seen from the front; remove it"))
        } else if is_keyed("yaw") && (camera.orbit != 0.0 || is_keyed("orbit")) {
            Err("camera.orbit has no effect while camera.yaw is keyed; set it to 0".into())
        } else if is_keyed("target") && camera.follow && !is_keyed("follow") {
            Err("camera.target has no effect while the camera follows the flock; set camera.follow = false".into())
        } else if curves.get("camera.distance").is_some_and(|curve| eases_through_zero(camera.distance, curve)) {
            Err("a camera.distance of 0 picks one to suit, so no key can ease from or to it; give a distance".into())
        } else {
            Ok(())
        }
    }
}

fn eases_through_zero(start: f32, Curve(points): &Curve<'_>) -> bool {
    let mut was_zero = start == 0.0;
    points.iter().any(|(key, value)| {
        let is_zero = super::setting::number_in(value) == Some(0.0);
        std::mem::replace(&mut was_zero, is_zero) != is_zero && key.ease != Ease::Step && key.time > 0.0
    })
}

#[test]
fn a_key_that_could_not_act_is_refused_by_name() {
    let cases = [
        ("species.count = 9", "species.count: it cannot change in the middle of a run"),
        ("rate = 30", "rate: it cannot change"),
        ("species.start_center = [1, 0, 0]", "species.start_center: it cannot change"),
        ("species.neighbors = 'nearest'", "species.neighbors: a key can set only a number"),
        ("species.cohesoin = 1", "did you mean `cohesion`"),
        ("species.cohesion = -1", "species.cohesion: must be a number from 0"),
        ("goal.weight = 1", "goal.weight: the scene has none"),
        ("predator.stop = 3", "predator.stop: the scene gives it no value"),
        ("species.min_speed = 99", "at 2 s, species.sardine.min_speed"),
        ("camera.target = [1, 0, 0]", "camera.follow = false"),
        ("camera.distance = 5", "camera.distance of 0"),
    ];
    for (assignment, words) in cases {
        let scene = Scene::from_toml(&format!("[[key]]\ntime = 2\nset = {{ {assignment} }}")).unwrap();
        let refusal = scene.check().unwrap_err().to_string();
        assert!(refusal.starts_with("key") && refusal.contains(words), "{refusal}");
    }
}
