//! An obstacle's keys, and what follows from them.

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::sections::{MAX_LENGTH, PLACE};
use super::setting::{Kind, Range, Section, Setting, UNBOUNDED, choice, section};
use super::{ModelFile, Scene};
use crate::error::{Error, Result};
use crate::shaders::flock::params::FEW_OBSTACLES;

pub(crate) const MAX_OBSTACLES: usize = 2048;
/// How many different meshes they may have.
pub(crate) const MAX_MESHES: usize = 8;

const SIZE: Range = 0.001..=MAX_LENGTH;

choice!(Shape { Ball = "ball", Box = "box", Cylinder = "cylinder", Mesh = "mesh" });

section! {
    Obstacle {
        /// No animal enters it. In 2D, a ball is a disc and a box is a rectangle.
        shape: Shape = Shape::Ball;
        /// Where its middle is, or for a mesh the origin of its file.
        center: [f32; 3] = [0.0, 0.0, 0.0], "m", PLACE;
        /// Of a ball or a cylinder.
        radius: f32 = 2.0, "m", SIZE;
        /// Of a cylinder, along y.
        height: f32 = 2.0, "m", SIZE;
        /// A box's width, height and depth.
        size: [f32; 3] = [2.0, 2.0, 2.0], "m", SIZE;
        /// A mesh's file, whose path counts from the scene file's folder, or the built-in `cave`.
        mesh: Option<ModelFile> = None;
        /// Multiplies its size.
        scale: f32 = 1.0, "", 0.0001..=10_000.0;
        /// Turns it about x, then y, then z.
        rotation: [f32; 3] = [0.0, 0.0, 0.0], "degrees", -360.0..=360.0;
        /// Makes it a container, which no animal leaves.
        inside: bool = false;
        /// It is not drawn, but still hides what is behind it, so the backdrop shows in its place.
        holdout: bool = false;
    }
}

impl Obstacle {
    /// These have a rule of their own, and may be in any world. All others are called *solids*.
    pub fn is_plain_ball(&self) -> bool {
        self.shape == Shape::Ball && !self.inside
    }

    pub fn ball_radius(&self) -> f32 {
        self.radius * self.scale
    }

    /// Scales a mesh, or any other shape from one that reaches from -1 to 1 along each axis.
    pub fn stretch(&self) -> Vec3 {
        let unscaled = match self.shape {
            Shape::Ball => Vec3::splat(self.radius),
            Shape::Box => 0.5 * Vec3::from(self.size),
            Shape::Cylinder => Vec3::new(self.radius, 0.5 * self.height, self.radius),
            Shape::Mesh => Vec3::ONE,
        };
        unscaled * self.scale
    }

    /// Makes it larger by a factor, as far as its keys allow, and returns the factor by which it grew.
    pub fn enlarge(&mut self, factor: f32) -> f32 {
        let (key, size) = if self.is_plain_ball() { ("radius", &mut self.radius) } else { ("scale", &mut self.scale) };
        let before = *size;
        *size = Self::clamped(key, before * factor);
        *size / before
    }

    pub fn turn(&self) -> Quat {
        let [x, y, z] = self.rotation.map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, z, y, x)
    }

    /// `center` is its own, in whatever coordinates are wanted.
    pub fn transform(&self, center: Vec3) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.stretch(), self.turn(), center)
    }
}

impl Scene {
    pub(crate) fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<()> {
        if self.obstacles.len() >= MAX_OBSTACLES {
            return Err(Error::limit(format!("a scene holds at most {MAX_OBSTACLES} obstacles; remove one first")));
        }
        self.obstacles.push(obstacle);
        Ok(())
    }

    /// Whether animals find the obstacles by a grid, as shaders/flock/nearby.wgsl says.
    pub(crate) fn has_many_obstacles(&self) -> bool {
        self.obstacles.len() > FEW_OBSTACLES as usize
    }

    pub(crate) fn balls(&self) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.iter().filter(|obstacle| obstacle.is_plain_ball())
    }

    pub(crate) fn solids(&self) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.iter().filter(|obstacle| !obstacle.is_plain_ball())
    }

    /// Each mesh's file and whether it is a container, once for each distance field that is needed.
    pub(crate) fn obstacle_meshes(&self) -> Vec<(&ModelFile, bool)> {
        let mut meshes = Vec::new();
        for mesh in self.obstacles.iter().filter_map(|obstacle| Some((obstacle.mesh.as_ref()?, obstacle.inside))) {
            if !meshes.contains(&mesh) {
                meshes.push(mesh);
            }
        }
        meshes
    }
}
