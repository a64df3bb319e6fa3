//! The panel's groups of settings.

use egui::Ui;

use super::list::list;
use super::plots;
use super::widgets::{Form, capitalized, group};
use super::{Draft, Panel, animals, goals};
use crate::app::action::Action;
use crate::app::workspace::Workspace;
use crate::render::Camera;
use crate::scene::{self, MAX_VORTICES, Neighbors, Scene, Section, Species, Viewpoint, Vortex};

const WEIGHTS: &[&str] = &["separation", "alignment", "cohesion", "jitter", "flee", "dodge", "combine"];
const SIGHT: &[&str] = &["neighbors", "radius", "nearest", "fov", "personal_space", "far_sight", "group_limit"];
const MOTION: &[&str] = &["min_speed", "cruise_speed", "max_speed", "max_force", "cruise", "level", "home", "height"];
const LEADING: &[&str] = &["leadership", "lead_duration", "lead_interval", "lead_dash"];
/// Each of these weights is shown beside what it responds to: the goals, the flow or the pheromone.
const RESPONSE_WEIGHTS: &[&str] = &["goal", "carry", "flow", "smell"];
const WAVES: &[&str] = &["turn", "alarm", "shelter", "inertia"];

pub(super) fn show(ui: &mut Ui, panel: &mut Panel, workspace: &mut Workspace, draft: &mut Draft) {
    let (scene, defaults) = (&mut draft.scene, &workspace.defaults);
    draft.actions.extend(panel.count.row(ui, "Boids", scene.count(), defaults.count()).map(Action::Count));
    if scene.species.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            ui.label("Rules for");
            ui.selectable_value(&mut panel.chosen, None, "all");
            for (index, species) in scene.species.iter().enumerate() {
                ui.selectable_value(&mut panel.chosen, Some(index), animals::short_name(species));
            }
        });
    }
    let chosen = panel.chosen;
    group(ui, "Display", false, |ui| {
        let mut look = Form::one(&mut scene.look, &defaults.look);
        look.rows(ui, &["color_by", "trails", "tempo"]);
        look.rows_but(ui, &["color_by", "trails", "tempo", "highlight"]);
    });
    group(ui, "Rule weights", true, |ui| species_form(scene, defaults, chosen).rows(ui, WEIGHTS));
    group(ui, "Neighbors", true, |ui| {
        let mut form = species_form(scene, defaults, chosen);
        for &key in SIGHT {
            let unused = |species: &Species| if species.neighbors == Neighbors::Radius { "nearest" } else { "radius" };
            let is_used = form.sections.iter().any(|(species, _)| unused(species) != key);
            ui.add_enabled_ui(is_used, |ui| form.row(ui, key));
        }
    });
    group(ui, "Species", false, |ui| animals::species(ui, scene, defaults, &panel.count));
    group(ui, "Predators", false, |ui| animals::predators(ui, scene, defaults));
    group(ui, "World", false, |ui| {
        Form::one(&mut scene.world, &defaults.world).rows_but(ui, &[]);
        Form::one(&mut scene.run, &defaults.run).rows_but(ui, &[]);
    });
    if let Some(camera) = &mut workspace.run.camera {
        group(ui, "Camera", false, |ui| camera_settings(ui, scene, defaults, camera, &mut draft.actions));
    }
    group(ui, "Motion", false, |ui| species_form(scene, defaults, chosen).rows(ui, MOTION));
    group(ui, "Waves and mills", false, |ui| species_form(scene, defaults, chosen).rows(ui, WAVES));
    optional_features(ui, scene, defaults, chosen);
    group(ui, "Fine tuning", false, |ui| {
        species_form(scene, defaults, chosen)
            .rows_but(ui, &[WEIGHTS, SIGHT, MOTION, WAVES, LEADING, RESPONSE_WEIGHTS, animals::OWN_KEYS].concat());
    });
    group(ui, "Measures", true, |ui| {
        plots::show(ui, &workspace.run.history, &plots::MEASURES);
        Form::one(&mut scene.measures, &defaults.measures).rows_but(ui, &[]);
    });
}

fn optional_features(ui: &mut Ui, scene: &mut Scene, defaults: &Scene, chosen: Option<usize>) {
    group(ui, "Goals", false, |ui| {
        species_form(scene, defaults, chosen).row(ui, "goal");
        goals::settings(ui, scene, defaults);
    });
    group(ui, "Wind and current", false, |ui| {
        species_form(scene, defaults, chosen).rows(ui, &["carry", "flow"]);
        Form::one(&mut scene.flow, &defaults.flow).rows_but(ui, &[]);
        let radius = Vortex::clamped("radius", 0.2 * scene.world.extent().min_element());
        let usual = Vortex { radius, speed: scene.species[0].cruise_speed, ..Vortex::default() };
        list(
            ui,
            "vortex",
            &mut scene.vortices,
            MAX_VORTICES,
            || usual.clone(),
            |ui, index, vortex| {
                Form::one(vortex, defaults.vortices.get(index).unwrap_or(&usual)).rows_but(ui, &[]);
            },
        );
    });
    group(ui, "Pheromone", false, |ui| {
        Form::one(&mut scene.pheromone, &defaults.pheromone).rows_but(ui, &[]);
        species_form(scene, defaults, chosen).row(ui, "smell");
    });
    group(ui, "Leaders", false, |ui| species_form(scene, defaults, chosen).rows(ui, LEADING));
    group(ui, "Evolution", false, |ui| Form::one(&mut scene.evolution, &defaults.evolution).rows_but(ui, &[]));
}

fn species_form<'a>(scene: &'a mut Scene, defaults: &'a Scene, chosen: Option<usize>) -> Form<'a, Species> {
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

fn camera_settings(ui: &mut Ui, scene: &Scene, defaults: &Scene, camera: &mut Camera, actions: &mut Vec<Action>) {
    let is_flat = scene.world.is_flat();
    if !is_flat {
        ui.horizontal(|ui| {
            for &view in Viewpoint::ALL {
                let button = ui.selectable_label(camera.viewpoint() == view, capitalized(view.word()));
                if button.on_hover_text("Key: V").clicked() {
                    actions.push(Action::View(view));
                }
            }
        });
    }
    // The angle is rounded, so that converting it to radians and back does not count as a change.
    let fov = (1e3 * camera.fov.to_degrees()).round() / 1e3;
    let mut settings = scene::Camera { fov, orbit: camera.orbit, ..Default::default() };
    if camera.viewpoint().rides() {
        let count = if camera.viewpoint() == Viewpoint::Boid { scene.count() } else { scene.predators.len() as u32 };
        let ids = egui::Slider::new(&mut camera.ride, 0..=count.saturating_sub(1));
        ui.add(ids.clamping(egui::SliderClamping::Never).text("Which one"));
    } else if ui.checkbox(&mut camera.follow, "Follow the flock").changed() && camera.follow && !is_flat {
        actions.push(Action::Frame);
    }
    if !is_flat {
        Form::one(&mut settings, &defaults.camera).rows(ui, &["orbit", "fov"]);
    }
    camera.orbit = settings.orbit;
    if settings.fov != fov {
        camera.fov = settings.fov.to_radians();
    }
}
