//! One animal as a study sees it, and the space that it moves in.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use super::statistics::mean_vector;
use crate::flock::Animal;

/// One animal in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Individual {
    /// The same in every frame.
    pub id: u32,
    /// Where it is.
    pub position: [f64; 3],
    /// `None` if it is not known. The animal then counts only toward the shape and the spacing.
    pub velocity: Option<[f64; 3]>,
}

impl From<&Animal> for Individual {
    fn from(animal: &Animal) -> Self {
        let velocity = Some(Vec3::from(animal.velocity).as_dvec3().into());
        Self { id: animal.id, position: animal.precise_position(), velocity }
    }
}

impl Individual {
    pub(super) fn place(&self) -> DVec3 {
        self.position.into()
    }

    pub(super) fn motion(&self) -> Option<DVec3> {
        self.velocity.map(DVec3::from)
    }
}

/// By default it has three dimensions, with y up, and no walls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Space {
    /// Whether the animals move in the x-y plane.
    pub is_flat: bool,
    /// The size of a world that wraps round. It is centered on zero.
    pub period: Option<[f64; 3]>,
}

impl Space {
    pub(super) fn up(self) -> DVec3 {
        if self.is_flat { DVec3::Z } else { DVec3::Y }
    }

    pub(super) fn short_way(self, offset: DVec3) -> DVec3 {
        self.period.map(DVec3::from).map_or(offset, |size| offset - size * (offset / size).round())
    }

    /// In a wrapped world, each point counts at its copy that is nearest to their circular mean.
    pub(super) fn centroid(self, points: impl Iterator<Item = DVec3> + Clone) -> DVec3 {
        let Some(size) = self.period.map(DVec3::from) else { return mean_vector(points) };
        let [sines, cosines] =
            [f64::sin, f64::cos].map(|wave| mean_vector(points.clone().map(|point| (TAU * point / size).map(wave))));
        let middle = size / TAU * DVec3::from([0, 1, 2].map(|axis| sines[axis].atan2(cosines[axis])));
        middle + mean_vector(points.map(|point| self.short_way(point - middle)))
    }
}
