//! Prepares a track file to be played, and makes the scene that shows it.

use glam::DVec3;

use super::default_look::default_look;
use super::opened::OpenedTracks;
use super::recorder::{Extent, Recorder};
use crate::error::Result;
use crate::flock::{Origin, Playback};
use crate::io::read::{Frames, TrackFile, TrackOptions, Tracker, Unit, listed};
use crate::scene::{
    Camera, Edges, Ground, MAX_SPECIES, Moves, Predator, Scene, Section, Species, Steering, Viewpoint, World,
};

/// For a file that gives no rate.
const ASSUMED_FPS: f64 = 30.0;
/// A file whose frames are over a second apart is played at this many frames a second.
const TIME_LAPSE_FPS: f64 = 10.0;
/// Steps a second. A slower file gets a multiple of its own rate that is near the first, so that steps fall on frames.
const RATES: [f64; 2] = [60.0, 240.0];
/// In meters. Tracks that span less than the first, or more than the second, are drawn in another unit.
const DRAWABLE: [f64; 2] = [0.02, 2e4];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// What is not known is assumed, and the tracks may be mirrored, moved or resized to suit the picture.
    Drawing,
    /// The numbers stay true, so the scale and the rate must be known.
    Converting,
}

/// Reads the whole file. `look` is a scene to take the bodies, the camera and the scenery from.
pub(crate) fn open_playback(
    file: &TrackFile,
    options: &TrackOptions,
    look: Option<Scene>,
    purpose: Purpose,
) -> Result<(Scene, Playback)> {
    let OpenedTracks { mut tracker, scene: measured, has_own_scene, .. } = OpenedTracks::new(file, options)?;
    check_known(&mut tracker, purpose)?;
    let mut recorder = Recorder::new(&tracker.frames);
    while let Some(frame) = tracker.next_frame()? {
        recorder.add(&frame, &tracker.frames)?;
    }
    let ((recording, extent, changed_ids), frames) = (recorder.finish()?, &mut tracker.frames);
    let Some(bounds) = extent.bounds else {
        return Err(frames.refuse("it has no positions to play; track some".into()));
    };
    if extent.counts.iter().filter(|count| **count > 0).count() > MAX_SPECIES || extent.counts.len() > u16::MAX.into() {
        return Err(frames.refuse(format!("a scene can show {MAX_SPECIES} species; choose one with --species")));
    }
    let mut renamed: Vec<(u32, i64)> = changed_ids.into_iter().collect();
    renamed.sort_unstable();
    if let Some((first, _)) = renamed.first() {
        let names = listed(
            renamed.iter().map(|(_, own)| frames.names.of_id(*own).map_or(own.to_string(), ToString::to_string)),
        );
        frames.about.note(format!("the ids {names} are numbered from {first}"));
    }

    let is_flat = if has_own_scene {
        measured.world.is_flat()
    } else {
        frames.is_flat && (purpose == Purpose::Drawing || bounds[0].z == 0.0)
    };
    let mut playback = Playback {
        pace: if purpose == Purpose::Drawing && recording.interval() > 1.0 {
            TIME_LAPSE_FPS * recording.interval()
        } else {
            1.0
        },
        recording,
        has_output_rate: options.fps.is_none() && !frames.has_times() && frames.about.fps == options.output_fps,
        species: Vec::new(),
        offset: DVec3::ZERO,
        factor: DVec3::ONE,
        is_to_scale: frames.about.unit == Unit::Meters,
        origin: Origin::default(),
        description: String::new(),
    };
    if playback.pace > 1.0 {
        frames.about.note(format!("it is played {:.0} times as fast as it was recorded", playback.pace));
    }
    if purpose == Purpose::Drawing && !has_own_scene && !measured.world.wraps() {
        fit_to_picture(&mut playback, frames, bounds, is_flat, look.is_some());
    }
    let corners = bounds.map(|corner| playback.offset + playback.factor * corner);
    let look = match look {
        Some(look) => look,
        None if has_own_scene => measured.clone(),
        None => default_look(&playback, &extent, &frames.about, corners, is_flat)?,
    };
    let mut scene = scene_for(&mut playback, &extent, frames, &look, is_flat);
    if measured.world.wraps() {
        scene.world = World { dimensions: scene.world.dimensions, ..measured.world };
        scene.obstacles.retain(|obstacle| obstacle.is_plain_ball());
    } else if !has_own_scene && !scene.camera.follow && scene.camera.target == [0.0; 3] {
        scene.camera.target =
            corners[0].midpoint(corners[1]).to_array().map(|along| Camera::clamped("target", along as f32));
    }
    scene.measures = measured.measures;
    playback.origin = Origin::of_positions(&scene, corners.into_iter());
    playback.description = frames.about.sentence();
    Ok((scene, playback))
}

fn check_known(tracker: &mut Tracker, purpose: Purpose) -> Result<()> {
    let frames = &tracker.frames;
    frames.check_fps_is_used()?;
    let lacks_times = !frames.has_times() && frames.about.fps.is_none();
    if purpose == Purpose::Converting && frames.about.unit != Unit::Meters {
        return Err(
            frames.refuse("Stormo's columns are in meters; give the meters in one of its units with --scale".into())
        );
    } else if purpose == Purpose::Converting && lacks_times && frames.count > 1 {
        return Err(frames.refuse("Stormo's columns are in seconds; give its frames a second with --fps".into()));
    } else if lacks_times {
        tracker.assume_fps(ASSUMED_FPS);
        tracker.frames.about.note(format!("it is taken to have {ASSUMED_FPS} frames a second (--fps)"));
    }
    Ok(())
}

/// Shows a picture's rows the right way up, and brings tracks of any size within what a scene can hold. They keep
/// their place among a given look's scenery, and are otherwise moved to the middle of the world.
fn fit_to_picture(
    playback: &mut Playback,
    frames: &mut Frames,
    [low, high]: [DVec3; 2],
    is_flat: bool,
    has_look: bool,
) {
    let (mut middle, across) = (low.midpoint(high), low.distance(high));
    let thousands = if across > 0.0 && across < DRAWABLE[0] {
        (DRAWABLE[0] / across).log(1000.0).ceil()
    } else {
        -(across / DRAWABLE[1]).log(1000.0).ceil().max(0.0)
    };
    let times = 1000_f64.powf(thousands);
    playback.factor = DVec3::splat(times);
    if times != 1.0 {
        playback.is_to_scale = false;
        frames.about.note(format!("its lengths are drawn and shown {times} times as large"));
    }
    if frames.about.is_y_down && is_flat {
        playback.factor.y = -times;
        frames.about.note("y is drawn downward, as in the video");
    }
    if is_flat && !has_look || times != 1.0 || middle.abs().max_element() > DRAWABLE[1] {
        playback.offset = -playback.factor * middle;
    } else {
        middle.z = 0.0;
        playback.offset = middle - playback.factor * middle;
    }
    if is_flat {
        (playback.offset.z, playback.factor.z) = (0.0, 0.0);
    }
}

/// A scene in which nothing steers, with room for the file's animals, and the look of another.
fn scene_for(playback: &mut Playback, extent: &Extent, frames: &Frames, look: &Scene, is_flat: bool) -> Scene {
    let mut scene = Scene { species: Vec::new(), predators: Vec::new(), ..Scene::default().with_display_of(look) };
    scene.world = World { edges: Edges::Open, dimensions: if is_flat { 2 } else { 3 }, size: look.world.size };
    let fps = playback.pace / playback.recording.interval();
    scene.run.rate = (fps * (RATES[0] / fps).round().max(1.0)).round().min(RATES[1]) as u32;
    scene.run.seed = look.run.seed;
    if is_flat == look.world.is_flat() || look.obstacles.is_empty() && !is_flat {
        (scene.obstacles, scene.ground) = (look.obstacles.clone(), look.ground.clone());
    }
    if is_flat {
        (scene.camera.view, scene.ground) = (Viewpoint::Free, Ground::default());
    }
    let moves = |own: Moves, has_ground: bool| if has_ground { own } else { Moves::Free };

    for (name, &count) in frames.names.species.names.iter().zip(&extent.counts) {
        playback.species.push(scene.species.len() as u32);
        if count == 0 {
            continue;
        }
        let name = name.strip_prefix('\'').unwrap_or(name);
        let named = look.species.iter().find(|species| species.name.trim().eq_ignore_ascii_case(name));
        let model = named.unwrap_or(&look.species[scene.species.len() % look.species.len()]);
        let mut name: String = if name.is_empty() { model.name.clone() } else { name.chars().take(90).collect() };
        while scene.species.iter().any(|earlier| earlier.name == name) {
            name.push('+');
        }
        let mut species = Species { name, count, law: Steering::None, min_speed: 0.0, ..Species::default() };
        species.take_look(model);
        scene.species.push(Species { moves: moves(species.moves, scene.has_ground()), ..species });
    }
    for slot in 0..extent.predators.keys().max().map_or(0, |last| last + 1) {
        let mut predator = Predator { enabled: extent.predators.contains_key(&slot), ..Predator::default() };
        match (look.predators.get(slot as usize), extent.predators.get(&slot)) {
            (Some(model), _) => predator.take_look(model),
            // A name that is no body's leaves it a shark.
            (None, Some(body)) => _ = predator.assign("body", &(*frames.names.bodies.names[*body as usize]).into()),
            (None, None) => {}
        }
        scene.predators.push(Predator { moves: moves(predator.moves, scene.has_ground()), ..predator });
    }
    scene
}
