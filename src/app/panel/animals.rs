//! The lists of species and predators, to add to, change and remove from.

use egui::Ui;

use super::list::{add_button, entry};
use super::widgets::{CountSlider, Form, capitalized};
use crate::render::palette::{Rgb, palette};
use crate::scene::{Body, Color, ColorBy, MAX_PREDATORS, MAX_SPECIES, Predator, PredatorBody, Scene, Section, Species};

/// The keys that tell one species from another, and so are never set for all species at once.
pub(super) const OWN_KEYS: &[&str] =
    &["count", "name", "body", "color", "length", "variety", "stroke", "stroke_rate", "forward", "animation"];

/// The defaults for a species: the default species of the same name, or else the one at its index, or else the first.
pub(super) fn defaults_of<'a>(species: &Species, index: usize, defaults: &'a Scene) -> &'a Species {
    let named = defaults.species.iter().find(|default| default.name == species.name);
    named.or(defaults.species.get(index)).unwrap_or(&defaults.species[0])
}

pub(super) fn short_name(species: &Species) -> String {
    species.name.chars().take(24).collect()
}

pub(super) fn species(ui: &mut Ui, scene: &mut Scene, defaults: &Scene, count: &CountSlider) {
    let (can_remove, mut removed) = (scene.species.len() > 1, None);
    for (index, species) in scene.species.iter_mut().enumerate() {
        let (title, defaults) = (short_name(species), defaults_of(species, index, defaults));
        let is_removed = entry(ui, index, &title, can_remove, |ui| {
            species.count = count.row(ui, "Count", species.count, defaults.count).unwrap_or(species.count);
            Form::one(species, defaults).rows(ui, &OWN_KEYS[1..]);
        });
        if is_removed {
            removed = Some(index);
        }
    }
    if let Some(index) = removed {
        scene.species.remove(index);
    }
    if add_button(ui, "species", scene.species.len(), MAX_SPECIES) {
        scene.species.push(another_species(scene));
        // In any other coloring, the new species would look like the one it was copied from.
        scene.look.color_by = ColorBy::Natural;
    }
}

/// A copy of the first species, with a name and a color that are not taken.
fn another_species(scene: &Scene) -> Species {
    let mut names = (2..).map(|number: u32| format!("species {number}"));
    let name = names.find(|name| scene.species.iter().all(|species| species.name != *name)).unwrap_or_default();
    let is_free = |color: &Rgb| scene.species.iter().all(|species| species.color.0 != Some(*color));
    // The palette's first color is a blue that is too like the bodies' own colors.
    let color = Color(palette(ColorBy::Species).into_iter().skip(1).find(is_free));
    let count = (scene.count() / scene.species.len() as u32 / 2).max(10);
    Species { name, color, count, ..scene.species[0].clone() }
}

pub(super) fn predators(ui: &mut Ui, scene: &mut Scene, defaults: &Scene) {
    let (default, mut removed) = (default_predator(defaults), None);
    for (index, predator) in scene.predators.iter_mut().enumerate() {
        let title = format!("{} {index}", capitalized(predator.name()));
        let defaults = defaults.predators.get(index).unwrap_or(&default);
        let is_removed = entry(ui, index, &title, true, |ui| Form::one(predator, defaults).rows_but(ui, &[]));
        if is_removed {
            removed = Some(index);
        }
    }
    if let Some(index) = removed {
        scene.predators.remove(index);
    }
    if add_button(ui, "predator", scene.predators.len(), MAX_PREDATORS) {
        let like = scene.predators.last().cloned().unwrap_or(default);
        scene.predators.push(Predator { enabled: true, start: 0.0, stop: None, ..like });
    }
}

/// The scene's first predator, or if it has none, one that is fast enough to catch its boids.
pub(super) fn default_predator(scene: &Scene) -> Predator {
    let prey = &scene.species[0];
    let fitting = Predator {
        body: match prey.body {
            Body::Starling | Body::Bat => PredatorBody::Falcon,
            Body::Wildebeest => PredatorBody::Lion,
            _ => PredatorBody::Shark,
        },
        moves: prey.moves,
        speed: Predator::clamped("speed", 1.25 * prey.max_speed),
        max_force: Predator::clamped("max_force", 2.0 * prey.max_force),
        scare_radius: prey.max_speed,
        ..Predator::default()
    };
    Predator { enabled: true, ..scene.predators.first().cloned().unwrap_or(fitting) }
}
