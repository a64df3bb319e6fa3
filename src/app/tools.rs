//! What the pointer does in the scene: it picks a boid, places and removes obstacles, scares or attracts.

use glam::{Vec2, Vec3};

use crate::error::{Error, Result};
use crate::flock::{ATTRACTS, Flock, Placed, Pointer, SCARES};
use crate::render::{Camera, Ray};
use crate::scene::setting::{Kind, Range, Section, Setting, UNBOUNDED, choice, section};
use crate::scene::{MAX_LENGTH, Obstacle, Scene};

/// The largest radius of a new obstacle, as a share of its distance, so that the eye is never inside it.
const LARGEST_SHARE: f32 = 0.5;

choice!(Tool { Inspect = "inspect", Obstacle = "obstacle", Scare = "scare", Attract = "attract" });

section! {
    Tools {
        /// What the pointer does.
        tool: Tool = Tool::Inspect;
        /// The radius of the next obstacle, as a share of the picture's height.
        ["Obstacle size in the picture"] obstacle_size: f32 = 4.0, "%", 0.2..=40.0;
        /// How far the pointer scares, as a share of the picture's height. It attracts from three times as far.
        ["Reach of the pointer"] pointer_reach: f32 = 14.0, "%", 1.0..=60.0;
        /// Whether each predator has a ring round it, and an arrow when it is out of the picture.
        ["Mark the hunter"] marks_hunters: bool = true;
    }
}

impl Tool {
    pub(super) fn default_for(scene: &Scene) -> Self {
        if scene.world.is_flat() { Self::Obstacle } else { Self::Inspect }
    }

    pub(super) fn effect(self) -> Option<u32> {
        match self {
            Self::Scare => Some(SCARES),
            Self::Attract => Some(ATTRACTS),
            Self::Inspect | Self::Obstacle => None,
        }
    }
}

/// Where a ray meets the plane of a 2D world.
fn on_plane(Ray { origin, direction, .. }: Ray) -> Vec3 {
    (origin - direction * origin.z / direction.z).with_z(0.0)
}

/// The index of the first obstacle that a ray meets.
pub(super) fn obstacle_hit(flock: &Flock, ray: Ray) -> Option<usize> {
    let (scene, origin, world) = (&flock.scene, flock.origin, &flock.scene.world);
    let depth = |obstacle: &Obstacle| {
        let center = origin.to_local(world.project(obstacle.center));
        if world.is_flat() {
            let distance = world.short_way(on_plane(ray) - center).length();
            return (distance <= obstacle.ball_radius()).then_some(distance);
        }
        let offset = ray.middle + world.short_way(center - ray.middle) - ray.origin;
        let half_chord =
            (obstacle.ball_radius().powi(2) - offset.reject_from_normalized(ray.direction).length_squared()).sqrt();
        Some(offset.dot(ray.direction) - half_chord).filter(|depth| *depth > 0.0)
    };
    let solid_depth = |solid: &Placed| match world.is_flat() {
        true => (solid.on_gpu.side > 0.0 && solid.distance(on_plane(ray)) <= 0.0).then_some(0.0),
        false => solid.hit(ray.origin, ray.direction),
    };
    let balls = scene.obstacles.iter().enumerate().filter(|(_, obstacle)| obstacle.is_plain_ball());
    let solids =
        flock.solids.placed(scene, origin).into_iter().filter_map(|solid| Some((solid.index, solid_depth(&solid)?)));
    let hits = balls.filter_map(|(index, ball)| Some((index, depth(ball)?))).chain(solids);
    hits.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| index)
}

impl Tools {
    /// Removes the obstacle at a place in the picture, or else puts one there.
    pub(super) fn toggle_obstacle(
        &self,
        scene: &mut Scene,
        flock: &Flock,
        camera: &Camera,
        place: Vec2,
        flock_center: Vec3,
    ) -> Result<()> {
        let (world, ray) = (&scene.world, camera.ray(place));
        let from_middle = on_plane(ray) - ray.middle;
        if world.is_flat() && world.wraps() && world.short_way(from_middle) != from_middle {
            return Ok(());
        }
        match obstacle_hit(flock, ray) {
            Some(index) => {
                scene.obstacles.remove(index);
            }
            None => self.place_obstacle(scene, camera, place, flock_center)?,
        }
        Ok(())
    }

    /// In 3D, the obstacle is put as far away as the flock's center, and always in front of the eye.
    pub(super) fn place_obstacle(
        &self,
        scene: &mut Scene,
        camera: &Camera,
        place: Vec2,
        flock_center: Vec3,
    ) -> Result<()> {
        let (world, ray) = (&scene.world, camera.ray(place));
        let flock_center = ray.middle + world.short_way(flock_center - ray.middle);
        let depth = (flock_center - ray.origin).dot(ray.direction).max(0.25 * camera.distance());
        let center = if world.is_flat() { on_plane(ray) } else { ray.origin + depth * ray.direction };
        let radius_in_picture = 0.01 * self.obstacle_size * camera.picture_height();
        let depth_in_view = (center - ray.origin).dot(camera.ray(camera.framing.center).direction);
        let radius = Obstacle::clamped("radius", radius_in_picture.min(LARGEST_SHARE) * depth_in_view);
        let center = camera.origin.to_scene(world.short_way(center));
        if center.abs().max_element() > MAX_LENGTH {
            return Err(Error::limit(format!(
                "an obstacle must be within {MAX_LENGTH} m of zero; move the flock there"
            )));
        }
        scene.add_obstacle(Obstacle { center: center.as_vec3().into(), radius, ..Obstacle::default() })
    }

    /// In 3D, the pointer acts in a cone about the line of sight, so it covers the same circle in the picture at any
    /// depth.
    pub(super) fn pointer(&self, scene: &Scene, camera: &Camera, place: Vec2) -> Option<Pointer> {
        let (ray, widening) = (camera.ray(place), 0.01 * self.pointer_reach * camera.picture_height());
        let pointer = Pointer { effect: self.tool.effect()?, ..Pointer::default() };
        Some(if scene.world.is_flat() {
            Pointer { origin: on_plane(ray), direction: Vec3::Z, radius: widening * camera.distance(), ..pointer }
        } else {
            Pointer { origin: ray.origin, direction: ray.direction, widening, ..pointer }
        })
    }
}
