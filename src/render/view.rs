//! What the drawing shaders are told about the camera and the scene.

use glam::{Vec2, Vec3, Vec4};

use super::bodies::Outline;
use super::palette::{self, Rgb};
use super::{Camera, Cast, Exposure, Size, Style};
use crate::gpu::shaders::shared_structs;
use crate::scene::{Backdrop, Body, Level, MAX_PREDATORS, MAX_SPECIES, Scene};
use crate::sim::{Animal, Simulation};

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
        tint: Vec4,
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
        upright: Vec3,
        is_flat: u32,
        wraps: u32,
        color_by: u32,
        step: u32,
        dt: f32,
        trail_segment: u32,
        trail_span: u32,
        top_speed: f32,
        recenters: u32,
        to_middle: Vec3,
        _to_middle: u32,
        palette: [Vec4; 9],
        looks: [Look; MAX_SPECIES],
        predator_sizes: [Vec4; MAX_PREDATORS],
    }
}

/// The height of the land or the seabed.
pub(super) fn floor(scene: &Scene) -> f32 {
    scene.world.size[1] * if scene.look.backdrop == Backdrop::Water { -1.4 } else { -0.5 }
}

/// In 2D, animals show their backs to the eye. Under water they show a flank, and roll over as they turn back.
fn upright(scene: &Scene) -> Vec3 {
    match (scene.world.is_flat(), scene.look.backdrop) {
        (false, _) => Vec3::Y,
        (true, Backdrop::Water) => Vec3::new(0.0, 1.0, 0.3),
        (true, _) => Vec3::Z,
    }
}

/// Columns: its left, its back and its nose, as `world_from_body` in shaders/render/figure.wgsl has them.
pub(crate) fn attitude(scene: &Scene, animal: &Animal) -> glam::Mat3 {
    let heading = animal.own_velocity().normalize_or(Vec3::X);
    let right = heading.cross(upright(scene)).normalize_or(Vec3::X);
    let (up, (sine, cosine)) = (right.cross(heading), animal.bank.to_radians().sin_cos());
    glam::Mat3::from_cols(up * sine - right * cosine, up * cosine + right * sine, heading)
}

fn opaque(color: Rgb) -> Vec4 {
    (Vec3::from(color.map(f32::from)) / 255.0).extend(1.0)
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
            world_size: scene.world.extent(),
            // Haze thins for a camera far outside the world, which would otherwise see nothing.
            stage: 1.2 * scene.world.extent().max_element().max(camera.distance()),
            pixels: Vec2::new(size.width as f32, size.height as f32),
            jitter: jitter(exposure),
            count: simulation.buffers.slots(),
            bin_count: cast.bin_count(),
            exposures: exposure.index + 1,
            backdrop_scale: style.backdrop_scale() as f32,
            floor: floor(scene),
            clearance: if camera.is_mounted() { 0.75 * camera.distance() } else { 0.0 },
            has_earlier: simulation.has_earlier().into(),
            upright: upright(scene),
            is_flat: scene.world.is_flat().into(),
            wraps: (scene.world.wraps()).into(),
            color_by: scene.look.color_by as u32,
            top_speed: palette::top_speed(scene),
            recenters: camera.recenters().into(),
            to_middle: camera.to_followed(),
            step: simulation.all_steps(),
            dt: 1.0 / scene.run.rate as f32,
            trail_segment: simulation.history.as_ref().map_or(0, |history| history.steps),
            trail_span: simulation.history.as_ref().map_or(0, |history| history.span),
            palette: palette::palette(scene.look.color_by).map(opaque),
            ..Self::default()
        };
        for (index, (&(outline, mesh_pixels), species)) in cast.shapes.iter().zip(&scene.species).enumerate() {
            let Outline { area, wing_area, half_size, paints, .. } = outline;
            let (length, level_pixels) =
                (species.length * scene.look.boid_size, level_pixels(scene, style, mesh_pixels));
            let variety =
                if species.body == Body::Fish && style.backdrop == Backdrop::Water { FISH_VARIETY } else { 0.0 };
            let tint = palette::species_color(scene, index).map_or(Vec4::ZERO, opaque);
            view.looks[index] = Look { paints, area, wing_area, half_size, length, level_pixels, variety, tint };
        }
        for (slot, predator) in view.predator_sizes.iter_mut().zip(&scene.predators) {
            slot.x = predator.body.length() * scene.look.predator_size;
        }
        view
    }
}

#[test]
fn ways_to_color_are_numbered_as_the_shaders_assume() {
    use crate::gpu::shaders::{Shader, tests::constant};
    use crate::scene::ColorBy::{Fear, Group, Heading, Leader, Speed};
    let numbers =
        ["BY_HEADING", "BY_SPEED", "BY_GROUP", "BY_FEAR", "BY_LEADER"].map(|name| constant(Shader::Cull, name));
    assert_eq!(numbers, [Heading, Speed, Group, Fear, Leader].map(|way| way as u32));
}
