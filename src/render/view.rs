//! What the drawing shaders are told about the camera and the scene.

use glam::{Vec2, Vec3, Vec4};

use super::bodies::Mesh;
use super::{Camera, Size};
use crate::gpu::shaders::shared_structs;
use crate::scene::{MAX_PREDATORS, MAX_SPECIES};
use crate::sim::Simulation;

/// The least size for a fine body and for a medium one, and the size below which a boid is a splat.
const MESH_PIXELS: Vec2 = Vec2::new(70.0, 20.0);
const SPLAT_PIXELS: f32 = 5.0;

shared_structs! {
    Cull;
    Look {
        paint: Vec4,
        area: Vec3,
        wing_area: f32,
        half_size: Vec3,
        length: f32,
    }
    View {
        eye: Vec3,
        time: f32,
        right: Vec3,
        focal_pixels: f32,
        up: Vec3,
        near: f32,
        forward: Vec3,
        blend: f32,
        world_size: Vec3,
        stage: f32,
        pixels: Vec2,
        count: u32,
        bin_count: u32,
        level_pixels: Vec3,
        _level_pixels: u32,
        looks: [Look; MAX_SPECIES],
        predator_sizes: [Vec4; MAX_PREDATORS],
    }
}

impl Look {
    pub fn of(mesh: &Mesh) -> Self {
        let (mut paint, mut area) = (Vec4::ZERO, 0.0);
        for corners in mesh.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| mesh.vertices[usize::from(corners[corner])]);
            let share = (b.position - a.position).cross(c.position - a.position).length();
            paint += Vec4::from(a.front.map(|root| (f32::from(root) / 255.0).powi(2))) * share;
            area += share;
        }
        let half_size = mesh.vertices.iter().map(|vertex| vertex.position.abs()).fold(Vec3::ZERO, Vec3::max);
        Self { paint: paint / area, area: mesh.area, wing_area: mesh.wing_area, half_size, length: 1.0 }
    }
}

impl View {
    pub fn new(
        simulation: &Simulation,
        camera: &Camera,
        blend: f32,
        size: Size,
        looks: &[Look],
        bin_count: u32,
    ) -> Self {
        let scene = simulation.scene();
        let [right, up, forward] = camera.axes();
        let mut view = Self {
            eye: camera.eye(),
            time: (simulation.age() - f64::from(1.0 - blend) / f64::from(scene.run.rate)) as f32,
            right,
            focal_pixels: 0.5 * size.height as f32 / (0.5 * camera.fov).tan(),
            up,
            near: 0.005 * camera.distance(),
            forward,
            blend,
            world_size: scene.world.size.into(),
            // Haze thins for a camera far outside the world, which would otherwise see nothing.
            stage: (1.2 * Vec3::from(scene.world.size).max_element()).max(1.2 * camera.distance()),
            pixels: Vec2::new(size.width as f32, size.height as f32),
            count: scene.count(),
            bin_count,
            level_pixels: (MESH_PIXELS / scene.look.detail).extend(SPLAT_PIXELS).max(Vec3::splat(SPLAT_PIXELS)),
            ..Self::default()
        };
        for ((slot, look), species) in view.looks.iter_mut().zip(looks).zip(&scene.species) {
            *slot = Look { length: species.length * scene.look.boid_size, ..*look };
        }
        for (slot, predator) in view.predator_sizes.iter_mut().zip(&scene.predators) {
            slot.x = predator.body.length() * scene.look.predator_size;
        }
        view
    }
}
