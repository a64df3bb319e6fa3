//! `--set`: changes one key by its dotted path.

use toml::Value;

use super::read::unknown_top_key;
use super::{Scene, Section};
use crate::error::{Error, Result, suggest};

impl Scene {
    /// Changes the key at a dotted path, as `--set KEY=VALUE` does. `value` is TOML, or a bare word.
    ///
    /// Under a list the change applies to every entry (`species.cohesion`), or to one by its name or its
    /// position from 0 (`species.sardine.cohesion`, `predator.0.speed`).
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let (key, value) = (key.trim(), value.trim());
        let value: Value = value.parse().unwrap_or_else(|_| value.into());
        self.assign(key, &value).map_err(|why| Error::Input(format!("{key}: {why}")))
    }

    fn assign(&mut self, path: &str, value: &Value) -> std::result::Result<(), String> {
        match path.split_once('.').unwrap_or((path, "")) {
            ("seed" | "rate", "") => self.run.assign(path, value),
            ("format" | "base", _) => Err("only a scene file can give this key".into()),
            ("world", key) => self.world.assign(key, value),
            ("camera", key) => self.camera.assign(key, value),
            ("look", key) => self.look.assign(key, value),
            ("measures", key) => self.measures.assign(key, value),
            ("species", rest) => {
                assign_in_list(&mut self.species, rest, value, |species| &species.name)?;
                self.count_given |= rest.rsplit('.').next() == Some("count");
                Ok(())
            }
            ("predator", rest) => assign_in_list(&mut self.predators, rest, value, |predator| predator.body.word()),
            (top, _) => Err(unknown_top_key(top)),
        }
    }
}

fn assign_in_list<S: Section>(
    list: &mut [S],
    path: &str,
    value: &Value,
    name_of: fn(&S) -> &str,
) -> std::result::Result<(), String> {
    if list.is_empty() {
        return Err("the scene has none to change; add one in a scene file".into());
    }
    let Some((which, key)) = path.rsplit_once('.') else {
        return list.iter_mut().try_for_each(|entry| entry.assign(path, value));
    };
    let names: Vec<&str> = list.iter().map(name_of).collect();
    let mut chosen: Vec<usize> = (0..names.len()).filter(|&index| names[index] == which).collect();
    if chosen.is_empty() {
        chosen.push(which.parse().ok().filter(|&index| index < names.len()).ok_or_else(|| {
            format!("no entry is `{which}`, and the last position is {}; {}", names.len() - 1, suggest(which, &names))
        })?);
    }
    chosen.into_iter().try_for_each(|index| list[index].assign(key, value))
}
