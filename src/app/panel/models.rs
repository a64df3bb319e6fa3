//! The controls for the user's own models: which way each faces, and which animation it plays.

use egui::{ComboBox, Label, RichText, Ui};

use super::Draft;
use super::animals::short_name;
use super::widgets::{choices, note};
use crate::app::action::Action;
use crate::app::workspace::Workspace;
use crate::scene::{AUTO_CLIP, Body, Forward, PredatorBody, Viewpoint};

/// Each is a quarter turn on from the one before.
const TURNS: [Forward; 4] = [Forward::PlusZ, Forward::PlusX, Forward::MinusZ, Forward::MinusX];

pub(super) fn show(ui: &mut Ui, workspace: &Workspace, draft: &mut Draft) {
    let Draft { scene, actions, .. } = draft;
    // The camera rides one boid or one predator, so it is sure to find a model only where there is one kind.
    let (is_flat, has_one_species) = (scene.world.is_flat(), scene.species.len() == 1);
    for (index, species) in scene.species.iter_mut().enumerate() {
        let Body::Model(file) = &species.body else { continue };
        let (title, clips) = (format!("{}: {}", short_name(species), file.name()), workspace.run.clip_names(file));
        ui.push_id(("species", index), |ui| {
            controls(ui, &title, &mut species.forward, &mut species.animation, clips);
            if has_one_species && !is_flat && ui.button("Look from behind one").clicked() {
                actions.push(Action::View(Viewpoint::Boid));
            }
            ui.separator();
        });
    }
    for (index, predator) in scene.predators.iter_mut().enumerate() {
        let PredatorBody::Model(file) = &predator.body else { continue };
        let (title, clips) = (format!("Hunter {index}: {}", file.name()), workspace.run.clip_names(file));
        ui.push_id(("predator", index), |ui| {
            controls(ui, &title, &mut predator.forward, &mut predator.animation, clips);
            ui.separator();
        });
    }
}

fn controls(ui: &mut Ui, title: &str, forward: &mut Forward, animation: &mut String, clips: &[String]) {
    ui.add(Label::new(RichText::new(title).strong()).truncate());
    note(ui, "If it goes sideways or backward, choose where its nose points in its file:");
    if let Some(index) = choices(ui, &TURNS.map(|turn| (turn.word(), turn == *forward))) {
        *forward = TURNS[index];
    }
    if clips.len() > 1 {
        ComboBox::from_label("Animation").truncate().selected_text(animation.clone()).show_ui(ui, |ui| {
            for name in std::iter::once(AUTO_CLIP).chain(clips.iter().map(String::as_str)) {
                ui.selectable_value(animation, name.to_owned(), name);
            }
        });
    }
}
