//! What the drawing shaders are told about the camera and the scene.

use glam::{Vec2, Vec3, Vec4};

use super::bodies::Outline;
use super::{Camera, Cast, Exposure, Size, Style};
use crate::gpu::shaders::shared_structs;
use crate::scene::{Backdrop, Body, Level, MAX_PREDATORS, MAX_SPECIES, Scene};
use crate::sim::Simulation;

/// How much longer or shorter than its species a fish may be drawn, as a share.
const FISH_VARIETY: f32 = 0.12;
/// Exposures are spread over this much of a pixel, which fills the gaps between its multisamples.
const JITTER: f32 = 0.6;

shared_structs! {
    Cull;
    Look {
        paints: [Vec4; 2],
        area: Vec3,
        wing_area: f32,
        half_size: Vec3,
        length: f32,
        level_pixels: Vec3,
        variety: f32,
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
        jitter: Vec2,
        count: u32,
        bin_count: u32,
        exposures: u32,
        backdrop_scale: f32,
        floor: f32,
        clearance: f32,
        has_earlier: u32,
        zero: u32,
        looks: [Look; MAX_SPECIES],
        predator_sizes: [Vec4; MAX_PREDATORS],
    }
}

/// The height of the land or the seabed.
pub(super) fn floor(scene: &Scene) -> f32 {
    scene.world.size[1] * if scene.look.backdrop == Backdrop::Water { -1.4 } else { -0.5 }
}

/// The least size in pixels for each level of mesh.
fn level_pixels(scene: &Scene, style: Style, mesh_pixels: Vec2) -> Vec3 {
    const NEVER: f32 = 1e20;
    let by_size =
        (mesh_pixels / (scene.look.detail * style.detail())).extend(0.0).max(Vec3::splat(style.splat_pixels()));
    match scene.look.level {
        Level::Auto => by_size,
        Level::Fine => Vec3::ZERO,
        Level::Medium => Vec3::new(NEVER, 0.0, 0.0),
        Level::Coarse => Vec3::new(NEVER, NEVER, 0.0),
        Level::Splat => Vec3::splat(NEVER),
    }
}

/// From the middle of the pixel, and spread evenly however many there are (Roberts's sequence).
fn jitter(exposure: Exposure) -> Vec2 {
    JITTER * ((0.5 + exposure.index as f32 * Vec2::new(0.754_877_7, 0.569_840_3)).fract() - 0.5)
}

impl View {
    pub(super) fn new(
        simulation: &Simulation,
        camera: &Camera,
        exposure: Exposure,
        size: Size,
        style: Style,
        cast: &Cast,
    ) -> Self {
        let (scene, pose) = (simulation.scene(), camera.pose());
        let mut view = Self {
            eye: pose.eye,
            time: (simulation.age() - f64::from(1.0 - exposure.blend) / f64::from(scene.run.rate)) as f32
                + scene.look.time,
            right: pose.right,
            focal_pixels: 0.5 * size.height as f32 / (0.5 * camera.lens()).tan(),
            up: pose.up,
            near: 0.005 * camera.distance(),
            forward: pose.forward,
            blend: exposure.blend,
            world_size: scene.world.size.into(),
            // Haze thins for a camera far outside the world, which would otherwise see nothing.
            stage: 1.2 * Vec3::from(scene.world.size).max_element().max(camera.distance()),
            pixels: Vec2::new(size.width as f32, size.height as f32),
            jitter: jitter(exposure),
            count: scene.count(),
            bin_count: cast.bin_count(),
            exposures: exposure.index + 1,
            backdrop_scale: style.backdrop_scale() as f32,
            floor: floor(scene),
            clearance: if camera.is_mounted() { 0.75 * camera.distance() } else { 0.0 },
            has_earlier: simulation.has_earlier().into(),
            ..Self::default()
        };
        for ((slot, &(outline, mesh_pixels)), species) in view.looks.iter_mut().zip(&cast.shapes).zip(&scene.species) {
            let Outline { area, wing_area, half_size, paints, .. } = outline;
            let (length, level_pixels) =
                (species.length * scene.look.boid_size, level_pixels(scene, style, mesh_pixels));
            let variety =
                if species.body == Body::Fish && style.backdrop == Backdrop::Water { FISH_VARIETY } else { 0.0 };
            *slot = Look { paints, area, wing_area, half_size, length, level_pixels, variety };
        }
        for (slot, predator) in view.predator_sizes.iter_mut().zip(&scene.predators) {
            slot.x = predator.body.length() * scene.look.predator_size;
        }
        view
    }
}
