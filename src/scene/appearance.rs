//! The keys that still matter when a track file is played in place of a run.

use super::{Predator, Scene, Section, Species};
use crate::error::{Error, Result};

/// The neighbors' keys say what the highlight shows, and the speeds set the effort and the range of the colors.
const SPECIES_KEYS: &str = "body stroke forward animation stroke_rate color length variety moves cruise_speed max_speed \
                            neighbors radius nearest fov";
const PREDATOR_KEYS: &str = "body stroke forward animation stroke_rate length moves speed";

fn copy<S: Section>(keys: &str, into: &mut S, from: &S) {
    for key in keys.split_whitespace() {
        (S::setting(key).expect("the key is declared").copy)(into, from);
    }
}

impl Species {
    pub(crate) fn take_look(&mut self, other: &Self) {
        copy(SPECIES_KEYS, self, other);
    }
}

impl Predator {
    pub(crate) fn take_look(&mut self, other: &Self) {
        copy(PREDATOR_KEYS, self, other);
    }
}

impl Scene {
    /// Refuses a change to the scene of a track file, if it could not show.
    pub(crate) fn check_only_look_differs(&self, changed: &Self) -> Result<()> {
        for seconds in changed.keys.iter().map(|key| key.time.into()) {
            self.at(seconds).check_only_look_differs(&changed.at(seconds))?;
        }
        let (obstacles, ground) = (changed.obstacles.clone(), changed.ground.clone());
        let mut allowed = Self { obstacles, ground, keys: changed.keys.clone(), ..self.with_display_of(changed) };
        allowed.species.iter_mut().zip(&changed.species).for_each(|(own, other)| own.take_look(other));
        allowed.predators.iter_mut().zip(&changed.predators).for_each(|(own, other)| own.take_look(other));
        if !self.world.wraps() {
            allowed.world.size = changed.world.size;
        }
        if allowed == *changed {
            return Ok(());
        }
        Err(Error::option(
            "the file says how these animals move, so only their bodies, the look, the camera and the scenery can change",
        ))
    }
}
