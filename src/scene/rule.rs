//! A scene's own rules: their keys, and what they must satisfy.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Value;

use super::key_error::{Checked, KeyError};
use super::setting::{Kind, Range, Section, Setting, UNBOUNDED, section};
use super::{Scene, Steering};
use crate::message::suggest;
use crate::shaders::flock::params::{MAX_USER_RULES, RULE_SETTING_VECTORS};
use crate::shaders::user_rule::{self, CheckedRule, Mistake};

pub(crate) const MAX_RULES: usize = MAX_USER_RULES as usize;
const MAX_SETTINGS: usize = 4 * RULE_SETTING_VECTORS as usize;
const MAX_CODE_BYTES: usize = 32 << 10;
pub(crate) const SETTING_RANGE: Range = -1e30..=1e30;

/// WGSL.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Code(pub Arc<str>);

/// Where a rule's code was read from. A scene is written with the code in its place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CodeFile(pub PathBuf);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Names(pub Vec<String>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NamedNumbers(pub Vec<(String, f32)>);

section! {
    Rule {
        /// Names the rule in --set, in messages and on its arrow.
        name: String = "rule".into(), "", 1.0..=100.0;
        /// In place of `code`: a file that holds it. Its path counts from the scene file's folder.
        file: Option<CodeFile> = None;
        /// The names of the species that it steers. With none given, it steers all.
        species: Option<Names> = None;
        /// The numbers that its code reads, as `settings.NAME`.
        settings: NamedNumbers = NamedNumbers::default(), "", SETTING_RANGE;
        /// Its functions `see`, `steer` and `remember`.
        code: Code = Code::default();
    }
}

impl Kind for Code {
    fn allowed(_: &Range) -> String {
        format!("WGSL of up to {} KiB", MAX_CODE_BYTES >> 10)
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        value.as_str().map(|text| Self(text.replace("\r\n", "\n").replace('\r', "\n").into()))
    }

    fn to_toml(&self) -> Option<Value> {
        (!self.0.is_empty()).then(|| Value::from(&*self.0))
    }
}

impl Kind for CodeFile {
    fn allowed(_: &Range) -> String {
        "a path to a .wgsl file".into()
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        value.as_str().filter(|path| path.to_lowercase().ends_with(".wgsl")).map(|path| Self(path.into()))
    }

    fn to_toml(&self) -> Option<Value> {
        None
    }
}

impl Kind for Names {
    fn allowed(_: &Range) -> String {
        "a list of names".into()
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        names.iter().map(|name| name.as_str().map(str::to_owned)).collect::<Option<_>>().map(Self)
    }

    fn to_toml(&self) -> Option<Value> {
        Some(self.0.clone().into())
    }
}

impl Kind for NamedNumbers {
    fn allowed(_: &Range) -> String {
        format!("a table of up to {MAX_SETTINGS} numbers")
    }

    fn from_toml(value: &Value, range: &Range) -> Option<Self> {
        let named = |(name, number): (&String, &Value)| Some((name.clone(), f32::from_toml(number, range)?));
        value.as_table()?.iter().map(named).collect::<Option<_>>().map(Self)
    }

    fn to_toml(&self) -> Option<Value> {
        let named = |(name, number): &(String, f32)| Some((name.clone(), number.to_toml()?));
        self.0.iter().map(named).collect::<Option<_>>().map(Value::Table)
    }
}

impl NamedNumbers {
    pub fn get(&self, name: &str) -> Option<f32> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, number)| *number)
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }
}

/// Reads the file that a rule names, and gives its whole path and its text.
pub(super) type ReadFile<'a> = &'a dyn Fn(&Path) -> Result<(PathBuf, String), String>;

impl Rule {
    /// Changes one key, or one setting as `settings.NAME`. A table of settings is merged into those that it has.
    pub(super) fn change(&mut self, key: &str, value: &Value, read_file: ReadFile<'_>) -> Result<(), String> {
        if let Some(name) = key.strip_prefix("settings.") {
            return self.set_known(name, value);
        }
        let mut changed = self.clone();
        changed.assign(key, value)?;
        match (key, changed.file.take()) {
            ("file", Some(CodeFile(path))) => {
                let (path, text) = read_file(&path)?;
                changed.assign("code", &text.into())?;
                changed.file = Some(CodeFile(path));
            }
            ("code", _) => {}
            (_, file) => changed.file = file,
        }
        if key == "settings" {
            let given = std::mem::replace(&mut changed.settings, self.settings.clone());
            for (name, number) in given.0 {
                match changed.settings.0.iter_mut().find(|(own, _)| *own == name) {
                    Some((_, own)) => *own = number,
                    None => changed.settings.0.push((name, number)),
                }
            }
        }
        *self = changed;
        Ok(())
    }

    pub(super) fn set_known(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let names = self.settings.names();
        let unknown = || match names.is_empty() {
            true => "the rule has no settings; give it some in its scene file".to_owned(),
            false => format!("the rule has no such setting; {}", suggest(name, &names)),
        };
        let index = names.iter().position(|own| *own == name).ok_or_else(unknown)?;
        let number = f32::from_toml(value, &SETTING_RANGE);
        self.settings.0[index].1 = number.ok_or_else(|| format!("must be a number from -1e30 to 1e30, not {value}"))?;
        Ok(())
    }

    pub fn checked(&self) -> Result<Arc<CheckedRule>, Mistake> {
        let refuse = |message: String| Err(Mistake { message, place: None });
        if self.code.0.len() > MAX_CODE_BYTES {
            return refuse(format!("its code may take {} KiB; make it shorter", MAX_CODE_BYTES >> 10));
        } else if self.settings.0.len() > MAX_SETTINGS {
            return refuse(format!("it may have {MAX_SETTINGS} settings; make some of them `const`s"));
        }
        user_rule::check(&self.code.0, &self.settings.names())
    }

    pub fn steers(&self, species: &str) -> bool {
        self.species.as_ref().is_none_or(|Names(names)| names.iter().any(|name| name == species))
    }

    fn find_error(&self, species: &[&str]) -> Checked<()> {
        if let Some(name) = self.settings.names().into_iter().find(|name| !user_rule::is_setting_name(name)) {
            let why = format!("`{name}` cannot be a name in WGSL; use letters, digits and `_`, and no reserved word");
            return Err(KeyError::new(why).under("settings"));
        }
        let mut named = self.species.iter().flat_map(|Names(names)| names);
        if let Some(name) = named.find(|name| !species.contains(&name.as_str())) {
            return Err(KeyError::new(format!("no species is `{name}`; {}", suggest(name, species))).under("species"));
        }
        match (self.checked(), &self.file) {
            (Ok(_), _) => Ok(()),
            (Err(_), None) if self.code.0.is_empty() => Err(KeyError::new("give the rule its `code`, or a `file`")),
            (Err(mistake), None) => Err(KeyError::in_code(mistake).under("code")),
            (Err(Mistake { message, place }), Some(CodeFile(path))) => {
                let place = place.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
                Err(KeyError::new(format!("{}{place}: {message}", path.display())))
            }
        }
    }

    fn remembers(&self) -> bool {
        self.checked().is_ok_and(|rule| rule.hooks.remember.is_some())
    }
}

impl Scene {
    pub(super) fn check_rules(&self) -> Checked<()> {
        let species: Vec<&str> = self.species.iter().map(|species| species.name.as_str()).collect();
        for (index, rule) in self.rules.iter().enumerate() {
            let (earlier, refuse) = (&self.rules[..index], |why: String| Err(KeyError::new(why)));
            let shares_species = |other: &Rule| species.iter().any(|name| rule.steers(name) && other.steers(name));
            let rival = earlier.iter().find(|other| other.remembers() && rule.remembers() && shares_species(other));
            let outcome = if earlier.iter().any(|other| other.name == rule.name) {
                refuse("two rules have this `name`; give each its own".into())
            } else if let Some(Rule { name, .. }) = rival {
                refuse(format!(
                    "it has a `remember`, as `{name}` does, but a boid has only one memory; join the two, or give them \
                     different `species`"
                ))
            } else {
                rule.find_error(&species)
            };
            outcome.map_err(|error| error.under(&rule.name).under("rule"))?;
        }
        Ok(())
    }

    /// Whether its boids keep the four numbers that rules read and write.
    pub(crate) fn has_rule_memory(&self) -> bool {
        self.rules.iter().any(|rule| rule.checked().is_ok_and(|rule| rule.uses_memory))
    }

    /// Whether any species has this law.
    pub(crate) fn has_law(&self, law: Steering) -> bool {
        self.species.iter().any(|species| species.law == law)
    }

    /// This scene, with the code that another has read from files for the rules of the same names.
    pub(crate) fn with_code_of(&self, other: &Self) -> Self {
        let mut scene = self.clone();
        for rule in &mut scene.rules {
            if let Some(read) = other.rules.iter().find(|read| read.name == rule.name && read.file.is_some()) {
                (rule.code, rule.file) = (read.code.clone(), read.file.clone());
            }
        }
        scene
    }

    pub(crate) fn rule_files(&self) -> impl Iterator<Item = &Path> {
        self.rules.iter().filter_map(|rule| Some(rule.file.as_ref()?.0.as_path()))
    }
}
