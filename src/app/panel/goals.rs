//! Goals: their list in the panel, and their paths over the scene, with points to drag.

use egui::{Color32, Pos2, Shape, Ui};
use glam::Vec3;

use super::handle::handle;
use super::layout::Layout;
use super::list::list;
use super::theme::OUTLINE;
use super::widgets::Form;
use crate::render::Camera;
use crate::scene::{Goal, MAX_GOALS, MAX_LENGTH, MAX_PATH_POINTS, Scene};

const LINE_COLOR: Color32 = Color32::WHITE;
const LINES_PER_LEG: usize = 16;

pub(super) fn settings(ui: &mut Ui, scene: &mut Scene, defaults: &Scene) {
    let (usual, stride) = (Goal::default(), 0.15 * scene.world.size[0]);
    list(ui, "goal", &mut scene.goals, MAX_GOALS, Goal::default, |ui, index, goal| {
        ui.horizontal(|ui| {
            let last = goal.path[goal.path.len() - 1];
            if ui.add_enabled(goal.path.len() < MAX_PATH_POINTS, egui::Button::new("Add point")).clicked() {
                goal.path.push([(last[0] + stride).min(MAX_LENGTH as f32), last[1], last[2]]);
            }
            if ui.add_enabled(goal.path.len() > 1, egui::Button::new("Remove last point")).clicked() {
                goal.path.pop();
            }
        });
        // Only a scene file can name a shape.
        Form::one(goal, defaults.goals.get(index).unwrap_or(&usual)).rows_but(ui, &["shape"]);
    });
}

/// Draws the goals' paths over the scene. A dragged point moves across the line of sight, and keeps its depth.
pub(super) fn paths(ui: &Ui, layout: &Layout, scene: &mut Scene, camera: &Camera, time: f32) {
    let (picture, world) = (layout.window, &scene.world);
    let on_screen = |point: Vec3| camera.place_of(world.project(point)).map(|place| layout.point_at(place));
    for (index, goal) in scene.goals.iter_mut().enumerate().filter(|(_, goal)| !goal.is_direction(world)) {
        let lines = LINES_PER_LEG * goal.path.len();
        let curve = (0..=lines).map(|line| on_screen(goal.place(goal.seconds * line as f32 / lines as f32)));
        for part in curve.collect::<Vec<Option<Pos2>>>().split(Option::is_none) {
            let points: Vec<Pos2> = part.iter().flatten().map(|point| picture.expand(4000.0).clamp(*point)).collect();
            ui.painter().extend([(3.0, OUTLINE), (1.0, LINE_COLOR)].map(|stroke| Shape::line(points.clone(), stroke)));
        }
        if let Some(now) = on_screen(goal.place(time - goal.start)) {
            ui.painter().circle_filled(now, 4.0, LINE_COLOR);
        }
        for (number, point) in goal.path.iter_mut().enumerate() {
            let Some(center) = on_screen((*point).into()).filter(|center| layout.clear.contains(*center)) else {
                continue;
            };
            if let Some(pointer) = handle(ui, &format!("Goal {index}, point {number}"), center, 7.0).dragged_to {
                let moved = world.project(camera.point_at(layout.place_of(pointer), world.project(*point)));
                *point = moved.clamp_length_max(0.999 * MAX_LENGTH as f32).into();
            }
        }
    }
}
