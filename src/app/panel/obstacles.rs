//! The rings by which the obstacle tool moves, resizes and removes obstacles.

use egui::Ui;
use glam::Vec3;

use super::handle::handle;
use super::layout::Layout;
use crate::flock::Flock;
use crate::render::Camera;
use crate::scene::{MAX_LENGTH, Scene};

/// With more, the rings would hide the scene. The newest obstacles have them.
const MOST_WITH_RINGS: usize = 32;
/// In points: the nearest that the two rings come, so that each can be taken hold of.
const LEAST_APART: f32 = 22.0;

/// `scene` is a draft of the flock's own. A dragged obstacle moves across the line of sight, and keeps its depth.
pub(super) fn rings(ui: &Ui, layout: &Layout, scene: &mut Scene, flock: &Flock, camera: &Camera) {
    if scene.obstacles != flock.scene.obstacles {
        return;
    }
    let (world, solids) = (scene.world.clone(), flock.solids.placed(&flock.scene, flock.origin));
    let mut removed = None;
    for (index, obstacle) in scene.obstacles.iter_mut().enumerate().rev().take(MOST_WITH_RINGS) {
        // A mesh's middle may be far from the origin of its file.
        let (middle, radius) = match solids.iter().find(|solid| solid.index == index) {
            Some(solid) => (flock.origin.to_scene(solid.on_gpu.center).as_vec3(), solid.on_gpu.half_size.max_element()),
            None => (world.project(obstacle.center), obstacle.ball_radius()),
        };
        let place = camera.place_of(middle).map(|place| layout.point_at(place));
        let Some(place) = place.filter(|place| layout.clear.contains(*place)) else { continue };
        let points_per_meter =
            layout.window.height() / (camera.in_view(flock.origin.to_local(middle)).z * camera.picture_height());
        let rim = place + egui::Vec2::X * (radius * points_per_meter).max(LEAST_APART);

        let mover = handle(ui, &format!("Move obstacle {index}"), place, 6.0);
        let sizer = layout.clear.contains(rim).then(|| handle(ui, &format!("Resize obstacle {index}"), rim, 3.5));
        let mut center = Vec3::from(obstacle.center);
        if let Some(pointer) = mover.dragged_to {
            center += world.project(camera.point_at(layout.place_of(pointer), middle)) - middle;
        } else if let Some(pointer) = sizer.and_then(|sizer| sizer.dragged_to) {
            let factor = obstacle.enlarge(pointer.distance(place).max(2.0) / (radius * points_per_meter));
            center += (1.0 - factor) * world.project(middle - center);
        }
        obstacle.center = center.clamp(Vec3::splat(-MAX_LENGTH as f32), Vec3::splat(MAX_LENGTH as f32)).into();
        removed = removed.or(mover.is_clicked.then_some(index));
    }
    if let Some(index) = removed {
        scene.obstacles.remove(index);
    }
}
