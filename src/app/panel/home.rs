//! The panel's first page: the few controls that a newcomer needs.

use egui::{Button, ProgressBar, RichText, Sides, Ui};

use super::settings::species_form;
use super::widgets::{Form, capitalized, choices, note};
use super::{Draft, Page, Panel, gallery, models, rules, theme};
use crate::app::action::Action;
use crate::app::comparison::{self, Comparison};
use crate::app::experiments::{EXPERIMENTS, Experiment};
use crate::app::workspace::Workspace;
use crate::scene::{BUILT_IN, Neighbors, Predator, Scene, Section, Species, Steering};

const WEIGHTS: [&str; 3] = ["separation", "alignment", "cohesion"];

pub(super) fn predator_name(scene: &Scene) -> Option<&str> {
    scene.predators.first().map(Predator::name)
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
        if let Some(name) = predator_name(workspace.scene()).filter(|_| !workspace.source.is_played()) {
            ui.add_space(4.0);
            let label = capitalized(name).chars().take(12).collect::<String>()
                + if workspace.scene().predators.len() > 1 { "s" } else { "" };
            let switch = ui.checkbox(&mut workspace.scene().has_predators(), label);
            draft.on_click(switch, "Brings it in, or sends it off (H)", Action::TogglePredators);
        }
    });
}

pub(super) fn show(ui: &mut Ui, panel: &mut Panel, workspace: &Workspace, draft: &mut Draft) {
    first_controls(ui, workspace, draft);
    what_to_watch(ui, workspace, draft);
    if draft.scene.models().next().is_some() {
        ui.push_id("models", |ui| models::show(ui, workspace, draft));
    }
    if let Some(index) = Experiment::index_of(&workspace.source).filter(|index| !EXPERIMENTS[*index].compares_rules) {
        ui.push_id("experiment", |ui| settings_on_trial(ui, index, panel, workspace, draft));
    }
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
    if scene.has_law(Steering::Flock) {
        species_form(scene, defaults, None).rows(ui, &WEIGHTS);
        explain_weight_of_zero(ui, draft);
    }
    if !draft.scene.rules.is_empty() {
        ui.push_id("rules", |ui| rules::show(ui, draft, defaults, false));
    }
    panel.search_field(ui);
    if !panel.query.is_empty() {
        panel.page = Page::Settings;
    }
    if workspace.is_edited() {
        let button = ui.add_sized([ui.available_width(), 0.0], Button::new("Restore this scene's defaults"));
        draft.on_click(button, "Undo brings your changes back", Action::RestoreDefaults);
    }
}

/// The lifelike scenes can look much the same without one of the three rules, as if that rule did nothing.
fn explain_weight_of_zero(ui: &mut Ui, draft: &mut Draft) {
    let species = &draft.scene.species[0];
    let mut weights = WEIGHTS.into_iter().zip([species.separation, species.alignment, species.cohesion]);
    let Some((rule, _)) = weights.find(|(_, weight)| *weight == 0.0) else { return };
    let experiment = EXPERIMENTS.iter().position(|experiment| experiment.name.eq_ignore_ascii_case(rule));
    if let Some(index) = experiment.filter(|_| species.far_sight > 0.0 || species.turn > 0.0) {
        note(ui, "Other rules still hold this flock together and in line, such as far sight and shared turns.");
        let button = ui.add_sized([ui.available_width(), 0.0], Button::new(format!("See what {rule} alone does")));
        draft.on_click(button, "Opens an experiment. This scene keeps your changes", Action::OpenExperiment(index));
    }
}

fn what_to_watch(ui: &mut Ui, workspace: &Workspace, draft: &mut Draft) {
    let source = &workspace.source;
    if let Some(index) = BUILT_IN.iter().position(|built_in| source.is_built_in() && built_in.name == source.name) {
        // The first two are named by their buttons.
        if index >= 2 {
            ui.strong(capitalized(&source.name));
        }
        note(ui, gallery::EXHIBITS[index].what_to_watch);
    } else if let Some(index) = Experiment::index_of(source) {
        let next = (index + 1) % EXPERIMENTS.len();
        let (_, button) = Sides::new().show(ui, |ui| ui.strong(&source.name), |ui| ui.button("Next experiment"));
        draft.on_click(button, EXPERIMENTS[next].name, Action::OpenExperiment(next));
        note(ui, EXPERIMENTS[index].trial);
    } else {
        ui.add(egui::Label::new(RichText::new(source.short_name()).strong()).truncate());
    }
}

/// The settings that an experiment has changed, each with a way back to its usual value.
fn settings_on_trial(ui: &mut Ui, index: usize, panel: &mut Panel, workspace: &Workspace, draft: &mut Draft) {
    panel.unchanged_species.take_if(|(shown, _)| *shown != index);
    let (_, usual) =
        panel.unchanged_species.get_or_insert_with(|| (index, EXPERIMENTS[index].base().species.remove(0)));
    for setting in Species::SETTINGS.iter().filter(|setting| !WEIGHTS.contains(&setting.key)) {
        if (setting.get)(usual) != (setting.get)(&workspace.defaults.species[0]) {
            Form::one(&mut draft.scene.species[0], usual).row(ui, setting.key);
        }
    }
    ui.separator();
}

fn results(ui: &mut Ui, comparison: &Comparison, workspace: &Workspace) {
    let groups = |count: u32| format!("{count} {}", if count == 1 { "group" } else { "groups" });
    let run = &workspace.run;
    for &rule in Neighbors::ALL {
        let outcome = match comparison.groups(rule) {
            Some(count) => RichText::new(groups(count)).color(theme::ACCENT),
            None if rule == workspace.scene().species[0].neighbors => {
                RichText::new(groups(run.history.newest().map_or(1, |measures| measures.groups)) + " so far")
            }
            None => RichText::new("comes next").weak(),
        };
        Sides::new().show(ui, |ui| ui.label(rule_name(rule, workspace.scene())), |ui| ui.label(outcome));
    }
    match [Neighbors::Radius, Neighbors::Nearest].map(|rule| comparison.groups(rule)) {
        [Some(radius), Some(nearest)] if nearest < radius => {
            _ = note(ui, "Heeding a number of neighbors, not a distance, kept the flock in fewer pieces.");
        }
        [Some(_), Some(_)] => _ = note(ui, "This time, heeding the nearest did not help."),
        _ => _ = ui.add(ProgressBar::new((run.simulation.time() / comparison::SECONDS) as f32).desired_height(4.0)),
    }
    ui.separator();
}
