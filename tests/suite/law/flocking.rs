//! The ordinary rules, and those of a world with steer edges.

use glam::DVec3;

use super::twin::Twin;
use crate::support::*;

impl Twin<'_> {
    /// Under the nearest rule, the distance to its farthest neighbor a step before.
    fn reach(&self) -> f64 {
        let (Some(nearest), Some(me)) = (self.rule().nearest, self.state.earlier.get(self.me.id as usize)) else {
            return 0.0;
        };
        self.rule().neighbors(me, self.state.earlier, 0.0).get(nearest - 1).map_or(0.0, |(distance, _)| *distance)
    }

    fn separation(&self) -> DVec3 {
        let (personal_space, headway) = (self.key("personal_space"), self.key("headway"));
        let spacing = self.key("spacing").max(personal_space).max(self.key("spread") * self.reach());
        let others = self.state.boids.iter().filter(|other| other.id != self.me.id);
        let too_close = others.map(|other| self.offset_to(other)).filter(|offset| offset.length() < personal_space);
        let neighbors = self.neighbors().iter().map(|other| self.offset_to(other));
        let mut push = DVec3::ZERO;
        for offset in too_close.chain(neighbors.filter(|offset| offset.length() >= personal_space)) {
            let ahead = offset.normalize().dot(self.heading()).powi(2);
            let felt = offset.length() * (1.0 - ahead + ahead / headway);
            push -= offset.normalize() * (1.0 - felt / spacing).max(0.0).powi(2);
        }
        self.key("separation") * self.key("separation_gain") * (push + self.make_room() / 8.0)
    }

    fn make_room(&self) -> DVec3 {
        let kin = self.kin();
        if kin.is_empty() {
            return DVec3::ZERO;
        }
        let crowding = (self.key("room") / mean(&kin, |other| self.offset_to(other).length()) - 1.0).clamp(0.0, 2.0);
        let view_bias = (1.0 + (self.key("fov") / 2.0).to_radians().cos()) / 2.0;
        -crowding * (self.lopsidedness() - view_bias * self.heading())
    }

    pub fn ordinary_rules(&self) -> DVec3 {
        let (own, kin) = (velocity(self.me), self.kin());
        let mut sum = self.separation();
        if !kin.is_empty() {
            let mean_velocity = kin.iter().map(|other| velocity(other)).sum::<DVec3>() / kin.len() as f64;
            sum += self.key("alignment") * self.key("alignment_gain") * (mean_velocity - own);
            let lopsidedness = self.lopsidedness();
            sum += self.key("cohesion") * self.key("cohesion_gain") * lopsidedness * lopsidedness.length();
            sum += self.key("shelter") * 40.0 * (-own.dot(lopsidedness)).max(0.0) * lopsidedness;
        }
        sum -= self.key("level") * 0.5 * own.y * DVec3::Y;
        sum += self.key("cruise") * (self.cruise_speed() - own.length()) * self.heading();
        sum.clamp_length_max(self.key("max_force"))
    }

    pub fn world_rules(&self) -> DVec3 {
        let half = self.world.size / 2.0;
        let share = position(self.me) / half;
        let (level, level_half) = (share.with_y(0.0), half.x.min(half.z));
        let cruise = self.cruise_speed();
        let home = -self.key("home") * 10.0 * cruise * cruise / level_half * (level / 0.55).clamp_length_max(1.0);

        let past = |share: f64| ((share - 0.55) / 0.45).clamp(0.0, 4.0);
        let inward = -level.normalize() * past(level.length()) / level_half
            - share.y.signum() * DVec3::Y * past(share.y.abs()) / (2.0 * half.y);
        let against = inward.dot(self.heading()).min(0.0);
        let aside = inward.reject_from(velocity(self.me)).normalize_or_zero();
        let edge = 18.0 * velocity(self.me).length().max(cruise).powi(2) * (inward - 0.5 * against * aside);

        let height = -self.key("height") * 8.0 * cruise * cruise / half.y * share.y.clamp(-1.0, 1.0);
        home + edge + height * DVec3::Y
    }
}
