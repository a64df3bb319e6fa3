//! The panel's first page: the few controls that a newcomer needs.

use egui::{Button, Grid, ProgressBar, RichText, Ui};

use super::settings::species_form;
use super::widgets::{capitalized, choices, note};
use super::{Draft, Page, Panel, gallery};
use crate::app::action::Action;
use crate::app::comparison::{self, Comparison};
use crate::app::experiments::Experiment;
use crate::app::workspace::Workspace;
use crate::scene::{BUILT_IN, Neighbors, Scene};

pub(super) fn predator_name(scene: &Scene) -> Option<&'static str> {
    scene.predators.first().map(|predator| predator.body.word())
}

pub(super) fn rule_name(rule: Neighbors, scene: &Scene) -> String {
    match rule {
        Neighbors::Radius => "View radius".into(),
        Neighbors::Nearest => format!("Only the {} nearest", scene.species[0].nearest),
    }
}

/// The two main scenes, and the hunter's switch. A folded panel shows these too.
pub(super) fn first_controls(ui: &mut Ui, workspace: &Workspace, draft: &mut Draft) {
    let is_open = |index: usize| workspace.source.is_built_in() && workspace.source.name == BUILT_IN[index].name;
    ui.horizontal(|ui| {
        ui.scope(|ui| {
            ui.set_width(0.64 * ui.available_width());
            draft
                .actions
                .extend(choices(ui, &[("Fish", is_open(0)), ("Starlings", is_open(1))]).map(Action::OpenScene));
        });
        if let Some(name) = predator_name(workspace.scene()) {
            ui.add_space(4.0);
            let label = capitalized(name) + if workspace.scene().predators.len() > 1 { "s" } else { "" };
            let switch = ui.checkbox(&mut workspace.scene().has_predators(), label);
            draft.on_click(switch, "Brings it in, or sends it off (H)", Action::TogglePredators);
        }
    });
}

pub(super) fn show(ui: &mut Ui, panel: &mut Panel, workspace: &Workspace, draft: &mut Draft) {
    first_controls(ui, workspace, draft);
    what_to_watch(ui, workspace);
    if let Some(comparison) = &workspace.comparison {
        ui.push_id("comparison", |ui| results(ui, comparison, workspace));
    }
    let (scene, defaults) = (&mut draft.scene, &workspace.defaults);
    ui.label("Each one reacts to its neighbors:");
    let rule = scene.species[0].neighbors;
    let [radius, nearest] = [Neighbors::Radius, Neighbors::Nearest].map(|rule| rule_name(rule, scene));
    let clicked = choices(ui, &[(&radius, rule == Neighbors::Radius), (&nearest, rule == Neighbors::Nearest)]);
    draft.actions.extend(clicked.filter(|index| Neighbors::ALL[*index] != rule).map(|_| Action::ToggleNearest));

    let usual_count = workspace.default_count();
    draft.actions.extend(panel.count.row(ui, "Number of animals", scene.count(), usual_count).map(Action::Count));
    species_form(scene, defaults, None).rows(ui, &["separation", "alignment", "cohesion"]);
    panel.search_field(ui);
    if !panel.query.is_empty() {
        panel.page = Page::Settings;
    }
    if workspace.is_edited() {
        let button = ui.add_sized([ui.available_width(), 0.0], Button::new("Restore this scene's defaults"));
        draft.on_click(button, "Undo brings your changes back", Action::RestoreDefaults);
    }
}

fn what_to_watch(ui: &mut Ui, workspace: &Workspace) {
    let source = &workspace.source;
    let built_in = BUILT_IN.iter().position(|built_in| source.is_built_in() && built_in.name == source.name);
    match built_in {
        Some(0 | 1) => {}
        Some(_) => _ = ui.label(RichText::new(capitalized(&source.name)).strong()),
        None => _ = ui.add(egui::Label::new(RichText::new(source.short_name()).strong()).truncate()),
    }
    let of_experiment = Experiment::of(source).map(|experiment| experiment.trial);
    if let Some(text) = built_in.map(|index| gallery::EXHIBITS[index].what_to_watch).or(of_experiment) {
        note(ui, text);
    }
}

fn results(ui: &mut Ui, comparison: &Comparison, workspace: &Workspace) {
    Grid::new("results").num_columns(2).show(ui, |ui| {
        for &rule in Neighbors::ALL {
            ui.label(rule_name(rule, workspace.scene()));
            if let Some(measures) = comparison.result(rule) {
                let (groups, largest) = (measures.groups, 100.0 * measures.largest_group.unwrap_or(0.0));
                let noun = if groups == 1 { "group" } else { "groups" };
                ui.strong(format!("{groups} {noun}, {largest:.0}% in one"));
            } else if rule == workspace.scene().species[0].neighbors {
                let share = (workspace.run.simulation.time() / comparison::SECONDS) as f32;
                let groups = workspace.run.history.newest().map_or(1, |measures| measures.groups);
                ui.add(ProgressBar::new(share).desired_width(130.0).text(format!("groups now: {groups}")));
            } else {
                ui.weak("comes next");
            }
            ui.end_row();
        }
    });
}
