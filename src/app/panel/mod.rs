//! The panel, and the cards that lie over the scene.

mod animals;
mod goals;
mod groups;
mod help;
mod layout;
mod legend;
mod list;
mod plots;
#[cfg(test)]
mod tests;
mod widgets;

use egui::{Align2, Button, Color32, Response, RichText, ScrollArea, Stroke, Ui, vec2};
use indicatif::HumanCount;

use self::layout::{Layout, card};
use self::widgets::{CountSlider, Form, WIDTH, capitalized};
use super::action::Action;
use super::platform;
use super::save::Saved;
use super::tools::{Tool, Tools};
use super::workspace::Workspace;
use crate::error::Result;
use crate::flock::Capacity;
use crate::gpu::Gpu;
use crate::message::{brief, tell};
use crate::scene::{BUILT_IN, Scene};

const WARNING: Color32 = Color32::from_rgb(255, 205, 120);
/// The hint is hidden after this many seconds of the run, if nothing has dismissed it.
const HINT_SECONDS: f64 = 20.0;

/// The edited scene and the actions that the panel collects in one frame.
pub(super) struct Draft {
    pub scene: Scene,
    pub actions: Vec<Action>,
}

impl Draft {
    fn on_click(&mut self, response: Response, tip: &str, action: Action) {
        if response.on_hover_text(tip).clicked() {
            self.actions.push(action);
        }
    }
}

pub(super) struct Panel {
    pub is_shown: bool,
    help: Option<help::Page>,
    shows_hint: bool,
    /// Whether the panel shows only its first buttons. It applies only in a small window.
    is_folded: bool,
    notices: Vec<String>,
    /// The path being typed, while the field for opening a file is shown.
    path: Option<String>,
    /// The index of the species that the rules' settings change, or `None` for all species.
    chosen: Option<usize>,
    count: CountSlider,
    status_height: f32,
    adapter: String,
}

impl Panel {
    pub fn new(gpu: &Gpu) -> Self {
        let most = Capacity::of(gpu.memory_limits()).drawn_beside(0);
        Self {
            is_shown: true,
            help: None,
            shows_hint: true,
            is_folded: true,
            notices: Vec::new(),
            path: None,
            chosen: None,
            count: CountSlider { most, most_live: if gpu.is_software() { 5000 } else { 500_000 } },
            status_height: 0.0,
            adapter: gpu.name(),
        }
    }

    /// Shows a notice in the panel until it is dismissed, and prints it too.
    pub fn tell(&mut self, notice: String) {
        tell(&notice);
        self.notices.push(notice);
    }

    pub fn act(&mut self, action: Action, workspace: &mut Workspace) -> Result<()> {
        match action {
            Action::TogglePanel => self.is_shown = !self.is_shown,
            Action::ToggleHelp => self.help = self.help.is_none().then_some(help::Page::Keys),
            _ => {}
        }
        let opens = matches!(action, Action::OpenScene(_) | Action::OpenFile(_));
        let saves = matches!(action, Action::SaveScene | Action::Screenshot);
        if matches!(action, Action::TogglePredators | Action::ToggleHelp | Action::OpenScene(_)) {
            self.shows_hint = false;
        }
        workspace.act(action)?;
        if opens && workspace.refusal.is_none() {
            (self.path, self.chosen) = (None, None);
        }
        self.is_shown |=
            workspace.refusal.is_some() || saves && workspace.saved.as_ref().is_some_and(|saved| saved.is_failure);
        Ok(())
    }

    pub fn draft(&mut self, workspace: &Workspace) -> Draft {
        let species = workspace.scene().species.len();
        if species == 1 || self.chosen.is_some_and(|chosen| chosen >= species) {
            self.chosen = None;
        }
        Draft { scene: workspace.scene().clone(), actions: Vec::new() }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, draft: &mut Draft) {
        let (picture, layout) = (ui.content_rect(), Layout::fit(ui.ctx()));
        self.shows_hint &= workspace.run.simulation.time() < HINT_SECONDS;
        if let Some(page) = &mut self.help {
            card(ui, "help", Align2::RIGHT_TOP, |ui| {
                draft.actions.extend(help::show(ui, page, layout.card));
            });
        }
        if !self.is_shown {
            return;
        }
        if let Some(place) = workspace.pointing {
            let center = picture.center() + picture.height() * vec2(place.x, place.y);
            let stroke = Stroke::new(1.5, Color32::from_rgba_unmultiplied(160, 160, 160, 140));
            ui.painter().circle_stroke(center, 0.01 * workspace.tools.pointer_reach * picture.height(), stroke);
        }
        if let Some(camera) = &workspace.run.camera {
            goals::paths(ui, &mut draft.scene, camera, workspace.run.simulation.time() as f32);
        }
        card(ui, "panel", layout.panel_corner, |ui| {
            ui.set_width(WIDTH);
            ui.set_max_height(layout.panel_height);
            self.first_buttons(ui, workspace, draft, layout.is_small);
            if !(layout.is_small && self.is_folded) {
                let files_and_tools = |panel: &mut Self, ui: &mut Ui, workspace: &mut Workspace, draft: &mut Draft| {
                    panel.file_buttons(ui, draft, workspace.run.canvas.takes_drops);
                    panel.tools(ui, &mut workspace.tools, draft);
                };
                if !layout.is_small {
                    files_and_tools(self, ui, workspace, draft);
                }
                let height = ui.available_height() - self.status_height;
                ScrollArea::vertical().auto_shrink([false, true]).max_height(height).show(ui, |ui| {
                    if layout.is_small {
                        files_and_tools(self, ui, workspace, draft);
                    }
                    groups::show(ui, self, workspace, draft);
                });
            }
            let height = ui.scope(|ui| self.status(ui, workspace)).response.rect.height() + ui.spacing().item_spacing.y;
            if height != self.status_height {
                self.status_height = height;
                ui.ctx().request_repaint();
            }
        });
        if self.help.is_none() && legend::is_needed(workspace.scene()) {
            card(ui, "legend", Align2::RIGHT_TOP, |ui| legend::show(ui, &mut draft.scene, &workspace.run));
        }
        if let Some(saved) = &workspace.saved {
            let mut is_closed = false;
            card(ui, "saved", layout.message_corner, |ui| is_closed = saved_card(ui, saved, layout.card.x));
            if is_closed {
                workspace.saved = None;
            }
        } else if self.shows_hint && picture.width() > 3.0 * WIDTH {
            let first = match (workspace.tools.tool, workspace.scene().world.is_flat()) {
                (Tool::Obstacle, _) => "Click to place an obstacle, scroll to zoom",
                (_, true) => "Drag to pan, scroll to zoom",
                (_, false) => "Drag to orbit, scroll to zoom",
            };
            let predator =
                predator_name(workspace.scene()).map(|name| format!(", press H for the {name}")).unwrap_or_default();
            let hint = format!("{first}{predator}. Press ? for help.");
            card(ui, "hint", Align2::RIGHT_BOTTOM, |ui| {
                ui.add(egui::Label::new(hint).extend());
            });
        }
    }

    fn first_buttons(&mut self, ui: &mut Ui, workspace: &Workspace, draft: &mut Draft, can_fold: bool) {
        let preset = |ui: &mut Ui, draft: &mut Draft, index: usize| {
            let (name, about) = (BUILT_IN[index].name, capitalized(BUILT_IN[index].about));
            let key = if index < 9 { format!(" Key: {}", index + 1) } else { String::new() };
            let button = ui.add(Button::new(capitalized(name)).selected(workspace.source.name == name));
            draft.on_click(button, &format!("{about}.{key}"), Action::OpenScene(index));
        };
        ui.horizontal(|ui| {
            (0..2).for_each(|index| preset(ui, draft, index));
            ui.menu_button("Presets", |ui| (2..BUILT_IN.len()).for_each(|index| preset(ui, draft, index)));
            if let Some(name) = predator_name(workspace.scene()) {
                let switch = ui.checkbox(&mut workspace.scene().has_predators(), capitalized(name));
                draft.on_click(switch, "Key: H", Action::TogglePredators);
            }
        });
        ui.horizontal(|ui| {
            draft.on_click(ui.add(Button::new("Pause").selected(workspace.paused)), "Key: Space", Action::TogglePause);
            draft.on_click(ui.button("Step"), "Key: S", Action::Step);
            draft.on_click(ui.button("Reset"), "Starts the run again with these settings. Key: R", Action::Reset);
            draft.on_click(ui.add(Button::new("Help").selected(self.help.is_some())), "Key: ?", Action::ToggleHelp);
            if platform::COPY_LINK.is_some() {
                draft.on_click(
                    ui.button("Copy link"),
                    "A link that opens these settings and this view.",
                    Action::CopyLink,
                );
            }
        });
        if can_fold {
            let words = if self.is_folded { "Show the settings" } else { "Hide the settings" };
            if ui.add_sized([WIDTH, 0.0], Button::new(words)).clicked() {
                self.is_folded = !self.is_folded;
            }
        }
    }

    fn file_buttons(&mut self, ui: &mut Ui, draft: &mut Draft, takes_drops: bool) {
        ui.horizontal(|ui| {
            let tip = "Saves the settings and the view, and shows how to film it.";
            draft.on_click(ui.button("Save scene"), tip, Action::SaveScene);
            draft.on_click(ui.button("Screenshot"), "Key: F12", Action::Screenshot);
            let open = ui.add(Button::new("Open scene").selected(self.path.is_some()));
            let tip = if takes_drops { "Or drop a scene file on the window." } else { "Opens a scene file or a link." };
            if open.on_hover_text(tip).clicked() {
                if platform::HAS_PATHS {
                    self.path = if self.path.is_some() { None } else { Some(String::new()) };
                } else {
                    draft.actions.push(Action::Browse);
                }
            }
        });
        if let Some(path) = &mut self.path {
            ui.horizontal(|ui| {
                let label = ui.label("File");
                let field =
                    egui::TextEdit::singleline(path).hint_text("a path or link, then Enter").desired_width(0.6 * WIDTH);
                if ui.add(field).labelled_by(label.id).lost_focus()
                    && ui.input(|keys| keys.key_pressed(egui::Key::Enter))
                {
                    draft.actions.push(Action::OpenFile(path.trim().trim_matches(['"', '\'']).into()));
                }
                draft.on_click(ui.button("Browse"), "Opens the system's file dialog.", Action::Browse);
            });
        }
        ui.separator();
    }

    fn tools(&self, ui: &mut Ui, tools: &mut Tools, draft: &mut Draft) {
        ui.horizontal(|ui| {
            let tips = [
                "Click a boid to see what it sees and feels.",
                "Click to place an obstacle, or to remove one.",
                "Hover, or touch and hold, to scare the boids.",
                "Hover, or touch and hold, to draw the boids.",
            ];
            for (&tool, tip) in Tool::ALL.iter().zip(tips) {
                ui.selectable_value(&mut tools.tool, tool, capitalized(tool.word())).on_hover_text(tip);
            }
        });
        let (tool, defaults) = (tools.tool, Tools::default());
        if tool == Tool::Obstacle {
            Form::one(tools, &defaults).row(ui, "obstacle_size");
            ui.horizontal(|ui| {
                draft.on_click(ui.button("Drop one"), "Key: O", Action::DropObstacle);
                let clear = ui.add_enabled(!draft.scene.obstacles.is_empty(), Button::new("Clear all"));
                draft.on_click(clear, "Key: C", Action::ClearObstacles);
            });
        } else if tool.effect().is_some() {
            Form::one(tools, &defaults).row(ui, "pointer_reach");
        }
        ui.separator();
    }

    fn status(&mut self, ui: &mut Ui, workspace: &Workspace) {
        let run = &workspace.run;
        ui.separator();
        if let Some(order) = run.history.newest().and_then(|measures| measures.order) {
            ui.strong(format!("Order {:.0}%", 100.0 * order)).on_hover_text("100% when all head the same way.");
        }
        let pace = match workspace.paused {
            true => format!("paused at step {}", run.simulation.steps()),
            false if run.clock.frames_per_second() < 2.0 => {
                format!("{:.1} frames a second", run.clock.frames_per_second())
            }
            false => format!("{:.0} frames a second", run.clock.frames_per_second()),
        };
        let measures = run.history.newest().filter(|all| all.has_turnover());
        let count = measures.map_or(workspace.scene().count(), |measures| measures.count);
        ui.label(format!("{} boids, {pace}", HumanCount(count.into()))).on_hover_text(&self.adapter);
        if let Some(measures) = measures {
            let tallies = [(measures.eaten, "eaten"), (measures.starved, "starved"), (measures.born, "born")];
            let parts = tallies
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, fate)| format!("{} {fate}", HumanCount((*count).into())));
            ui.label(parts.collect::<Vec<String>>().join(", "));
        }
        let speed = run.clock.speed();
        let is_waiting = run.camera.as_ref().is_some_and(|camera| camera.is_waiting());
        let warnings = [
            run.density_warning().or_else(|| {
                (!workspace.paused && speed < 0.9)
                    .then(|| format!("Running at {:.0}% of the speed asked for.", 100.0 * speed))
            }),
            run.distance_warning(),
            is_waiting.then(|| "The animal to ride behind is not here.".into()),
            run.was_restarted.then(|| "The run started again: a browser cannot recount boids that may die.".into()),
            workspace.lowered_count_notice(),
            workspace.is_world_oversized().then(|| "The world grew for more boids. Reset fits it again.".into()),
            workspace.file_error.as_ref().map(|why| format!("Not reloaded: {why}")),
            workspace.refusal.as_ref().map(|why| format!("Not done: {why}")),
        ];
        for warning in warnings.iter().flatten().chain(&self.notices) {
            ui.colored_label(WARNING, brief(warning));
        }
        if !self.notices.is_empty() && ui.button("Dismiss").clicked() {
            self.notices.clear();
        }
    }
}

fn predator_name(scene: &Scene) -> Option<&'static str> {
    scene.predators.first().map(|predator| predator.body.word())
}

/// Shows the outcome of a save. Returns whether the user has closed it.
fn saved_card(ui: &mut Ui, saved: &Saved, width: f32) -> bool {
    ui.set_max_width(width);
    ui.label(&saved.message);
    if let Some(command) = &saved.command {
        ui.add(egui::Label::new(RichText::new(command).monospace()).wrap());
    }
    let buttons = ui.horizontal(|ui| {
        if let Some(command) = &saved.command
            && ui.button("Copy").clicked()
        {
            platform::copy_text(ui.ctx(), command);
        }
        ui.button("Close").clicked()
    });
    buttons.inner
}
