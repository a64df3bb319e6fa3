//! What the camera needs to know about the scene.

use glam::{Vec2, Vec3};

use crate::flock::FlockBounds;
use crate::render::floor::floor;
use crate::scene::Scene;

/// The variance of points spread uniformly along a line, divided by the square of its length.
const UNIFORM_VARIANCE: f32 = 1.0 / 12.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct World {
    /// The height of the land or the seabed.
    pub floor: f32,
    /// The longer horizontal side.
    pub width: f32,
    /// The world's size, if it is 2D.
    pub flat_size: Option<Vec2>,
    /// The world's size, if it wraps.
    pub wrap_size: Option<Vec3>,
    /// The drawn length of the longest boid.
    pub boid_length: f32,
    /// The drawn length of the predator that the camera would ride behind.
    pub predator_length: f32,
}

impl World {
    pub fn of(scene: &Scene, ride: u32) -> Self {
        let boid = scene.species.iter().map(|species| species.length).fold(0.0, f32::max);
        let predator = scene.predators.get(ride as usize).map_or(boid, |predator| predator.length());
        Self {
            floor: floor(scene),
            width: scene.world.size[0].max(scene.world.size[2]),
            flat_size: scene.world.is_flat().then(|| scene.world.extent().truncate()),
            wrap_size: scene.world.wraps().then(|| scene.world.extent()),
            boid_length: boid * scene.look.boid_size,
            predator_length: predator * scene.look.predator_size,
        }
    }

    /// In a wrapped world, the shortest offset that leads to the same point.
    pub fn shortest_offset(&self, offset: Vec3) -> Vec3 {
        self.wrap_size.map_or(offset, |size| offset - size * (offset / size).round())
    }

    /// The offset from a point to the flock's center. A flock that fills a wrapped world along an axis has no center
    /// on that axis, so the offset fades to zero there.
    pub fn offset_to_flock(&self, flock: &FlockBounds, from: Vec3) -> Vec3 {
        let filled = self.wrap_size.map_or(Vec3::ZERO, |size| (flock.spread / size).powf(2.0) / UNIFORM_VARIANCE);
        self.shortest_offset(flock.center - from) * (3.0 - 4.0 * filled).clamp(Vec3::ZERO, Vec3::ONE)
    }
}
