//! Chooses bodies and a camera for animals of which nothing is known but their tracks.

use glam::DVec3;

use super::opened::usual_spacing;
use super::recorder::Extent;
use crate::error::Result;
use crate::flock::{Playback, bounding_box};
use crate::io::read::{About, UNNAMED_SPECIES};
use crate::scene::{Backdrop, Body, Camera, ColorBy, Neighbors, Scene, Section, Species, World};

const FRAMES_SAMPLED: u64 = 25;
/// A body is drawn this share of the usual distance to the nearest animal.
const LENGTH_IN_SPACINGS: f64 = 0.6;
/// But it is from the first to the second of these shares of the view, so that it can be seen and hides little.
const LENGTH_IN_VIEWS: [f64; 2] = [0.004, 0.04];
/// The camera follows a group that roams over this many times its own size.
const ROAMING: f64 = 6.0;
/// In 3D, an animal that covers more of its lengths in a second than this is drawn as a bird.
const FASTEST_FISH: f64 = 4.0;
/// In meters. One that is as fast and shorter than this may be an insect, for which there is no body.
const SHORTEST_BIRD: f64 = 0.15;
const TRAIL_SECONDS: f32 = 1.0;

/// The medians over some frames of the distance to the nearest animal, and of the group's size, as they are shown.
fn spacing_and_size(playback: &Playback) -> Result<[Option<f64>; 2]> {
    let (recording, mut spacings, mut sizes) = (&playback.recording, Vec::new(), Vec::new());
    for frame in (0..recording.frames).step_by(recording.frames.div_ceil(FRAMES_SAMPLED).max(1) as usize) {
        let points: Vec<DVec3> =
            recording.frame(frame)?.1.iter().map(|record| playback.factor * DVec3::from(record.position)).collect();
        spacings.extend(usual_spacing(&points));
        sizes.extend(bounding_box(points.into_iter()).map(|[low, high]| low.distance(high)).filter(|size| *size > 0.0));
    }
    Ok([spacings, sizes].map(|mut values| {
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    }))
}

/// `corners` bound all the positions, as they are shown.
pub(super) fn default_look(
    playback: &Playback,
    extent: &Extent,
    about: &About,
    corners: [DVec3; 2],
    is_flat: bool,
) -> Result<Scene> {
    let (size, [spacing, group_size]) = ((corners[1] - corners[0]).abs(), spacing_and_size(playback)?);
    let across = if size.length() > 0.0 { size.length() } else { 1.0 };
    let view = group_size.filter(|group_size| across > ROAMING * group_size);
    let [least, most] = LENGTH_IN_VIEWS.map(|share| share * view.map_or(across, |view| 2.0 * view));
    let guess = || spacing.map_or(most, |spacing| (LENGTH_IN_SPACINGS * spacing).clamp(least, most));
    let length = about.body_length.map_or_else(guess, |length| length * playback.factor.x);
    let speed = extent.mean_speed() * playback.factor.x;

    let flies = speed * playback.pace > FASTEST_FISH * length;
    let body = match is_flat {
        _ if about.has_people => Body::Arrow,
        true if about.is_on_a_map => Body::Starling,
        false if flies && length < SHORTEST_BIRD => Body::Arrow,
        false if flies => Body::Starling,
        _ => Body::Fish,
    };
    let species = Species {
        name: UNNAMED_SPECIES.into(),
        body,
        length: Species::clamped("length", length as f32),
        cruise_speed: Species::clamped("cruise_speed", speed as f32),
        max_speed: Species::clamped("max_speed", (2.5 * speed) as f32),
        neighbors: Neighbors::Nearest,
        fov: 360.0,
        ..Species::default()
    };
    let mut scene = Scene { species: vec![species], predators: Vec::new(), ..Scene::default() };
    scene.world.size = (size + 4.0 * length).to_array().map(|side| World::clamped("size", side as f32).max(0.001));
    scene.look.backdrop = Backdrop::Night;
    scene.look.color_by =
        if extent.counts.iter().filter(|count| **count > 0).count() > 1 { ColorBy::Species } else { ColorBy::Heading };
    scene.look.trails = TRAIL_SECONDS;
    scene.camera = match is_flat {
        true => Camera { fov: 10.0, ..Camera::default() },
        false => {
            Camera { pitch: 15.0, distance: Camera::clamped("distance", (0.9 * across) as f32), ..Camera::default() }
        }
    };
    scene.camera.follow = view.is_some();
    if scene.camera.follow {
        scene.camera.distance = 0.0;
    }
    Ok(scene)
}
