//! What the drawing shaders are told about the camera and the scene.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec4};

use super::bodies::{Outline, Stance};
use super::floor::floor;
use super::meshes::{BoidShape, PredatorShape};
use super::palette::{self, Rgb};
use super::{Camera, Exposure, Meshes, Size, Style};
use crate::flock::{Animal, Flock};
use crate::scene::{Backdrop, Body, ColorBy, Level, Moves, Scene};
use crate::shaders::flock::params::Gait;
use crate::shaders::render::tint;
use crate::shaders::render::view::{Look, PredatorLook, View};

/// About how far a fish in water is drawn rocking from side to side, in radians.
const FISH_ROCKING: f32 = 0.12;
/// A flier that can rest begins to flare below this share of its cruise speed.
const LANDING_SPEED: f32 = 0.5;
/// Exposures are spread over this much of a pixel, which fills the gaps between its multisamples.
const JITTER: f32 = 0.6;
/// The reach of the near shadows, in body lengths. With less, no neighbor would be in their grid, and with more, its cells
/// would be wider than a body.
const SHADOW_LENGTHS: RangeInclusive<f32> = 8.0..=16.0;

// The shaders tell the ways to color apart by these numbers.
const _: () = {
    assert!(ColorBy::Heading as u32 == tint::BY_HEADING && ColorBy::Speed as u32 == tint::BY_SPEED);
    assert!(ColorBy::Group as u32 == tint::BY_GROUP && ColorBy::Fear as u32 == tint::BY_FEAR);
    assert!(ColorBy::Leader as u32 == tint::BY_LEADER);
};

/// In 2D, animals show their backs to the eye. Under water they show a flank, and roll over as they turn back.
fn upright(scene: &Scene) -> Vec3 {
    match (scene.world.is_flat(), scene.look.backdrop) {
        (false, _) => Vec3::Y,
        (true, Backdrop::Water) => Vec3::new(0.0, 1.0, 0.3),
        (true, _) => Vec3::Z,
    }
}

/// Columns: its left, its back and its nose, as `world_from_body` in shaders/render/instance.wgsl has them.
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

/// How far from the eye boids shade one another. Only fine meshes take shadows, so these end before the largest body's
/// fine mesh does, and nothing pops there.
fn shadow_reach(looks: &[Look], focal_pixels: f32) -> f32 {
    let reach = |look: &Look| {
        let last_fine = 0.87 * 2.0 * look.half_size.max_element() * focal_pixels / look.level_pixels.x;
        look.length * last_fine.clamp(*SHADOW_LENGTHS.start(), *SHADOW_LENGTHS.end())
    };
    looks.iter().map(reach).fold(0.0, f32::max)
}

/// From the middle of the pixel, and spread evenly however many there are (Roberts's sequence).
fn jitter(exposure: Exposure) -> Vec2 {
    JITTER * ((0.5 + exposure.index as f32 * Vec2::new(0.754_877_7, 0.569_840_3)).fract() - 0.5)
}

impl View {
    pub(super) fn new(
        flock: &Flock,
        camera: &Camera,
        exposure: Exposure,
        size: Size,
        style: Style,
        meshes: &Meshes,
    ) -> Self {
        let (scene, pose) = (&flock.scene, camera.pose());
        let mut view = Self {
            eye: pose.eye,
            time: (flock.clock.total_time(scene.run.rate) - f64::from(1.0 - exposure.blend) / f64::from(scene.run.rate))
                as f32
                + scene.look.time,
            right: pose.right,
            focal_pixels: size.height as f32 / camera.picture_height(),
            up: pose.up,
            near: 0.005 * camera.distance(),
            forward: pose.forward,
            blend: exposure.blend,
            world_size: scene.world.extent(),
            // The distance fog thins for a camera far outside the world, which would otherwise see nothing.
            scale: 1.2 * scene.world.extent().max_element().max(camera.distance()),
            pixels: Vec2::new(size.width as f32, size.height as f32),
            shift: jitter(exposure) + size.height as f32 * camera.framing.center * Vec2::new(1.0, -1.0),
            slot_count: flock.slots(),
            bin_count: meshes.bin_count(),
            exposures: exposure.index + 1,
            backdrop_scale: style.backdrop_scale() as f32,
            floor: floor(scene),
            shrink_within: if camera.is_mounted() { 0.75 * camera.distance() } else { 0.0 },
            has_previous: flock.has_previous().into(),
            upright: upright(scene),
            is_flat: scene.world.is_flat().into(),
            wraps: (scene.world.wraps()).into(),
            color_by: scene.look.color_by as u32,
            top_speed: palette::top_speed(scene),
            recenters: camera.recenters().into(),
            to_middle: camera.to_followed(),
            step: flock.clock.total_steps(),
            dt: 1.0 / scene.run.rate as f32,
            trail_segment: flock.trails.as_ref().map_or(0, |trails| trails.steps),
            trail_span: flock.trails.as_ref().map_or(0, |trails| trails.span),
            predator_count: scene.predators.len() as u32,
            palette: palette::palette(scene.look.color_by).map(opaque),
            ..Self::default()
        };
        for (index, (&shape, species)) in meshes.shapes.iter().zip(&scene.species).enumerate() {
            let BoidShape { outline, stance, mesh_pixels } = shape;
            let Stance { lift, perched_lift, perched_area, perched_half_size } = stance;
            let Outline { area, wing_area, half_size, paints, .. } = outline;
            let (length, level_pixels) =
                (species.length * scene.look.boid_size, level_pixels(scene, style, mesh_pixels));
            let rocking =
                if species.body == Body::Fish && style.backdrop == Backdrop::Water { FISH_ROCKING } else { 0.0 };
            let tint = palette::species_color(scene, index).map_or(Vec4::ZERO, opaque);
            view.looks[index] = Look {
                paints,
                area,
                wing_area,
                half_size,
                length,
                level_pixels,
                variety: species.variety,
                tint,
                rocking,
                stroke: species.stroke() as u32,
                beat_rate_per_speed: Gait::of_species(scene, species).beat_rate_per_speed,
                is_on_ground: (species.moves == Moves::Ground).into(),
                lift,
                perched_lift,
                perched_area,
                perched_half_size,
                landing_speed: (if species.can_rest() { LANDING_SPEED * species.cruise_speed } else { 0.0 }).max(1e-6),
                ..Look::default()
            };
        }
        for (index, (predator, &PredatorShape { first_bin, fine_pixels, lift })) in
            scene.predators.iter().zip(&meshes.predator_shapes).enumerate()
        {
            view.predators[index] = PredatorLook {
                length: predator.length() * scene.look.predator_size,
                stroke: predator.stroke() as u32,
                first_bin,
                fine_pixels: fine_pixels / (scene.look.detail * style.detail()),
                beat_rate_per_speed: Gait::of_predator(scene, predator).beat_rate_per_speed,
                lift: if predator.moves == Moves::Ground { lift } else { 0.0 },
                ..PredatorLook::default()
            };
        }
        view.shadow_reach = shadow_reach(&view.looks[..scene.species.len()], view.focal_pixels);
        view
    }
}
