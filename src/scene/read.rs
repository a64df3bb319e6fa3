//! Reads a scene file.

use std::io::Read;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::key_error::{Checked, KeyError};
use super::rule::ReadFile;
use super::{FORMAT, MAX_GOALS, MAX_KEYS, MAX_OBSTACLES, MAX_PREDATORS, MAX_RULES, MAX_SPECIES, MAX_VORTICES};
use super::{Rule, Run, Scene, Section};
use crate::error::{Error, Result};
use crate::message::{brief, suggest};
use crate::text::decoded;

pub(super) const MAX_FILE_BYTES: u64 = 1 << 20;
pub(super) const TOO_LONG: &str = "a scene file may hold at most 1 MiB; is this one?";

pub(crate) fn read_text(path: &Path) -> std::result::Result<String, String> {
    text_of(std::fs::File::open(path).map_err(|error| error.to_string())?)
}

pub(super) fn text_of(file: impl Read) -> std::result::Result<String, String> {
    let mut text = String::new();
    let length = decoded(file).take(MAX_FILE_BYTES + 1).read_to_string(&mut text).map_err(|error| error.to_string())?;
    if length as u64 > MAX_FILE_BYTES { Err(TOO_LONG.into()) } else { Ok(text) }
}

/// Reads a rule's file, whose path counts from `folder`.
pub(super) fn read_code(folder: &Path, path: &Path) -> std::result::Result<(PathBuf, String), String> {
    let path = folder.join(path);
    // Reading a pipe might never end.
    let text = match path.metadata() {
        Ok(about) if !about.is_file() => Err("it is a folder or a device".into()),
        _ => read_text(&path),
    };
    text.map(|text| (path.clone(), text)).map_err(|why| format!("{}: {why}; check the path", path.display()))
}

/// A scene, with a fact about its source that is no part of the scene itself.
pub(crate) struct LoadedScene {
    pub scene: Scene,
    /// Whether the user chose the number of boids. If not, the viewer may lower it on a software adapter.
    pub is_count_chosen: bool,
}

impl LoadedScene {
    /// The counts of a built-in scene are Stormo's choice rather than the user's.
    pub fn built_in(name: &str) -> Result<Self> {
        Ok(Self { scene: Scene::built_in(name)?, is_count_chosen: false })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let text = read_text(path).map_err(|why| Error::file(format!("{}: {why}", path.display())))?;
        let mut loaded =
            Self::from_file(&text, path).map_err(|why| Error::scene(format!("{}: {why}", path.display())))?;
        loaded.scene.anchor_models(path.parent().unwrap_or(path));
        Ok(loaded)
    }

    fn from_file(text: &str, path: &Path) -> Result<Self> {
        Self::with_files(text, &|file| read_code(path.parent().unwrap_or(path), file))
    }

    pub fn from_toml(text: &str) -> Result<Self> {
        Self::from_file(text, Path::new(""))
    }

    pub(super) fn with_files(text: &str, read_file: ReadFile<'_>) -> Result<Self> {
        let table: Table = text.parse().map_err(|error: toml::de::Error| Error::scene(brief(&error.to_string())))?;
        let scene = from_table(&table, read_file).map_err(|error| Error::scene(error.in_text(text)))?;
        let species = table.get("species").map(as_list).unwrap_or_default();
        Ok(Self { scene, is_count_chosen: species.iter().any(|entry| entry.get("count").is_some()) })
    }
}

impl Scene {
    /// Reads a scene file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(LoadedScene::open(path.as_ref())?.scene)
    }

    /// Reads the text of a scene file.
    pub fn from_toml(text: &str) -> Result<Self> {
        Ok(LoadedScene::from_toml(text)?.scene)
    }

    /// Adds the file and the line to an error from `check`, if the file has that same error without any overrides.
    pub(crate) fn locate_error(path: &Path, error: Error) -> Error {
        let located = || {
            // A pipe cannot be read again.
            if !path.is_file() {
                return None;
            }
            let text = read_text(path).ok()?;
            let found = LoadedScene::from_file(&text, path).ok()?.scene.find_error().err()?;
            (found.to_string() == error.to_string()).then(|| format!("{}: {}", path.display(), found.in_text(&text)))
        };
        located().map_or(error, Error::scene)
    }
}

fn from_table(table: &Table, read_file: ReadFile<'_>) -> Checked<Scene> {
    if let Some(format) = table.get("format").filter(|format| format.as_integer() != Some(FORMAT)) {
        let is_newer = format.as_integer().is_some_and(|format| format > FORMAT);
        let advice = if is_newer { "a newer one may read it".into() } else { format!("write `format = {FORMAT}`") };
        let why = format!("this version of Stormo reads format {FORMAT}, not {format}; {advice}");
        return Err(KeyError::new(why).under("format"));
    }
    let base = table.get("base").map(|name| {
        let name = name.as_str().map_or_else(|| name.to_string(), str::to_owned);
        Scene::built_in(&name).map_err(|error| KeyError::new(error.to_string()).under("base"))
    });
    let has_base = base.is_some();
    let mut scene = base.transpose()?.unwrap_or_default();
    for (key, value) in table {
        let assigned = match key.as_str() {
            "rule" => merge_rules(&mut scene.rules, value, read_file),
            _ => assign_top(&mut scene, key, value, has_base),
        };
        assigned.map_err(|error| error.under(key))?;
    }
    Ok(scene)
}

fn assign_top(scene: &mut Scene, key: &str, value: &Value, has_base: bool) -> Checked<()> {
    match key {
        "format" | "base" => Ok(()),
        "species" => {
            let entries = entries(value, MAX_SPECIES)?;
            if entries.is_empty() {
                return Err(KeyError::new("a scene needs a species; for no boids, give it `count = 0`"));
            }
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
        "key" => {
            // Keys have no names, and one merged into the base's by its position would be of another time.
            scene.keys.clear();
            merge_or_clear(&mut scene.keys, value, MAX_KEYS)
        }
        _ if Run::setting(key).is_ok() => scene.run.assign(key, value).map_err(KeyError::new),
        _ => {
            let assign = table_named(key).map_err(KeyError::new)?;
            assign_all(value, |key, value| assign(scene, key, value))
        }
    }
}

type Assign = fn(&mut Scene, &str, &Value) -> std::result::Result<(), String>;

/// The tables that a scene has one of.
const TABLES: [(&str, Assign); 8] = [
    ("world", |scene, key, value| scene.world.assign(key, value)),
    ("ground", |scene, key, value| scene.ground.assign(key, value)),
    ("flow", |scene, key, value| scene.flow.assign(key, value)),
    ("pheromone", |scene, key, value| scene.pheromone.assign(key, value)),
    ("evolution", |scene, key, value| scene.evolution.assign(key, value)),
    ("camera", |scene, key, value| scene.camera.assign(key, value)),
    ("look", |scene, key, value| scene.look.assign(key, value)),
    ("measures", |scene, key, value| scene.measures.assign(key, value)),
];

pub(super) fn table_named(name: &str) -> std::result::Result<Assign, String> {
    TABLES.into_iter().find_map(|(own, assign)| (own == name).then_some(assign)).ok_or_else(|| {
        let mut keys = vec!["format", "base", "species", "rule", "predator", "obstacle", "goal", "vortex", "key"];
        keys.extend(Run::SETTINGS.iter().map(|setting| setting.key).chain(TABLES.map(|(own, _)| own)));
        format!("no such key; {}", suggest(name, &keys))
    })
}

fn assign_all(value: &Value, mut assign: impl FnMut(&str, &Value) -> std::result::Result<(), String>) -> Checked<()> {
    let table = value.as_table().ok_or_else(|| KeyError::new("must be a table of keys, under a [heading]"))?;
    table.iter().try_for_each(|(key, value)| assign(key, value).map_err(|why| KeyError::new(why).under(key)))
}

/// A list's entries. `[species]` is as clear as a single `[[species]]`, so a lone table counts as a list of one.
fn as_list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn entries(value: &Value, most: usize) -> Checked<&[Value]> {
    let entries = as_list(value);
    if entries.len() > most { Err(too_many(most)) } else { Ok(entries) }
}

fn too_many(most: usize) -> KeyError {
    KeyError::new(format!("a scene may have at most {most} of these, its base's included"))
}

/// An empty list removes the base's entries.
fn merge_or_clear<S: Section>(list: &mut Vec<S>, value: &Value, most: usize) -> Checked<()> {
    let entries = entries(value, most)?;
    if entries.is_empty() {
        list.clear();
    }
    merge(list, entries, most, |_| None)
}

fn merge<S: Section>(
    list: &mut Vec<S>,
    entries: &[Value],
    most: usize,
    position_of: impl Fn(&Value) -> Option<usize>,
) -> Checked<()> {
    merge_by(list, entries, most, position_of, |section, entry| {
        assign_all(entry, |key, value| section.assign(key, value))
    })
}

/// Applies a file's entries to the base scene's list. A named entry changes the base's entry of that name, and an
/// unnamed one changes the base's next entry. An entry that matches none is added.
fn merge_by<S: Section>(
    list: &mut Vec<S>,
    entries: &[Value],
    most: usize,
    position_of: impl Fn(&Value) -> Option<usize>,
    apply: impl Fn(&mut S, &Value) -> Checked<()>,
) -> Checked<()> {
    let mut unnamed = 0..list.len();
    for (index, entry) in entries.iter().enumerate() {
        let position = entry.get("name").map_or_else(|| unnamed.next(), &position_of).unwrap_or_else(|| {
            list.push(S::default());
            list.len() - 1
        });
        apply(&mut list[position], entry).map_err(|error| error.under(index))?;
    }
    if list.len() > most { Err(too_many(most)) } else { Ok(()) }
}

/// An empty list removes the base's rules.
fn merge_rules(rules: &mut Vec<Rule>, value: &Value, read_file: ReadFile<'_>) -> Checked<()> {
    let entries = entries(value, MAX_RULES)?;
    if entries.is_empty() {
        rules.clear();
    }
    let names: Vec<String> = rules.iter().map(|rule| rule.name.clone()).collect();
    let named = |name: &Value| names.iter().position(|known| name.as_str() == Some(known));
    merge_by(rules, entries, MAX_RULES, named, |rule, entry| {
        let [has_code, has_file] = ["code", "file"].map(|key| entry.get(key).is_some());
        if has_code && has_file {
            return Err(KeyError::new("the rule has its `code` already; give only one of the two").under("file"));
        }
        // The base's code reads no setting but its own, so another name can only be a slip.
        let keeps_code = !has_code && !has_file && !rule.code.0.is_empty();
        if let Some(settings) = entry.get("settings").filter(|_| keeps_code) {
            assign_all(settings, |name, value| rule.set_known(name, value)).map_err(|error| error.under("settings"))?;
        }
        assign_all(entry, |key, value| rule.change(key, value, read_file))
    })
}

#[test]
fn only_a_count_in_the_users_own_text_is_a_chosen_count() {
    let [inherited, own] = ["base = 'sandbox'", "base = 'sandbox'\nspecies.count = 40"].map(LoadedScene::from_toml);
    let loaded = [LoadedScene::built_in("sandbox"), inherited, own];
    assert_eq!(loaded.map(|loaded| loaded.unwrap().is_count_chosen), [false, false, true]);
}
