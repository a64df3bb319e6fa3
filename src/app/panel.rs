//! The panel, the hint and the list of keys.

use std::slice::from_mut;

use egui::{Align2, Area, CollapsingHeader, Color32, Frame, RichText, ScrollArea, Ui, vec2};
use indicatif::HumanCount;

use super::input::{Action, HELP};
use super::save::Saved;
use super::show::Show;
use super::widgets::{capitalized, slider};
use crate::scene::{BUILT_IN, Backdrop, Neighbors, Quality, Scene, Viewpoint};

const WIDTH: f32 = 250.0;
/// Room kept below the settings for the count and any notices.
const STATUS_HEIGHT: f32 = 100.0;
const MARGIN: f32 = 10.0;
const WARNING: Color32 = Color32::from_rgb(255, 205, 120);
/// The hint goes after this many seconds of the run, if nothing has dismissed it.
const HINT_SECONDS: f64 = 20.0;

pub(super) struct Panel {
    pub paused: bool,
    pub is_shown: bool,
    pub shows_help: bool,
    pub shows_hint: bool,
    pub saved: Option<Saved>,
    adapter: String,
    scene_name: String,
    opened_with: Scene,
    notice: Option<String>,
}

impl Panel {
    pub fn new(paused: bool, adapter: String) -> Self {
        let (scene_name, opened_with) = Default::default();
        Self {
            paused,
            is_shown: true,
            shows_help: false,
            shows_hint: true,
            saved: None,
            adapter,
            scene_name,
            opened_with,
            notice: None,
        }
    }

    pub fn set_scene(&mut self, name: String, scene: &Scene, notice: Option<String>) {
        (self.scene_name, self.opened_with, self.notice) = (name, scene.clone(), notice);
    }

    /// Sliders change `scene`, and buttons add to `actions`.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, show: &mut Show, actions: &mut Vec<Action>) {
        let hunter = scene.predators.first().map(|predator| predator.body.word());
        let room = ui.content_rect().height() - 4.0 * MARGIN;
        self.shows_hint &= show.simulation.time() < HINT_SECONDS;
        if self.is_shown {
            card(ui, "panel", Align2::LEFT_TOP, |ui| {
                ui.set_width(WIDTH);
                ui.set_max_height(room);
                self.controls(ui, scene, hunter, actions);
                let settings = ScrollArea::vertical().max_height(ui.available_height() - STATUS_HEIGHT);
                settings.show(ui, |ui| self.settings(ui, scene, show, actions));
                self.status(ui, scene, show);
            });
        }
        if let Some(saved) = self.saved.take_if(|_| self.is_shown) {
            let mut is_read = false;
            card(ui, "saved", Align2::RIGHT_BOTTOM, |ui| is_read = tell_of(ui, &saved));
            self.saved = (!is_read).then_some(saved);
        } else if self.shows_hint && self.is_shown {
            let hunt = hunter.map(|hunter| format!(", press H for the {hunter}")).unwrap_or_default();
            let hint = format!("Drag to orbit, scroll to zoom{hunt}. Press ? for all the keys.");
            card(ui, "hint", Align2::CENTER_BOTTOM, |ui| drop(ui.add(egui::Label::new(hint).extend())));
        }
        if self.shows_help {
            card(ui, "help", Align2::RIGHT_TOP, help);
        }
    }

    fn controls(&self, ui: &mut Ui, scene: &Scene, hunter: Option<&str>, actions: &mut Vec<Action>) {
        let mut on_click = |response: egui::Response, key: &str, action: Action| {
            actions.extend(response.on_hover_text(format!("Key: {key}")).clicked().then_some(action));
        };
        ui.horizontal(|ui| {
            for (index, built_in) in BUILT_IN.iter().enumerate() {
                let button = egui::Button::new(capitalized(&built_in.name.replace('-', " ")))
                    .selected(self.scene_name.eq_ignore_ascii_case(built_in.name));
                on_click(ui.add(button), &(index + 1).to_string(), Action::OpenScene(index));
            }
            if let Some(hunter) = hunter {
                on_click(ui.checkbox(&mut scene.has_hunters(), capitalized(hunter)), "H", Action::ToggleHunter);
            }
        });
        ui.horizontal(|ui| {
            on_click(ui.add(egui::Button::new("Pause").selected(self.paused)), "Space", Action::TogglePause);
            on_click(ui.button("Step"), "S", Action::Step);
            on_click(ui.button("Reset"), "R", Action::Reset);
            on_click(ui.add(egui::Button::new("Keys").selected(self.shows_help)), "?", Action::ToggleHelp);
        });
        ui.horizontal(|ui| {
            let save =
                ui.button("Save scene").on_hover_text("Saves the settings and the view, and shows how to film it.");
            actions.extend(save.clicked().then_some(Action::SaveScene));
            actions.extend(ui.button("Screenshot").on_hover_text("Key: F12").clicked().then_some(Action::Screenshot));
        });
        ui.separator();
    }

    fn settings(&self, ui: &mut Ui, scene: &mut Scene, show: &mut Show, actions: &mut Vec<Action>) {
        let (look, species) = (&self.opened_with.look, &self.opened_with.species[0]);
        group(ui, "Display", false, |ui| {
            ui.horizontal(|ui| {
                for &backdrop in Backdrop::ALL {
                    ui.selectable_value(&mut scene.look.backdrop, backdrop, capitalized(backdrop.word()));
                }
            });
            ui.horizontal(|ui| {
                let in_use =
                    format!("Quality; now {}. With Auto, files are drawn at high.", show.renderer.style.quality.word());
                for &quality in Quality::ALL {
                    ui.selectable_value(&mut scene.look.quality, quality, capitalized(quality.word()))
                        .on_hover_text(&in_use);
                }
            });
            slider(ui, "Boid size", "boid_size", from_mut(&mut scene.look), look);
            slider(ui, "Predator size", "predator_size", from_mut(&mut scene.look), look);
            slider(ui, "Detail", "detail", from_mut(&mut scene.look), look);
        });
        group(ui, "Rule weights", true, |ui| {
            for key in ["separation", "alignment", "cohesion", "level", "jitter", "flee"] {
                slider(ui, &capitalized(key), key, &mut scene.species, species);
            }
        });
        group(ui, "Neighbors", true, |ui| {
            let mut by_nearest = scene.species[0].neighbors == Neighbors::Nearest;
            let label = format!("Only the {} nearest", scene.species[0].nearest);
            actions.extend(
                ui.checkbox(&mut by_nearest, label).on_hover_text("Key: N").clicked().then_some(Action::ToggleNearest),
            );
            ui.add_enabled_ui(!by_nearest, |ui| slider(ui, "View radius", "radius", &mut scene.species, species));
            ui.add_enabled_ui(by_nearest, |ui| slider(ui, "How many", "nearest", &mut scene.species, species));
            slider(ui, "Field of view", "fov", &mut scene.species, species);
        });
        group(ui, "Camera", false, |ui| camera_settings(ui, scene, show, actions));
        group(ui, "Waves and mills", false, |ui| {
            for key in ["turn", "alarm", "shelter"] {
                slider(ui, &capitalized(key), key, &mut scene.species, species);
            }
            slider(ui, "Inertia", "inertia", &mut scene.species, species);
        });
        group(ui, "Measures", true, |ui| show.plots.show(ui));
    }

    fn status(&self, ui: &mut Ui, scene: &Scene, show: &Show) {
        ui.separator();
        if let Some(order) = show.plots.order() {
            ui.strong(format!("Order {:.0}%", 100.0 * order)).on_hover_text("100% when all head the same way.");
        }
        let pace = match self.paused {
            true => format!("paused at step {}", show.simulation.steps()),
            false => format!("{:.0} frames a second", show.clock.frames_per_second()),
        };
        ui.label(format!("{} boids, {pace}", HumanCount(scene.count().into()))).on_hover_text(&self.adapter);
        if !self.paused && show.clock.speed() < 0.9 {
            ui.colored_label(WARNING, format!("Running at {:.0}% of real time.", 100.0 * show.clock.speed()));
        }
        if show.camera.as_ref().is_some_and(|camera| camera.is_waiting()) {
            ui.colored_label(WARNING, "The animal to ride behind is not here.");
        }
        if let Some(notice) = &self.notice {
            ui.colored_label(WARNING, notice);
        }
    }
}

fn camera_settings(ui: &mut Ui, scene: &Scene, show: &mut Show, actions: &mut Vec<Action>) {
    let Some(camera) = &mut show.camera else { return };
    ui.horizontal(|ui| {
        for &view in Viewpoint::ALL {
            let button = ui.selectable_label(camera.view() == view, capitalized(view.word())).on_hover_text("Key: V");
            actions.extend(button.clicked().then_some(Action::View(view)));
        }
    });
    if camera.view().rides() {
        let count = if camera.view() == Viewpoint::Boid { scene.count() } else { scene.predators.len() as u32 };
        let ids = egui::Slider::new(&mut camera.ride, 0..=count.saturating_sub(1));
        ui.add(ids.clamping(egui::SliderClamping::Never).text("Which one"));
    } else if ui.checkbox(&mut camera.follow, "Follow the flock").on_hover_text("Key: F").changed() && camera.follow {
        actions.push(Action::Frame);
    }
    ui.add(
        egui::Slider::new(&mut camera.orbit, -30.0..=30.0)
            .clamping(egui::SliderClamping::Edits)
            .text("Orbit")
            .suffix("°/s"),
    );
    let mut settings = crate::scene::Camera { fov: camera.fov.to_degrees(), ..Default::default() };
    slider(ui, "Lens angle", "fov", from_mut(&mut settings), &scene.camera);
    if settings.fov != camera.fov.to_degrees() {
        camera.fov = settings.fov.to_radians();
    }
}

/// Returns whether the user has done with it.
fn tell_of(ui: &mut Ui, saved: &Saved) -> bool {
    ui.set_max_width(1.6 * WIDTH);
    ui.label(&saved.message);
    if let Some(command) = &saved.command {
        ui.add(egui::Label::new(RichText::new(command).monospace()).wrap());
    }
    let buttons = ui.horizontal(|ui| {
        if let Some(command) = &saved.command
            && ui.button("Copy").clicked()
        {
            ui.ctx().copy_text(command.clone());
        }
        ui.button("Close").clicked()
    });
    buttons.inner
}

fn card(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let inset = -MARGIN * vec2(corner.x().to_sign(), corner.y().to_sign());
    let area = Area::new(egui::Id::unique(name)).anchor(corner, inset).fade_in(false);
    area.show(ui.ctx(), |ui| Frame::window(ui.style()).inner_margin(MARGIN).show(ui, contents));
}

fn group(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).strong()).default_open(starts_open).show_unindented(ui, contents);
}

fn help(ui: &mut Ui) {
    egui::Grid::new("keys").show(ui, |ui| {
        for (input, effect) in HELP {
            ui.strong(input);
            ui.label(effect);
            ui.end_row();
        }
    });
}
