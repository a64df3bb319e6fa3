//! How fast an animal's body beats, and how soon it banks.

use crate::scene::{Body, Predator, Scene, Species, Stroke};
use crate::shaders::flock::params::Gait;
use crate::shaders::law::gait::GRAVITY;

/// Seconds for the bank of an animal with no inertia to follow its turning.
const BANK_LAG: f32 = 0.1;
/// A bout of flapping and the glide after it last about as long as this many wingbeats.
const BEATS_PER_BOUT: f32 = 20.0;
/// Wingbeats a second, times the length in meters. A starling of 0.2 m beats 13 times a second, and a free-tailed bat of
/// 0.095 m beats 10 times. A longer animal beats more slowly in proportion.
const BIRD_BEAT: f32 = 2.6;
const BAT_BEAT: f32 = 0.95;
/// The height of a walker's hip, as a share of its length.
const HIP_HEIGHT: f32 = 0.42;

impl Gait {
    pub(crate) fn of_species(scene: &Scene, species: &Species) -> Self {
        let gait = match species.stroke() {
            Stroke::Flap if species.body == Body::Bat => Self::bat(scene, species.length, species.stroke_rate),
            Stroke::Flap => Self::bird(scene, species.length, species.stroke_rate),
            Stroke::Walk => Self::walker(species.length, species.max_speed, species.stroke_rate),
            _ => Self::fish(species.length, species.max_speed, species.stroke_rate),
        };
        // With inertia the turning already lags, and the bank is just what that turning needs.
        gait.with_bank_lag(scene, if species.inertia > 0.0 { 0.0 } else { BANK_LAG })
    }

    pub(crate) fn of_predator(scene: &Scene, predator: &Predator) -> Self {
        let gait = match predator.stroke() {
            Stroke::Flap => Self::bird(scene, predator.length(), predator.stroke_rate),
            Stroke::Walk => Self::walker(predator.length(), predator.speed, predator.stroke_rate),
            // A shark gets more from each stroke than a small fish does.
            _ => Self::fish(predator.length(), 1.5 * predator.speed, 0.4 * predator.stroke_rate),
        };
        gait.with_bank_lag(scene, BANK_LAG)
    }

    fn bird(scene: &Scene, length: f32, tempo: f32) -> Self {
        let beat_rate = tempo * BIRD_BEAT / length;
        let bout_steps = scene.steps_in((BEATS_PER_BOUT / beat_rate).into());
        Self { flies: 1, beat_rate, bout_steps, ..Self::default() }
    }

    fn bat(scene: &Scene, length: f32, tempo: f32) -> Self {
        Self { least_effort: 1.0, ..Self::bird(scene, length, tempo * BAT_BEAT / BIRD_BEAT) }
    }

    /// Alexander's rule: at a speed v, an animal with hips at a height h takes strides of 2.3 h (v² / g h)^0.3. So their
    /// rate goes by v^0.4, which is `pace` in shaders/law/gait.wgsl.
    fn walker(length: f32, max_speed: f32, tempo: f32) -> Self {
        let hip = HIP_HEIGHT * length;
        let beat_rate_per_speed = tempo * (GRAVITY * hip).powf(0.3) / (2.3 * hip);
        Self { walks: 1, beat_rate_per_speed, max_speed, ..Self::default() }
    }

    /// Bainbridge's line: at f beats a second, a fish swims 0.75 f - 1 body lengths a second.
    fn fish(length: f32, max_speed: f32, tempo: f32) -> Self {
        Self { beat_rate: tempo / 0.75, beat_rate_per_speed: tempo / (0.75 * length), max_speed, ..Self::default() }
    }

    fn with_bank_lag(self, scene: &Scene, seconds: f32) -> Self {
        Self { bank_follow: 1.0 - scene.left_after_a_step(seconds), ..self }
    }
}
