//! What is drawn over the animals: a marker for each hunter, the reach of the pointer's tool, and a way back to a
//! flock that is out of sight.

use egui::{Align2, Area, Button, Color32, Id, Order, Painter, Pos2, Rect, Shape, Stroke, TextStyle, Ui, Vec2, vec2};

use super::Draft;
use super::layout::{Layout, MARGIN};
use super::theme::{CARD, OUTLINE};
use super::widgets::capitalized;
use crate::app::action::Action;
use crate::app::live_run::Hunter;
use crate::app::tools::{Tool, obstacle_hit};
use crate::app::workspace::Workspace;
use crate::render::Camera;
use crate::scene::Viewpoint;

const LINE: Color32 = Color32::from_rgba_premultiplied(225, 225, 225, 225);
const REMOVING: Color32 = Color32::from_rgb(255, 130, 110);
/// In points. A hunter's ring is never smaller, and its arrow keeps this far inside the clear part of the picture.
const LEAST_RADIUS: f32 = 15.0;
const ARROW_INSET: f32 = 22.0;
/// The largest radius of a ring, in picture heights.
const LARGEST_RING: f32 = 0.2;
/// With more hunters than this, their names would be clutter.
const MOST_NAMED: usize = 2;

/// Arrows and names go over the legend, which may lie in the clear part of the picture.
fn over_cards(ui: &Ui) -> Painter {
    ui.ctx().layer_painter(egui::LayerId::new(Order::Foreground, Id::unique("markers")))
}

fn ring(painter: &Painter, center: Pos2, radius: f32, color: Color32) {
    painter.circle_stroke(center, radius - 0.8, Stroke::new(3.0, OUTLINE));
    painter.circle_stroke(center, radius, Stroke::new(1.4, color));
}

/// A word on a dark tag, which is kept inside `within`.
fn tag(ui: &Ui, center: Pos2, text: &str, within: Rect) {
    let galley = ui.painter().layout_no_wrap(text.into(), TextStyle::Small.resolve(ui.style()), Color32::WHITE);
    let size = galley.size() + vec2(10.0, 4.0);
    let rect = Align2::CENTER_CENTER.anchor_size(within.shrink2(0.5 * size).clamp(center), size);
    over_cards(ui).rect_filled(rect, 5, CARD);
    over_cards(ui).galley(rect.min + vec2(5.0, 2.0), galley, Color32::WHITE);
}

pub(super) fn hunters(ui: &Ui, layout: &Layout, workspace: &Workspace, camera: &Camera) {
    let (hunters, scene) = (workspace.run.hunters(), workspace.run.simulation.scene());
    let is_ridden = |slot: usize| camera.viewpoint() == Viewpoint::Predator && camera.ride as usize == slot;
    let is_on_a_card = |point: Pos2| ui.ctx().layer_id_at(point).is_some_and(|layer| layer.order != Order::Background);
    let is_uncovered = |point: Pos2| layout.window.contains(point) && !is_on_a_card(point);
    for Hunter { slot, position, .. } in hunters.iter().filter(|hunter| !is_ridden(hunter.slot)) {
        let (predator, seen) = (&scene.predators[*slot], camera.in_view(*position));
        let point = camera.place_in_view(seen).map(|place| layout.point_at(place));
        let name_at = match point.filter(|point| is_uncovered(*point)) {
            Some(point) => {
                let length = predator.length() * scene.look.predator_size / (seen.z * camera.picture_height());
                let radius = (0.55 * length).min(LARGEST_RING) * layout.window.height();
                // A hunter that is large in the picture needs little help.
                let (radius, opacity) = (radius.max(LEAST_RADIUS), (2.5 * LEAST_RADIUS / radius).clamp(0.45, 1.0));
                let mut painter = ui.painter().clone();
                painter.multiply_opacity(opacity);
                // One that the largest ring would not go round needs none.
                if 0.55 * length <= LARGEST_RING {
                    ring(&painter, point, radius, LINE);
                }
                let [above, below] = [-1.0, 1.0].map(|way| point + vec2(0.0, way * (radius + 13.0)));
                if is_uncovered(above) { above } else { below }
            }
            None => arrow(&over_cards(ui), layout.clear.shrink(ARROW_INSET), vec2(seen.x, seen.y).normalized()),
        };
        if hunters.len() <= MOST_NAMED {
            tag(ui, name_at, &capitalized(predator.name()), layout.window);
        }
    }
}

/// Draws an arrow at the edge of an area, pointing out of it. Returns where its name goes.
fn arrow(painter: &Painter, area: Rect, direction: Vec2) -> Pos2 {
    let reach = (0.5 * area.size() / direction.abs().max(Vec2::splat(1e-6))).min_elem();
    let (base, aside) = (area.center() + reach * direction, 8.0 * direction.rot90());
    let corners = vec![base + 15.0 * direction, base - aside, base + aside];
    painter.add(Shape::convex_polygon(corners, Color32::WHITE, Stroke::new(1.5, OUTLINE)));
    base - vec2(34.0, 18.0) * direction
}

/// Offers to frame the flock, if the view has lost it.
pub(super) fn way_back(ui: &Ui, layout: &Layout, workspace: &Workspace, camera: &Camera, draft: &mut Draft) {
    let (flock, aspect) = (workspace.run.bounds(), layout.window.aspect_ratio());
    let is_free = workspace.video.is_none() && !workspace.run.is_camera_directed();
    if is_free && camera.has_lost(&flock, aspect, workspace.defaults.camera.distance) {
        let top = layout.clear.center_top() + vec2(0.0, MARGIN);
        Area::new(Id::unique("way back")).pivot(Align2::CENTER_TOP).fixed_pos(top).fade_in(false).show(
            ui.ctx(),
            |ui| {
                let button = ui.add(Button::new("Back to the flock").selected(true).min_size(vec2(150.0, 30.0)));
                draft.on_click(button, "Frames it, and follows it (F)", Action::Frame);
            },
        );
    }
}

/// Shows what the chosen tool would do where the pointer is.
pub(super) fn pointer(ui: &Ui, layout: &Layout, workspace: &Workspace, camera: &Camera) {
    let (Some(place), tools) = (workspace.pointing, &workspace.tools) else { return };
    let (center, percent) = (layout.point_at(place), 0.01 * layout.window.height());
    match tools.tool {
        Tool::Inspect => {}
        Tool::Scare | Tool::Attract => {
            ring(ui.painter(), center, tools.pointer_reach * percent, LINE.gamma_multiply(0.6))
        }
        Tool::Obstacle if obstacle_hit(workspace.run.simulation.flock(), camera.ray(place)).is_some() => {
            for slope in [-1.0, 1.0] {
                let ends = [-9.0, 9.0].map(|x| center + vec2(x, slope * x));
                ui.painter().extend([(4.5, OUTLINE), (2.5, REMOVING)].map(|stroke| Shape::line_segment(ends, stroke)));
            }
            tag(ui, center - vec2(0.0, 24.0), "Remove", layout.window);
        }
        Tool::Obstacle => {
            ui.painter().circle_filled(center, tools.obstacle_size * percent, Color32::from_white_alpha(24));
            ring(ui.painter(), center, tools.obstacle_size * percent, LINE);
        }
    }
}
