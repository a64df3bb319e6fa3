//! Changes that the command line makes to a scene.

use toml::Value;

use super::read::{read_code, table_named};
use super::{Predator, Run, Scene, Section};
use crate::error::{Error, Result};
use crate::message::suggest;

/// `--count`, `--set` and `--seed`.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    pub count: Option<u32>,
    pub set: Vec<(String, String)>,
    pub seed: Option<i64>,
}

impl Overrides {
    /// Applies the overrides, and checks the resulting scene.
    pub fn apply(&self, scene: Scene) -> Result<Scene> {
        let scene = self.apply_unchecked(scene)?;
        scene.check().map(|()| scene)
    }

    /// Whether `--set` has this key.
    pub fn sets(&self, key: &str) -> bool {
        self.set.iter().any(|(own, _)| own.trim() == key)
    }

    /// Whether `--count` or `--set` gives a number of boids.
    pub fn sets_count(&self) -> bool {
        let is_count = |key: &str| key.starts_with("species.") && key.ends_with(".count");
        self.count.is_some() || self.set.iter().any(|(key, _)| is_count(key.trim()))
    }

    /// `apply` without the check, for a scene that has more changes to come.
    pub fn apply_unchecked(&self, mut scene: Scene) -> Result<Scene> {
        if let Some(count) = self.count {
            scene.set_count(count)?;
        }
        for (key, value) in &self.set {
            scene.set(key, value).map_err(|error| Error::scene(format!("--set {error}")))?;
        }
        if self.seed.is_some() && self.sets("seed") {
            return Err(Error::option("--set seed has no effect beside --seed; give only one"));
        }
        scene.run.seed = self.seed.unwrap_or(scene.run.seed);
        Ok(scene)
    }
}

impl Scene {
    /// Changes the key at a dotted path, as `--set KEY=VALUE` does. `value` is TOML, or a bare word.
    ///
    /// Under a list the change applies to every entry (`species.cohesion`), or to one by its name or its
    /// position from 0 (`species.sardine.cohesion`, `predator.0.speed`).
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let (key, value) = (key.trim(), value.trim());
        self.set_value(key, &value.parse().unwrap_or_else(|_| value.into()))
    }

    pub(crate) fn set_value(&mut self, key: &str, value: &Value) -> Result<()> {
        self.assign(key, value).map_err(|why| Error::scene(format!("{key}: {why}")))
    }

    /// Whether the `others`, together, set all that `key` does.
    pub(crate) fn is_covered<'a>(&self, key: &str, others: impl Iterator<Item = &'a str>) -> bool {
        let covered: Vec<String> = others.flat_map(|other| self.single_keys(other)).collect();
        self.single_keys(key).iter().all(|single| covered.contains(single))
    }

    /// For each entry of a list, its name, which may be empty. It is empty for a table that is no list.
    pub(super) fn entry_names(&self, table: &str) -> Vec<&str> {
        match table {
            "species" => self.species.iter().map(|species| species.name.as_str()).collect(),
            "predator" => self.predators.iter().map(Predator::name).collect(),
            "rule" => self.rules.iter().map(|rule| rule.name.as_str()).collect(),
            "obstacle" => vec![""; self.obstacles.len()],
            "goal" => vec![""; self.goals.len()],
            "vortex" => vec![""; self.vortices.len()],
            "key" => vec![""; self.keys.len()],
            _ => Vec::new(),
        }
    }

    /// Expands a key into one for each entry that it sets: `species.fov` gives `species.0.fov` and so on.
    pub(super) fn single_keys(&self, key: &str) -> Vec<String> {
        let (table, rest) = key.trim().split_once('.').unwrap_or((key, ""));
        let names = self.entry_names(table);
        match chosen(&names, rest) {
            Ok((entries, last)) => entries.into_iter().map(|index| format!("{table}.{index}.{last}")).collect(),
            Err(_) => vec![key.trim().into()],
        }
    }

    /// The value at a path that `single_keys` gives, if the scene has one there.
    pub(super) fn value_at(&self, path: &str) -> Option<Value> {
        let Some((table, rest)) = path.split_once('.') else { return self.run.value(path) };
        let in_list = rest.split_once('.').and_then(|(index, key)| Some((index.parse::<usize>().ok()?, key)));
        match (table, in_list) {
            ("species", Some((index, key))) => self.species.get(index)?.value(key),
            ("predator", Some((index, key))) => self.predators.get(index)?.value(key),
            ("rule", Some((index, key))) => {
                self.rules.get(index)?.value("settings")?.get(key.strip_prefix("settings.")?).cloned()
            }
            ("obstacle", Some((index, key))) => self.obstacles.get(index)?.value(key),
            ("goal", Some((index, key))) => self.goals.get(index)?.value(key),
            ("vortex", Some((index, key))) => self.vortices.get(index)?.value(key),
            ("world", _) => self.world.value(rest),
            ("ground", _) => self.ground.value(rest),
            ("flow", _) => self.flow.value(rest),
            ("pheromone", _) => self.pheromone.value(rest),
            ("evolution", _) => self.evolution.value(rest),
            ("camera", _) => self.camera.value(rest),
            ("look", _) => self.look.value(rest),
            ("measures", _) => self.measures.value(rest),
            _ => None,
        }
    }

    pub(super) fn assign(&mut self, path: &str, value: &Value) -> std::result::Result<(), String> {
        match path.split_once('.').unwrap_or((path, "")) {
            (key, "") if Run::setting(key).is_ok() => self.run.assign(path, value),
            ("format" | "base", _) => Err("only a scene file can give this key".into()),
            ("species", rest) => assign_in_list(&mut self.species, rest, value, |species| &species.name),
            ("predator", rest) => assign_in_list(&mut self.predators, rest, value, Predator::name),
            ("rule", rest) => {
                let (entries, key) = chosen(&Vec::from_iter(self.rules.iter().map(|rule| rule.name.as_str())), rest)?;
                let read_file = |path: &std::path::Path| read_code("".as_ref(), path);
                entries.into_iter().try_for_each(|index| self.rules[index].change(key, value, &read_file))
            }
            ("obstacle", rest) => assign_in_list(&mut self.obstacles, rest, value, |_| ""),
            ("goal", rest) => assign_in_list(&mut self.goals, rest, value, |_| ""),
            ("vortex", rest) => assign_in_list(&mut self.vortices, rest, value, |_| ""),
            ("key", rest) => assign_in_list(&mut self.keys, rest, value, |_| ""),
            (table, key) => table_named(table)?(self, key, value),
        }
    }
}

fn assign_in_list<S: Section>(
    list: &mut [S],
    path: &str,
    value: &Value,
    name_of: fn(&S) -> &str,
) -> std::result::Result<(), String> {
    let (entries, key) = chosen(&list.iter().map(name_of).collect::<Vec<_>>(), path)?;
    entries.into_iter().try_for_each(|index| list[index].assign(key, value))
}

/// Splits a path under a list into the indices of the entries that it names and the key within them.
fn chosen<'a>(names: &[&str], path: &'a str) -> std::result::Result<(Vec<usize>, &'a str), String> {
    if names.is_empty() {
        return Err("the scene has none to change; add one in a scene file".into());
    }
    // A rule's setting is a key with a dot of its own.
    let before_last = path.rsplit_once('.').map(|(before, _)| before);
    let table = before_last.filter(|before| before.rsplit('.').next() == Some("settings") && !names.contains(before));
    let Some(dot) = table.unwrap_or(path).rfind('.') else { return Ok(((0..names.len()).collect(), path)) };
    let (which, key) = (&path[..dot], &path[dot + 1..]);
    let mut chosen: Vec<usize> = (0..names.len()).filter(|&index| names[index] == which).collect();
    if chosen.is_empty() {
        chosen.push(which.parse().ok().filter(|&index| index < names.len()).ok_or_else(|| {
            let by_name = names.iter().any(|name| !name.is_empty()).then(|| format!("; {}", suggest(which, names)));
            format!(
                "no entry is `{which}`, and the last position is {}{}",
                names.len() - 1,
                by_name.unwrap_or_default()
            )
        })?);
    }
    Ok((chosen, key))
}
