//! Reads a scene file.

use std::io::Read;
use std::path::Path;

use toml::{Table, Value};

use super::fault::{Checked, Fault};
use super::{FORMAT, MAX_GOALS, MAX_OBSTACLES, MAX_PREDATORS, MAX_SPECIES, MAX_VORTICES, Scene, Section};
use crate::error::{Error, Result, brief, suggest};
use crate::io::open_text;

const MAX_FILE_BYTES: u64 = 1 << 20;

pub(crate) fn read_text(path: &Path) -> std::result::Result<String, String> {
    let mut text = String::new();
    let read = open_text(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text));
    if read.map_err(|error| error.to_string())? as u64 > MAX_FILE_BYTES {
        return Err("a scene file may hold at most 1 MiB; is this one?".into());
    }
    Ok(text)
}

impl Scene {
    /// Reads a scene file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let named = |why: String| Error::Input(format!("{}: {why}", path.display()));
        let text = read_text(path).map_err(named)?;
        let mut scene = Self::from_toml(&text).map_err(|error| named(error.to_string()))?;
        scene.anchor_models(path.parent().unwrap_or(path));
        Ok(scene)
    }

    /// Reads the text of a scene file.
    pub fn from_toml(text: &str) -> Result<Self> {
        let table: Table = text.parse().map_err(|error: toml::de::Error| Error::Input(brief(&error.to_string())))?;
        from_table(&table).map_err(|fault| Error::Input(fault.in_text(text)))
    }

    /// Adds the file and the line to an error of `check`, if the file alone has that fault.
    pub(crate) fn blame(path: &Path, error: Error) -> Error {
        let located = || {
            // A pipe cannot be read again.
            let text = path.is_file().then(|| read_text(path).ok())??;
            let fault = Self::from_toml(&text).ok()?.find_fault().err()?;
            (fault.to_string() == error.to_string()).then(|| format!("{}: {}", path.display(), fault.in_text(&text)))
        };
        located().map_or(error, Error::Input)
    }
}

fn from_table(table: &Table) -> Checked<Scene> {
    if let Some(format) = table.get("format").filter(|format| format.as_integer() != Some(FORMAT)) {
        let is_newer = format.as_integer().is_some_and(|format| format > FORMAT);
        let cure = if is_newer { "a newer one may read it".into() } else { format!("write `format = {FORMAT}`") };
        let why = format!("this version of Stormo reads format {FORMAT}, not {format}; {cure}");
        return Err(Fault::new(why).under("format"));
    }
    let base = table.get("base").map(|name| {
        let name = name.as_str().map_or_else(|| name.to_string(), str::to_owned);
        Scene::built_in(&name).map_err(|error| Fault::new(error.to_string()).under("base"))
    });
    let has_base = base.is_some();
    let mut scene = base.transpose()?.unwrap_or_default();
    for (key, value) in table {
        assign_top(&mut scene, key, value, has_base).map_err(|fault| fault.under(key))?;
    }
    Ok(scene)
}

fn assign_top(scene: &mut Scene, key: &str, value: &Value, has_base: bool) -> Checked<()> {
    match key {
        "format" | "base" => Ok(()),
        "world" => assign_all(&mut scene.world, value),
        "camera" => assign_all(&mut scene.camera, value),
        "look" => assign_all(&mut scene.look, value),
        "measures" => assign_all(&mut scene.measures, value),
        "species" => {
            let entries = entries(value, MAX_SPECIES)?;
            if entries.is_empty() {
                return Err(Fault::new("a scene needs a species; for no boids, give it `count = 0`"));
            }
            scene.count_given = entries.iter().any(|entry| entry.get("count").is_some());
            if !has_base {
                scene.species.clear();
            }
            let names: Vec<String> = scene.species.iter().map(|species| species.name.clone()).collect();
            let named = |name: &Value| names.iter().position(|known| name.as_str() == Some(known));
            merge(&mut scene.species, entries, MAX_SPECIES, named)
        }
        "predator" => {
            if !has_base {
                scene.predators.clear();
            }
            merge(&mut scene.predators, entries(value, MAX_PREDATORS)?, MAX_PREDATORS, |_| None)
        }
        "obstacle" => merge_or_clear(&mut scene.obstacles, value, MAX_OBSTACLES),
        "goal" => merge_or_clear(&mut scene.goals, value, MAX_GOALS),
        "vortex" => merge_or_clear(&mut scene.vortices, value, MAX_VORTICES),
        "flow" => assign_all(&mut scene.flow, value),
        "pheromone" => assign_all(&mut scene.pheromone, value),
        "evolution" => assign_all(&mut scene.evolution, value),
        "seed" | "rate" => scene.run.assign(key, value).map_err(Fault::new),
        _ => Err(Fault::new(unknown_top_key(key))),
    }
}

pub(super) fn unknown_top_key(key: &str) -> String {
    let keys = [
        "format",
        "base",
        "seed",
        "rate",
        "world",
        "species",
        "predator",
        "obstacle",
        "goal",
        "flow",
        "vortex",
        "pheromone",
        "evolution",
        "camera",
        "look",
        "measures",
    ];
    format!("no such key; {}", suggest(key, &keys))
}

fn assign_all(section: &mut impl Section, value: &Value) -> Checked<()> {
    let table = value.as_table().ok_or_else(|| Fault::new("must be a table of keys, under a [heading]"))?;
    table.iter().try_for_each(|(key, value)| section.assign(key, value).map_err(|why| Fault::new(why).under(key)))
}

/// A list's entries. `[species]` is as clear as a single `[[species]]`, so both are taken.
fn entries(value: &Value, most: usize) -> Checked<&[Value]> {
    let entries = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    if entries.len() > most { Err(too_many(most)) } else { Ok(entries) }
}

fn too_many(most: usize) -> Fault {
    Fault::new(format!("a scene may have at most {most} of these, its base's included"))
}

/// An empty list removes the base's entries.
fn merge_or_clear<S: Section>(list: &mut Vec<S>, value: &Value, most: usize) -> Checked<()> {
    let entries = entries(value, most)?;
    if entries.is_empty() {
        list.clear();
    }
    merge(list, entries, most, |_| None)
}

/// Changes the base's entry of the same name, or with no name the base's next one; the rest are added.
fn merge<S: Section>(
    list: &mut Vec<S>,
    entries: &[Value],
    most: usize,
    position_of: impl Fn(&Value) -> Option<usize>,
) -> Checked<()> {
    let mut unnamed = 0..list.len();
    for (index, entry) in entries.iter().enumerate() {
        let position = entry.get("name").map_or_else(|| unnamed.next(), &position_of).unwrap_or_else(|| {
            list.push(S::default());
            list.len() - 1
        });
        assign_all(&mut list[position], entry).map_err(|fault| fault.under(index))?;
    }
    if list.len() > most { Err(too_many(most)) } else { Ok(()) }
}
