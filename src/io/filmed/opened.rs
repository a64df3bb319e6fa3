//! Opens a track file together with the scene that it is measured by.

use glam::DVec3;

use crate::error::{Error, Result};
use crate::io::read::{Frames, TrackFile, TrackOptions, Tracker, Unit, scene_of_tracks};
use crate::scene::{Grouping, Overrides, Scene, Section, Steering};

/// With no scale, animals are in one group if they are within this many times the usual distance to the nearest.
const GROUP_SPACINGS: f64 = 4.0;
/// The animals whose nearest is looked for, to find the usual distance.
const ANIMALS_SAMPLED: usize = 101;

pub(crate) struct OpenedTracks {
    pub tracker: Tracker,
    /// It gives the world and the groups.
    pub scene: Scene,
    /// Whether that is a scene that the file records.
    pub has_own_scene: bool,
    /// Whether the user or a run chose `measures.group_distance` to suit these animals.
    pub has_group_distance: bool,
}

impl OpenedTracks {
    pub fn new(file: &TrackFile, options: &TrackOptions) -> Result<Self> {
        let is_used = |key: &str| ["measures.", "world."].iter().any(|table| key.trim().starts_with(table));
        if let Some((key, _)) = options.set.iter().find(|(key, _)| !is_used(key)) {
            return Err(Error::option(format!("--set {key}: only keys of `measures` and `world` bear on an analysis")));
        }
        let (recorded, overrides) =
            (scene_of_tracks(file)?, Overrides { set: options.set.clone(), ..Overrides::default() });
        // A file that was only converted records a scene too, in which nothing steers.
        let is_simulated =
            recorded.as_ref().is_some_and(|scene| scene.has_law(Steering::Flock) || !scene.rules.is_empty());
        let (has_own_scene, mut scene) = (recorded.is_some(), overrides.apply(recorded.unwrap_or_default())?);
        if overrides.sets("world.size") && !scene.world.wraps() {
            let advice = "add --set world.edges=wrap, or leave it out";
            return Err(Error::option(format!("--set world.size has no effect unless the world wraps; {advice}")));
        }
        let tracker = Tracker::new(Frames::open(file, options)?, &scene.world)?;
        let has_group_distance = is_simulated || overrides.sets("measures.group_distance");
        if !has_group_distance && tracker.frames.about.unit != Unit::Meters {
            let positions = Vec::from_iter(tracker.next_samples().iter().map(|sample| sample.position));
            if let Some(spacing) = usual_spacing(&positions) {
                let distance = format!("{:.1e}", GROUP_SPACINGS * spacing).parse().expect("a number reads back");
                scene.measures.group_distance = Grouping::clamped("group_distance", distance);
            }
        }
        Ok(Self { tracker, scene, has_own_scene, has_group_distance })
    }
}

/// The median distance to the nearest other, for a sample of some points. `None` if there are not two apart.
pub(super) fn usual_spacing(points: &[DVec3]) -> Option<f64> {
    let nearest = |point: &DVec3| {
        points.iter().map(|other| other.distance_squared(*point)).filter(|square| *square > 0.0).reduce(f64::min)
    };
    let mut squares: Vec<f64> =
        points.iter().step_by(points.len().div_ceil(ANIMALS_SAMPLED).max(1)).filter_map(nearest).collect();
    squares.sort_by(f64::total_cmp);
    squares.get(squares.len() / 2).map(|square| square.sqrt())
}
