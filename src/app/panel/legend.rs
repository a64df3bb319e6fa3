//! Says what the colors, the trails and the highlighted boid's arrows mean.

use std::f32::consts::TAU;

use egui::{Align, Align2, Button, Color32, FontId, Layout, Mesh, Pos2, RichText, Sense, Ui, Vec2, vec2};
use indicatif::HumanCount;

use super::animals::short_name;
use super::widgets::{capitalized, label, note};
use super::{Draft, plots};
use crate::app::action::Action;
use crate::app::live_run::LiveRun;
use crate::flock::MOST_FOLLOWED;
use crate::law::{Arrow, Law};
use crate::measure::Inspection;
use crate::render::palette::{self, Rgb};
use crate::scene::{ColorBy, Scene, Section, Species, Viewpoint};

/// In picture heights. Where a boid's sight is drawn shorter than this, its neighbors cannot be told apart.
const LEAST_CLEAR_SIGHT: f32 = 0.08;

fn shows_species(scene: &Scene) -> bool {
    let has_own_colors = scene.species.len() > 1 && scene.species.iter().any(|species| species.color.0.is_some());
    scene.look.color_by == ColorBy::Species || scene.look.color_by == ColorBy::Natural && has_own_colors
}

pub(super) fn is_needed(scene: &Scene) -> bool {
    scene.look.color_by != ColorBy::Natural || shows_species(scene) || scene.look.trails > 0.0 || is_tall(scene)
}

/// Whether it is so tall that the picture must make way for it.
pub(super) fn is_tall(scene: &Scene) -> bool {
    scene.look.highlight.is_some() || scene.evolution.enabled
}

/// All of it but the highlighted boid.
pub(super) fn key(ui: &mut Ui, scene: &Scene, run: &LiveRun) {
    colors(ui, scene);
    if scene.evolution.enabled {
        ui.spacing_mut().slider_width = 70.0;
        plots::show(ui, &run.history, &plots::WEIGHTS);
    }
    if scene.look.trails > 0.0 {
        // A file does not say who flees.
        if run.simulation.playback().is_none() {
            swatch(ui, Some(palette::FLIGHT), "Trail of one that flees");
        }
        if scene.count() > MOST_FOLLOWED {
            ui.weak(format!("About {} have trails.", HumanCount(MOST_FOLLOWED.into())));
        }
    }
}

pub(super) fn highlighted_boid(ui: &mut Ui, draft: &mut Draft, run: &LiveRun) {
    if let Some(id) = draft.scene.look.highlight {
        let is_riding =
            run.camera.as_ref().is_some_and(|camera| camera.viewpoint() == Viewpoint::Boid && camera.ride == id);
        ui.horizontal(|ui| {
            ui.strong(format!("Animal {id}"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Let go").clicked() {
                    draft.scene.look.highlight = None;
                    draft.actions.extend(is_riding.then_some(Action::View(Viewpoint::Free)));
                }
                if !draft.scene.world.is_flat() {
                    let action = if is_riding { Action::View(Viewpoint::Free) } else { Action::Ride(id) };
                    draft.on_click(
                        ui.add(Button::new("Ride").selected(is_riding)),
                        "Follows it from close behind",
                        action,
                    );
                }
            });
        });
        if let Some(inspection) = run.inspection() {
            let is_hard_to_see = run.camera.as_ref().is_some_and(|camera| {
                let share_of_picture = inspection.reach / (camera.distance() * camera.picture_height());
                !is_riding && !draft.scene.world.is_flat() && share_of_picture < LEAST_CLEAR_SIGHT
            });
            ui.scope(|ui| {
                if inspection.is_found() && is_hard_to_see {
                    let button = ui.add_sized([ui.available_width(), 0.0], Button::new("Look closer").selected(true));
                    draft.on_click(button, "Rides behind it, to show its neighbors", Action::Ride(id));
                }
            });
            ui.scope(|ui| forces(ui, inspection, run.simulation.scene(), run.simulation.playback().is_some()));
        }
    }
}

fn colors(ui: &mut Ui, scene: &Scene) {
    let map = palette::palette(scene.look.color_by);
    match scene.look.color_by {
        ColorBy::Heading => {
            ui.strong(if scene.world.is_flat() { "Color shows heading" } else { "Heading, seen from above" });
            let center = ui.allocate_space(vec2(ui.available_width(), 64.0)).1.center();
            ribbon(ui, &map, |share| [14.0, 30.0].map(|radius| center + radius * Vec2::angled(-TAU * share)));
            // In 2D the wheel lies as the picture does, and needs no axis.
            if !scene.world.is_flat() {
                let (font, text_color) = (FontId::proportional(11.0), ui.visuals().text_color());
                ui.painter().text(center + vec2(35.0, 0.0), Align2::LEFT_CENTER, "+x", font, text_color);
            }
        }
        ColorBy::Speed => bar(ui, &map, "Speed", ["0", &format!("{} m/s", palette::top_speed(scene))]),
        ColorBy::Fear => bar(ui, &map, "Fear", ["calm", "in flight"]),
        ColorBy::Leader => bar(ui, &map, "Following", ["nobody", "a leader"]),
        ColorBy::Flee => bar(ui, &map, "Its own flee weight", ["0", "4 times its species'"]),
        ColorBy::Group => {
            ui.strong("Groups");
            ui.horizontal(|ui| map[..8].iter().for_each(|color| dot(ui, Some(*color))));
            ui.weak("One color to a group; colors repeat.");
            swatch(ui, Some(map[8]), "In no group");
        }
        _ if shows_species(scene) => {
            for (index, species) in scene.species.iter().enumerate() {
                swatch(ui, palette::species_color(scene, index), &short_name(species));
            }
        }
        _ => {}
    }
}

fn bar(ui: &mut Ui, map: &[Rgb], title: &str, [least, most]: [&str; 2]) {
    ui.strong(title);
    let bar = ui.allocate_space(vec2(ui.available_width(), 12.0)).1;
    ribbon(ui, map, |share| [0.0, 1.0].map(|down| bar.lerp_inside(vec2(share, down))));
    egui::Sides::new().show(ui, |ui| ui.label(least), |ui| ui.label(most));
}

fn forces(ui: &mut Ui, inspection: &Inspection, scene: &Scene, is_played: bool) {
    if !inspection.is_found() {
        ui.label("It is not here.");
        return;
    }
    ui.label(format!("It has {} neighbors.", inspection.neighbors));
    if is_played {
        note(ui, "It has a line to each. The Settings page chooses who counts as one.");
        return;
    }
    note(ui, "It sees into the wedge, and has a line to each neighbor. How hard each rule pushes it:");
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 0.0;
    let largest = inspection.forces.iter().map(|force| force.acceleration.length()).fold(0.0, f32::max);
    // The bars keep their scale, unless an escape goes beyond it.
    let full_bar = largest.max(inspection.max_force);
    for (force, Arrow { name, color, is_built_in }) in inspection.forces.iter().zip(Law::built_in().arrows_in(scene)) {
        let size = force.acceleration.length();
        if size >= 0.005 {
            let name = if is_built_in { rule_label(name) } else { name.chars().take(24).collect() };
            let (name, number) = (RichText::new(name).small(), format!("{size:.2} m/s²"));
            egui::Sides::new().show(ui, |ui| ui.label(name), |ui| note(ui, number));
            let bar = ui.allocate_space(vec2(ui.available_width(), 4.0)).1;
            ui.painter().rect_filled(bar, 2, Color32::from_white_alpha(12));
            ui.painter().rect_filled(
                bar.split_left_right_at_fraction(size / full_bar).0,
                2,
                color32(palette::rgb(color)),
            );
            ui.add_space(3.0);
        }
    }
}

/// A rule is named as its weight is in the panel, if it has one.
fn rule_label(name: &str) -> String {
    match Species::setting(name) {
        Ok(weight) => label(weight),
        Err(_) if name == "edges" => "Keep inside the world".into(),
        Err(_) => capitalized(name),
    }
}

/// Draws a gradient of the map's colors. For each share of the way along it, `across` gives the points on its two
/// edges.
fn ribbon(ui: &Ui, map: &[Rgb], across: impl Fn(f32) -> [Pos2; 2]) {
    const PARTS: usize = 6;
    let (mut mesh, last) = (Mesh::default(), PARTS * (map.len() - 1));
    for part in 0..=last {
        let [from, to] = [part / PARTS, part.div_ceil(PARTS)].map(|stop| color32(map[stop]));
        let color = from.lerp_to_gamma(to, (part % PARTS) as f32 / PARTS as f32);
        across(part as f32 / last as f32).into_iter().for_each(|corner| mesh.colored_vertex(corner, color));
    }
    (0..2 * last as u32).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(mesh);
}

fn color32([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// An empty ring stands for a body's own colors.
fn dot(ui: &mut Ui, color: Option<Rgb>) {
    let (area, painter) = ui.allocate_painter(Vec2::splat(12.0), Sense::hover());
    let rim = color.map_or(ui.visuals().text_color(), color32);
    painter.circle(area.rect.center(), 4.5, color.map_or(Color32::TRANSPARENT, color32), (1.0, rim));
}

fn swatch(ui: &mut Ui, color: Option<Rgb>, text: &str) {
    ui.horizontal(|ui| {
        dot(ui, color);
        ui.label(text);
    });
}
