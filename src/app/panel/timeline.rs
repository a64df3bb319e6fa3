//! The card under the picture: play and pause, the slider that rewinds, its keys, slow motion, and the video of the recent past.

use egui::{Align, Button, Layout, ProgressBar, Rect, Role, Sense, Slider, Ui, Vec2, WidgetInfo, pos2};

use super::Draft;
use super::icons::{self, Icon};
use crate::app::action::{Action, SaveKind};
use crate::app::video::{self, VideoExport};
use crate::app::workspace::Workspace;

const TIME_WIDTH: f32 = 48.0;
const KEY_MARK_SIZE: f32 = 9.0;

pub(super) fn show(ui: &mut Ui, workspace: &Workspace, draft: &mut Draft, has_two_rows: bool) {
    ui.set_min_size(ui.available_size());
    let from_the_right = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
        ui.with_layout(Layout::right_to_left(Align::Center), contents);
    };
    if let Some(video) = &workspace.video {
        ui.horizontal_centered(|ui| from_the_right(ui, &mut |ui| progress(ui, video, draft)));
    } else if has_two_rows {
        ui.horizontal(|ui| {
            play_button(ui, workspace, draft);
            slider(ui, workspace, draft, ui.available_width());
        });
        ui.horizontal(|ui| {
            step_buttons(ui, draft);
            word_buttons(ui, workspace, draft, "Save 10 s");
        });
    } else {
        const WORD_BUTTONS_WIDTH: f32 = 276.0;
        ui.horizontal(|ui| {
            play_button(ui, workspace, draft);
            step_buttons(ui, draft);
            slider(ui, workspace, draft, ui.available_width() - WORD_BUTTONS_WIDTH);
            word_buttons(ui, workspace, draft, &video_label());
        });
    }
}

fn video_label() -> String {
    format!("Save the last {} seconds", video::SECONDS)
}

fn play_button(ui: &mut Ui, workspace: &Workspace, draft: &mut Draft) {
    let (icon, label) = if workspace.paused { (Icon::Play, "Play") } else { (Icon::Pause, "Pause") };
    draft.actions.extend(icons::button(ui, icon, label, "Space").clicked().then_some(Action::TogglePause));
}

fn step_buttons(ui: &mut Ui, draft: &mut Draft) {
    draft.actions.extend(icons::button(ui, Icon::Step, "One step", "S").clicked().then_some(Action::Step));
    draft.actions.extend(icons::button(ui, Icon::ToStart, "Start again", "R").clicked().then_some(Action::Reset));
    draft.actions.extend(icons::button(ui, Icon::Key, "Add a key", "K").clicked().then_some(Action::AddKey));
}

fn word_buttons(ui: &mut Ui, workspace: &Workspace, draft: &mut Draft, video_text: &str) {
    let slow = ui.add(Button::new("Slow motion").selected(workspace.is_slow));
    draft.on_click(slow, "A quarter of the speed (M)", Action::ToggleSlowMotion);
    let save = ui.button(video_text);
    save.widget_info(|| WidgetInfo::labeled(Role::Button, true, video_label()));
    draft.on_click(save, "A video of what has just happened", Action::AskForName(SaveKind::Video));
}

/// The slider and the time beside it, which together are `width` wide.
fn slider(ui: &mut Ui, workspace: &Workspace, draft: &mut Draft, width: f32) {
    let (run, steps) = (&workspace.run, workspace.run.reachable_steps());
    let (step, end) = (run.position().min(*steps.end()), *steps.end());
    ui.spacing_mut().slider_width = (width - TIME_WIDTH - ui.spacing().item_spacing.x).max(0.0);
    // With no past, the handle is at the right all the same.
    let start = f64::from(*steps.start()).min(f64::from(end) - 1.0);
    let mut place = f64::from(step);
    let slider = Slider::new(&mut place, start..=end.into()).step_by(1.0).show_value(false).smart_aim(false);
    let response = ui.add_enabled(steps.start() < steps.end(), slider);
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label("Timeline"));
    key_marks(ui, workspace, draft, response.rect, start..=end.into());
    let why_not =
        if run.can_rewind() { "There is no past yet" } else { "So many boids are too large to keep a past of" };
    if response.on_hover_text("Drag to rewind (Left, Right)").on_disabled_hover_text(why_not).changed() {
        draft.actions.push(Action::Seek(place as u32));
    }
    let seconds_back = f64::from(end - step) / f64::from(run.scene.run.rate);
    let time = match run.simulation.playback() {
        Some(_) => format!("{:.1} s", f64::from(step) / f64::from(run.scene.run.rate)),
        None if !run.scene.keys.is_empty() => format!("{:.1} s", run.simulation.time()),
        None if step < end => format!("−{seconds_back:.1} s"),
        None => "now".into(),
    };
    ui.add_sized([TIME_WIDTH, icons::SIZE], egui::Label::new(time));
}

/// A diamond under the slider for each key, which goes there on a click. `steps` are those that the slider spans.
fn key_marks(
    ui: &mut Ui,
    workspace: &Workspace,
    draft: &mut Draft,
    slider: Rect,
    steps: std::ops::RangeInclusive<f64>,
) {
    // As far in from the ends as egui keeps the middle of the handle.
    let inset = slider.height() / 2.5;
    for (index, key) in workspace.scene().keys.iter().enumerate() {
        let step = workspace.run.step_at(key.time);
        let share = (f64::from(step) - steps.start()) / (steps.end() - steps.start());
        if share < 0.0 {
            continue;
        }
        let center = pos2(slider.left() + inset + share as f32 * (slider.width() - 2.0 * inset), slider.bottom() + 2.0);
        let (mark, label) =
            (Rect::from_center_size(center, Vec2::splat(KEY_MARK_SIZE)), format!("Key at {} s", key.time));
        let corners = vec![mark.center_top(), mark.right_center(), mark.center_bottom(), mark.left_center()];
        ui.painter().add(egui::Shape::convex_polygon(corners, ui.visuals().warn_fg_color, egui::Stroke::NONE));
        let response = ui.interact(mark, ui.scope_id().with(("key", index)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        let settings = Vec::from_iter(key.set.0.iter().map(|(path, _)| path.as_str())).join(", ");
        draft.on_click(response, &format!("{label}: {settings}"), Action::Seek(step));
    }
}

fn progress(ui: &mut Ui, video: &VideoExport, draft: &mut Draft) {
    draft.on_click(ui.button("Cancel"), "Writes no video", Action::CancelVideo);
    let text = format!("Saving the video: {:.0}%", 100.0 * video.progress());
    ui.add(ProgressBar::new(video.progress()).text(text));
}
