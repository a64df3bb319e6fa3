//! The ground's keys, and what follows from them.

use glam::{Vec2, Vec3Swizzles};

use super::sections::{MAX_LENGTH, PLACE};
use super::setting::{Kind, Section, Setting, UNBOUNDED, section};
use super::{ImageFile, Moves, Scene, Start};

/// With more hills than this across the world, each would be only a few pixels of their map wide.
pub(super) const MOST_HILLS: f32 = 64.0;

section! {
    Ground {
        /// Of a flat ground, or of its lowest possible point. With none of these three keys given, there is no ground.
        ["Height of the ground"] height: Option<f32> = None, "m", PLACE;
        /// A picture of its heights, which spans the world with its top toward -z. Its path counts from the scene file's folder.
        ["Picture of its heights"] image: Option<ImageFile> = None;
        /// In place of an image: about how far apart the tops of its rolling hills are.
        ["Width of its hills"] hills: Option<f32> = None, "m", 0.001..=MAX_LENGTH;
        /// How much higher an image's white is than its black, or the highest hill than the lowest valley.
        ["Height of its hills"] relief: f32 = 3.0, "m", 0.0..=MAX_LENGTH;
        /// It is not drawn, but still hides what is behind it and takes shadows, so the backdrop shows in its place.
        ["Ground is a holdout"] holdout: bool = false;
    }
}

impl Ground {
    /// Whether its heights come from a map.
    pub fn is_hilly(&self) -> bool {
        self.image.is_some() || self.hills.is_some()
    }
}

impl Scene {
    /// The height of a flat ground, or of a map's black. Unless the scene says, a map stands on the bottom of the world.
    pub(crate) fn ground_base(&self) -> Option<f32> {
        self.ground.height.or(self.ground.is_hilly().then_some(-0.5 * self.world.size[1]))
    }

    /// How many hills there are along x and along z.
    pub(crate) fn hills_across(&self) -> Option<Vec2> {
        Some((self.world.extent().xz() / self.ground.hills?).round().max(Vec2::ONE))
    }

    pub(crate) fn has_ground(&self) -> bool {
        self.ground_base().is_some()
    }

    pub(crate) fn has_walkers(&self) -> bool {
        // A predator that has been switched off may still be leaving.
        let predators = self.predators.iter().map(|predator| predator.moves);
        let mut all = self.species.iter().map(|species| species.moves).chain(predators);
        self.has_ground() && all.any(|moves| moves == Moves::Ground)
    }

    pub(crate) fn has_landing(&self) -> bool {
        self.species.iter().any(|species| species.land > 0.0)
    }

    pub(crate) fn has_sources(&self) -> bool {
        self.species.iter().any(|species| species.start == Start::Source)
    }
}
