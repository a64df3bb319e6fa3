//! Reads a rule's file: its header, its settings, and which of the law's hooks it has.

use serde::Deserialize;

use crate::scene::setting::number_in;
use crate::scene::{Scene, Section, Setting, Species};
use crate::shaders::syntax::{Field, Outline, line_of};

/// The functions that the law calls if a rule has them, and the parameters that each may ask for.
const HOOKS: [(&str, &[&str]); 7] = [
    ("prepare", &["me", "settings"]),
    ("flocks_with", &["me", "other", "settings"]),
    ("see", &["me", "other", "sum", "settings"]),
    ("avoid", &["me", "other", "sum", "settings"]),
    ("update", &["me", "neighborhood", "sum", "settings"]),
    ("is_on", &["me", "settings"]),
    ("steer", &["me", "neighborhood", "sum", "settings"]),
];

/// How a rule's acceleration combines with the others'. shaders/law/steer.wgsl does the combining.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Group {
    /// These share the species' `max_force`.
    Ordinary,
    /// These are added after that limit.
    Added,
    /// These get the boid away from danger, and only `max_acceleration` limits them.
    Escape,
}

/// The lines of a rule's file that start with `//!`, which are TOML.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    group: Group,
    order: u32,
    color: Option<u32>,
    #[serde(default)]
    when: Vec<String>,
}

/// A key of `[[species]]` whose value is a number.
pub(super) struct NumberKey(&'static Setting<Species>);

impl NumberKey {
    fn named(key: &str) -> Result<Self, String> {
        let key = Self(Species::setting(key)?);
        key.get(&Species::default()).map(|_| key).ok_or_else(|| "it is not a number".into())
    }

    fn get(&self, species: &Species) -> Option<f64> {
        number_in(&(self.0.get)(species)?)
    }

    pub fn value_for(&self, species: &Species) -> f32 {
        self.get(species).unwrap_or_default() as f32
    }
}

/// One thing that must hold for an optional rule to be on.
enum Condition {
    /// Some species has this key at other than 0.
    Species(NumberKey),
    Scene(fn(&Scene) -> bool),
}

impl Condition {
    fn parse(word: &str) -> Result<Self, String> {
        match (word, word.strip_prefix("species.")) {
            (_, Some(key)) => NumberKey::named(key).map(Self::Species),
            ("goal", _) => Ok(Self::Scene(|scene| !scene.goals.is_empty())),
            ("flow", _) => Ok(Self::Scene(Scene::has_flow)),
            ("pheromone", _) => Ok(Self::Scene(|scene| scene.pheromone.enabled)),
            ("evolution", _) => Ok(Self::Scene(|scene| scene.evolution.enabled)),
            _ => Err("use species.KEY, goal, flow, pheromone or evolution".into()),
        }
    }

    fn holds(&self, scene: &Scene) -> bool {
        match self {
            Self::Species(key) => scene.species.iter().any(|species| key.value_for(species) != 0.0),
            Self::Scene(holds) => holds(scene),
        }
    }
}

pub(super) struct Hook {
    pub name: &'static str,
    pub parameters: Vec<Field<'static>>,
}

pub(crate) struct Rule {
    /// Its file's name, without the folder and the extension.
    pub(super) name: &'static str,
    pub(super) group: Group,
    /// Within its group, lower ones act first.
    pub(super) order: u32,
    /// As 0xRRGGBB. `None` for a rule with no `steer`.
    pub(super) arrow_color: Option<u32>,
    /// The members of its `struct Settings`.
    pub(super) settings: Vec<NumberKey>,
    pub(super) has_sum: bool,
    pub(super) hooks: Vec<Hook>,
    /// Empty for a rule that is always on.
    conditions: Vec<Condition>,
}

impl Rule {
    pub(super) fn parse(module: &'static str, source: &'static str) -> Result<Self, String> {
        let error = |message: String| format!("shaders/{module}.wgsl: {message}");
        let error_at =
            |byte: usize, message: String| format!("shaders/{module}.wgsl:{}: {message}", line_of(source, byte));
        let header: Vec<&str> = source.lines().filter_map(|line| line.strip_prefix("//!")).collect();
        let header: Header =
            toml::from_str(&header.join("\n")).map_err(|why| error(format!("in its header: {why}")))?;
        let outline = Outline::parse(source).map_err(|(message, byte)| error_at(byte, message.into()))?;
        if header.color.is_some() != outline.find("steer").is_some() {
            return Err(error("a rule needs a `color` in its header if it has a `steer`, and only then".into()));
        }

        let mut conditions = Vec::new();
        for word in &header.when {
            conditions.push(Condition::parse(word).map_err(|why| error(format!("`when` has `{word}`: {why}")))?);
        }
        let mut settings = Vec::new();
        for Field { name, .. } in outline.find("Settings").map(|members| members.fields()).unwrap_or_default() {
            let key =
                NumberKey::named(name.text).map_err(|why| error_at(name.start, format!("`{}`: {why}", name.text)));
            settings.push(key?);
        }
        let mut hooks = Vec::new();
        for (name, allowed) in HOOKS {
            let Some(parameters) = outline.find(name).map(|function| function.fields()) else { continue };
            for parameter in &parameters {
                check_parameter(parameter.name.text, allowed, &outline)
                    .map_err(|why| error_at(parameter.name.start, format!("`{name}` {why}")))?;
            }
            hooks.push(Hook { name, parameters });
        }
        Ok(Self {
            name: module.trim_start_matches("rules/"),
            group: header.group,
            order: header.order,
            arrow_color: header.color,
            settings,
            has_sum: outline.find("Sum").is_some(),
            hooks,
            conditions,
        })
    }

    pub(super) fn is_optional(&self) -> bool {
        !self.conditions.is_empty()
    }

    pub(super) fn is_on(&self, scene: &Scene) -> bool {
        self.conditions.iter().all(|condition| condition.holds(scene))
    }
}

fn check_parameter(name: &str, allowed: &[&str], outline: &Outline<'_>) -> Result<(), String> {
    if !allowed.contains(&name) {
        return Err(format!("cannot take `{name}`; it can take {}", allowed.join(", ")));
    }
    for (parameter, own_type) in [("sum", "Sum"), ("settings", "Settings")] {
        if name == parameter && outline.find(own_type).is_none() {
            return Err(format!("takes `{name}`, so declare `struct {own_type}`"));
        }
    }
    Ok(())
}
