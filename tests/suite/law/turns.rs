//! Turns, which start at the edge of a flock and pass from boid to boid.

use glam::DVec3;

use super::news::{Bearing, aged, hash, random_on_axis};
use super::twin::Twin;
use crate::support::*;

const FRESHEST: u32 = 31;
const COURSES: u32 = 128;

#[derive(Clone, Copy)]
pub struct Turn {
    /// Counts down from when the first boid turned.
    freshness: u32,
    course: Bearing,
    /// The sine of its climb, in fifths.
    slope: i32,
    /// Steps since this boid took the course.
    pub age: u32,
    /// Whether its reaction time is over, so that it steers and its neighbors can copy it.
    is_shown: bool,
    pub is_copied: bool,
}

impl Turn {
    /// The newer of two turns wins, and the course and then the slope break a tie.
    fn rank(&self) -> (u32, u32, i32) {
        (self.freshness, self.course.point, self.slope)
    }
}

impl Twin<'_> {
    pub fn next_turn(&self) -> Option<Turn> {
        if self.key("turn") == 0.0 {
            return None;
        }
        let own = self.memory_of(self.me).turn.map(|turn| Turn { age: turn.age + 1, ..turn });
        let mut turn = self.copied_turn(own).or_else(|| self.started_turn(own)).or(own)?;
        turn.freshness = aged(turn.freshness, FRESHEST, 4 * self.steps("turn_duration"), self.state.step);
        turn.is_shown = turn.age + 1 >= self.steps("turn_delay");
        Some(turn)
    }

    fn copied_turn(&self, own: Option<Turn>) -> Option<Turn> {
        let turns = self.kin().into_iter().filter_map(|other| self.memory_of(other).turn);
        let newest = turns.filter(|turn| turn.is_shown && turn.freshness > 0).max_by_key(Turn::rank)?;
        own.is_none_or(|own| newest.rank() > own.rank()).then_some(Turn { age: 0, is_copied: true, ..newest })
    }

    fn started_turn(&self, own: Option<Turn>) -> Option<Turn> {
        let duration = self.steps("turn_duration");
        let is_free = own.is_none_or(|own| own.age > duration - duration / 5);
        let chance = 1.0 / (f64::from(self.steps("turn_interval")) * self.key("count").powf(2.0 / 3.0));
        let draw = hash(hash(self.me.id ^ self.world.seed) ^ hash(!self.state.step));
        let starts = is_free && f64::from(draw) / f64::from(u32::MAX) < chance && self.lopsidedness().length() > 0.5;
        starts.then(|| Turn {
            freshness: FRESHEST,
            course: self.new_course(draw),
            slope: self.new_slope(draw),
            age: 0,
            is_shown: false,
            is_copied: false,
        })
    }

    fn new_course(&self, draw: u32) -> Bearing {
        let (ahead, right) = (self.heading().with_y(0.0).normalize(), self.right());
        let turned_by = |angle: f64| ahead * angle.cos() + right * angle.sin();
        let widest = self.key("turn_angle").to_radians();
        let mut wanted = turned_by(random_on_axis(draw, 0) * widest);
        if self.world.has_steer_edges {
            wanted -= 6.0 * (position(self.me) / (self.world.size / 2.0)).with_y(0.0);
        }
        let angle = wanted.dot(right).atan2(wanted.dot(ahead));
        Bearing::of(turned_by(angle.signum() * angle.abs().clamp(0.5 * widest, widest)), COURSES)
    }

    fn new_slope(&self, draw: u32) -> i32 {
        let height = self.key("height_swing") * random_on_axis(draw, 1) * self.world.size.y / 2.0;
        let way = self.cruise_speed() * f64::from(self.steps("turn_duration")) / self.world.rate;
        (5.0 * (height - position(self.me).y) / way).clamp(-3.0, 3.0).round() as i32
    }

    pub fn turning(&self, turn: Option<Turn>) -> DVec3 {
        let Some(turn) = turn.filter(|turn| turn.is_shown) else { return DVec3::ZERO };
        let course = turn.course.direction;
        let aside = course.dot(self.right());
        let need = if course.dot(self.heading()) < 0.0 { aside.signum() } else { (2.0 * aside).clamp(-1.0, 1.0) };
        let progress = f64::from(turn.age) / f64::from(self.steps("turn_duration"));
        let fade = (3.0 * (1.0 - progress)).clamp(0.0, 1.0);
        let mut push = need * self.right();
        if self.world.has_steer_edges {
            let climb = (2.0 * (f64::from(turn.slope) / 5.0 - self.heading().y)).clamp(-1.0, 1.0);
            push += climb * self.right().cross(self.heading());
        }
        self.key("turn") * self.key("turn_gain") * fade * push.clamp_length_max(1.0)
    }
}
