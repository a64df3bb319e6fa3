//! The foot of the panel: how the run is going, and anything that is wrong.

use egui::{RichText, Ui};
use indicatif::HumanCount;

use super::widgets::note;
use super::{messages, theme};
use crate::app::workspace::Workspace;
use crate::message::brief;
use crate::scene::ModelFile;

pub(super) fn figures(ui: &mut Ui, workspace: &Workspace, adapter: &str) {
    let (run, frame_rate) = (&workspace.run, workspace.run.clock.frames_per_second());
    let pace = match workspace.paused {
        true => format!("paused at step {}", run.simulation.steps()),
        false if frame_rate < 2.0 => format!("{frame_rate:.1} frames/s"),
        false => format!("{frame_rate:.0} frames/s"),
    };
    let measures = run.history.newest().filter(|all| all.has_turnover());
    let counted = if workspace.source.is_played() { run.history.newest() } else { measures };
    let count = counted.map_or(run.simulation.scene().count(), |measures| measures.count);
    let order = run.history.newest().and_then(|measures| measures.order);
    let order = order.map(|order| format!(", {:.0}% aligned", 100.0 * order)).unwrap_or_default();
    note(ui, format!("{} animals, {pace}{order}", HumanCount(count.into()))).on_hover_text(adapter);
    if let Some(measures) = measures {
        let tallies = [(measures.eaten, "eaten"), (measures.starved, "starved"), (measures.born, "born")];
        let parts = tallies.iter().filter(|(count, _)| *count > 0);
        let parts = parts.map(|(count, fate)| format!("{} {fate}", HumanCount((*count).into())));
        note(ui, parts.collect::<Vec<String>>().join(", "));
    }
    let speed = run.clock.speed();
    let is_slow = !workspace.paused && workspace.video.is_none() && speed < 0.9;
    let notes = [
        workspace.lowered_count_notice(),
        is_slow.then(|| format!("Running at {:.0}% of the speed asked for.", 100.0 * speed)),
        workspace.is_world_oversized().then(|| "The world grew for more animals. Starting again fits it.".into()),
    ];
    notes.into_iter().flatten().for_each(|text| _ = note(ui, text));
}

/// `notices` stay until the user dismisses them.
pub(super) fn warnings(ui: &mut Ui, workspace: &Workspace, notices: &mut Vec<String>) {
    let run = &workspace.run;
    let is_waiting = run.camera.as_ref().is_some_and(|camera| camera.is_waiting());
    let warnings = [
        run.earlier_settings().map(|then| {
            let changed = messages::difference(then, &run.scene);
            format!("This moment is from before you changed {changed}. It plays, and is saved, as it was then.")
        }),
        run.scene.model_names(ModelFile::is_awaited).map(|names| {
            format!("A page cannot keep or fetch {names}. Drop it here; until then it is drawn as an arrow.")
        }),
        run.density_warning(),
        run.distance_warning(),
        is_waiting.then(|| "The animal to ride behind is not here.".into()),
        run.was_restarted.then(|| "The run started again: a browser cannot recount boids that may die.".into()),
        workspace.file_error.as_ref().map(|why| format!("Not reloaded: {why}")),
        workspace.refusal.as_ref().map(|why| format!("Not done: {why}")),
    ];
    let of_rules: Vec<String> = run.rule_warnings().iter().map(|warning| format!("Note: {warning}.")).collect();
    for warning in warnings.iter().flatten().chain(&of_rules).chain(&*notices) {
        ui.label(RichText::new(brief(warning)).small().color(theme::WARNING));
    }
    if !notices.is_empty() && ui.button("Dismiss").clicked() {
        notices.clear();
    }
}
