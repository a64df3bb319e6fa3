//! Fleeing from a predator, and regrouping behind it.

use glam::DVec3;

use super::twin::Twin;
use crate::support::*;

impl Twin<'_> {
    /// In scare radii, from the nearest point of its way ahead.
    fn away_from_predator(&self) -> DVec3 {
        let (away, velocity) = (-self.offset_to(self.state.predator), velocity(self.state.predator));
        let seconds = (away.dot(velocity) / velocity.length_squared()).clamp(0.0, self.world.warning);
        (away - seconds * velocity) / self.world.scare_radius
    }

    /// Whether the predator aims so exactly at it that rounding decides which way it flees.
    pub fn is_on_the_predators_path(&self) -> bool {
        self.away_from_predator().reject_from(velocity(self.state.predator)).length() < 1e-3
    }

    pub fn urgency(&self) -> f64 {
        (2.0 * (1.0 - self.away_from_predator().length())).clamp(0.0, 1.0)
    }

    pub fn flee_and_regroup(&self) -> DVec3 {
        let (away, path) = (self.away_from_predator(), velocity(self.state.predator).normalize());
        let flee = self.urgency() * (away.normalize() + away.reject_from(path).normalize()).normalize();

        let beside = away.reject_from(path).clamp_length_max(1.0);
        let in_wake = (-2.0 * away.dot(path)).clamp(0.0, 1.0) * (4.0 - away.length()).clamp(0.0, 1.0);
        let not_yet_returning = (1.0 + velocity(self.me).dot(beside) / self.cruise_speed()).clamp(0.0, 1.0);
        let regroup = -self.key("regroup") * self.memory_of(self.me).fright * in_wake * not_yet_returning * beside;
        self.key("flee") * 8.0 / 3.0 * self.key("max_force") * (flee + regroup)
    }

    pub fn next_fright(&self) -> f64 {
        let faded = self.memory_of(self.me).fright - 1.0 / self.world.rate / 3.0;
        faded.max(2.0 * self.urgency()).clamp(0.0, 1.0)
    }
}
