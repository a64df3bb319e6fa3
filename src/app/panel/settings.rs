//! The page of all the settings, in groups.

use egui::Ui;

use super::list::{entry, list};
use super::widgets::{Form, group, note};
use super::{Draft, Panel, animals, goals, plots, rules};
use crate::app::workspace::Workspace;
use crate::scene::{MAX_VORTICES, Neighbors, Scene, Section, Species, Vortex};

const WEIGHTS: &[&str] = &["separation", "alignment", "cohesion", "jitter", "flee", "dodge", "combine"];
const SIGHT: &[&str] = &["neighbors", "radius", "nearest", "fov", "personal_space", "far_sight", "group_limit"];
const MOTION: &[&str] = &["min_speed", "cruise_speed", "max_speed", "max_force", "cruise", "level", "home", "height"];
const LEADING: &[&str] = &["leadership", "lead_duration", "lead_interval", "lead_dash"];
/// Each of these weights is shown beside what it responds to: the goals, the flow or the pheromone.
const RESPONSE_WEIGHTS: &[&str] = &["goal", "carry", "flow", "smell"];
const ON_GROUND: &[&str] = &["moves", "max_slope", "land", "flight_time", "rest_time"];
const WAVES: &[&str] = &["turn", "alarm", "shelter", "inertia"];
/// The rest of the camera's keys are set by moving it.
pub(super) const CAMERA: &[&str] = &["orbit", "fov"];

/// Lets the user choose which of several species the rules' settings change.
pub(super) fn species_choice(ui: &mut Ui, chosen: &mut Option<usize>, scene: &Scene) {
    if scene.species.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            ui.label("Rules for");
            ui.selectable_value(chosen, None, "all");
            for (index, species) in scene.species.iter().enumerate() {
                ui.selectable_value(chosen, Some(index), animals::short_name(species));
            }
        });
    }
}

pub(super) fn show(ui: &mut Ui, panel: &Panel, workspace: &Workspace, draft: &mut Draft) {
    let (defaults, chosen) = (&workspace.defaults, panel.chosen);
    group(ui, "Your own rules", |ui| {
        species_form(&mut draft.scene, defaults, chosen).row(ui, "law");
        rules::show(ui, draft, defaults, true);
    });
    let scene = &mut draft.scene;
    group(ui, "Measures", |ui| {
        plots::show(ui, &workspace.run.history, &plots::MEASURES);
        Form::one(&mut scene.measures, &defaults.measures).rows_but(ui, &[]);
    });
    group(ui, "Rule weights", |ui| species_form(scene, defaults, chosen).rows(ui, WEIGHTS));
    group(ui, "Neighbors", |ui| {
        let mut form = species_form(scene, defaults, chosen);
        for &key in SIGHT {
            let unused = |species: &Species| if species.neighbors == Neighbors::Radius { "nearest" } else { "radius" };
            let is_used = form.sections.iter().any(|(species, _)| unused(species) != key);
            ui.add_enabled_ui(is_used, |ui| form.row(ui, key));
        }
    });
    group(ui, "Motion", |ui| species_form(scene, defaults, chosen).rows(ui, MOTION));
    group(ui, "Waves and mills", |ui| species_form(scene, defaults, chosen).rows(ui, WAVES));
    group(ui, "Species", |ui| animals::species(ui, scene, defaults, &panel.count));
    group(ui, "Predators", |ui| animals::predators(ui, scene, defaults));
    group(ui, "World", |ui| {
        Form::one(&mut scene.world, &defaults.world).rows_but(ui, &[]);
        Form::one(&mut scene.run, &defaults.run).rows_but(ui, &[]);
    });
    group(ui, "Display", |ui| {
        Form::one(&mut scene.look, &defaults.look).rows_but(ui, &["highlight", "picture"]);
        if !scene.world.is_flat() {
            Form::one(&mut scene.camera, &defaults.camera).rows(ui, CAMERA);
        }
    });
    group(ui, "Keys in time", |ui| keys(ui, scene));
    optional_features(ui, scene, defaults, chosen);
    group(ui, "Fine tuning", |ui| {
        species_form(scene, defaults, chosen).rows_but(
            ui,
            &[WEIGHTS, SIGHT, MOTION, WAVES, LEADING, ON_GROUND, &["law"], RESPONSE_WEIGHTS, animals::OWN_KEYS]
                .concat(),
        );
    });
}

fn optional_features(ui: &mut Ui, scene: &mut Scene, defaults: &Scene, chosen: Option<usize>) {
    group(ui, "Ground and landing", |ui| {
        // Only a scene file can name an image.
        Form::one(&mut scene.ground, &defaults.ground).rows_but(ui, &["image"]);
        species_form(scene, defaults, chosen).rows(ui, ON_GROUND);
    });
    group(ui, "Goals", |ui| {
        species_form(scene, defaults, chosen).row(ui, "goal");
        goals::settings(ui, scene, defaults);
    });
    group(ui, "Wind and current", |ui| {
        species_form(scene, defaults, chosen).rows(ui, &["carry", "flow"]);
        Form::one(&mut scene.flow, &defaults.flow).rows_but(ui, &[]);
        vortices(ui, scene, defaults);
    });
    group(ui, "Pheromone", |ui| {
        Form::one(&mut scene.pheromone, &defaults.pheromone).rows_but(ui, &[]);
        species_form(scene, defaults, chosen).row(ui, "smell");
    });
    group(ui, "Leaders", |ui| species_form(scene, defaults, chosen).rows(ui, LEADING));
    group(ui, "Evolution", |ui| Form::one(&mut scene.evolution, &defaults.evolution).rows_but(ui, &[]));
}

/// They are added from the timeline, which knows the time and the view.
fn keys(ui: &mut Ui, scene: &mut Scene) {
    note(ui, "Pause, set the view and the settings, and press K. Changing a keyed setting keys it at that moment.");
    let mut index = 0;
    scene.keys.retain_mut(|key| {
        index += 1;
        !entry(ui, index, &format!("Key {index}"), true, |ui| {
            let usual = key.clone();
            Form::one(key, &usual).rows(ui, &["time", "ease"]);
            key.set.0.iter().for_each(|(path, value)| _ = note(ui, format!("{path} = {value}")));
        })
    });
}

pub(super) fn vortices(ui: &mut Ui, scene: &mut Scene, defaults: &Scene) {
    let radius = Vortex::clamped("radius", 0.2 * scene.world.extent().min_element());
    let usual = Vortex { radius, speed: scene.species[0].cruise_speed, ..Vortex::default() };
    let rows = |ui: &mut Ui, index: usize, vortex: &mut Vortex| {
        Form::one(vortex, defaults.vortices.get(index).unwrap_or(&usual)).rows_but(ui, &[]);
    };
    list(ui, "vortex", &mut scene.vortices, MAX_VORTICES, || usual.clone(), rows);
}

/// For the species at the index `chosen`, or for all.
pub(super) fn species_form<'a>(scene: &'a mut Scene, defaults: &'a Scene, chosen: Option<usize>) -> Form<'a, Species> {
    // The chosen species may have been removed earlier in this frame.
    let chosen = chosen.filter(|chosen| *chosen < scene.species.len());
    let sections =
        scene.species.iter_mut().enumerate().filter(|(index, _)| chosen.is_none_or(|chosen| chosen == *index));
    let with_defaults = |(index, species): (usize, &'a mut Species)| {
        let defaults = animals::defaults_of(species, index, defaults);
        (species, defaults)
    };
    Form { sections: sections.map(with_defaults).collect() }
}
