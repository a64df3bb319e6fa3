//! The pages that take the place of the flock's and the settings' while a track file is played.

use egui::{Label, RichText, Ui};

use super::settings::{species_choice, species_form};
use super::widgets::{Form, group, note};
use super::{Draft, Page, Panel, models, plots};
use crate::app::workspace::Workspace;

pub(super) fn show(ui: &mut Ui, panel: &mut Panel, workspace: &Workspace, draft: &mut Draft) {
    let (Some(playback), defaults) = (workspace.run.simulation.playback(), &workspace.defaults) else { return };
    ui.add(Label::new(RichText::new(workspace.source.short_name()).strong()).truncate());
    if panel.page == Page::Settings {
        species_choice(ui, &mut panel.chosen, &draft.scene);
        let mut species = species_form(&mut draft.scene, defaults, panel.chosen);
        species.rows(ui, &["body", "length", "color", "stroke", "stroke_rate"]);
        group(ui, "Neighbors of a picked animal", |ui| species.rows(ui, &["neighbors", "radius", "nearest", "fov"]));
        group(ui, "Groups", |ui| Form::one(&mut draft.scene.measures, &defaults.measures).rows_but(ui, &[]));
        Form::one(&mut draft.scene.look, &defaults.look).rows(ui, &["backdrop", "tempo", "quality"]);
        return;
    }
    note(ui, format!("It is {}.", playback.description));
    if draft.scene.models().next().is_some() {
        ui.push_id("models", |ui| models::show(ui, workspace, draft));
    }
    species_form(&mut draft.scene, defaults, None).row(ui, "body");
    Form::one(&mut draft.scene.look, &defaults.look).rows(ui, &["boid_size", "color_by", "trails"]);
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = 90.0;
        plots::show(ui, &workspace.run.history, &plots::MEASURES);
    });
}
