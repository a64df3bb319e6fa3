//! Finds a group's turns, when each animal joined them, and how fast they spread (Attanasi and others, 2014).

use glam::DVec3;

use super::paths::Paths;
use super::statistics::{fit_line, mean, mean_vector};

/// A turn counts as one wave if delay and distance from some animal are this well correlated.
const LEAST_CORRELATION: f64 = 0.7;
/// Fewer animals than this fit some line all too easily.
const FEWEST_IN_A_WAVE: usize = 5;
/// A swarm with less order than this has no common course to turn from.
const LEAST_ORDER: f64 = 0.5;
/// In a larger group, a sample finds the turns and their origins. Every animal's delay is still taken.
const LARGE_GROUP: usize = 256;

/// What counts as a turn. One shows as a jump in sideways acceleration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurnSearch {
    /// The jump is between the mean accelerations over this long before and after.
    pub span: f64,
    /// Each animal's part in a turn is looked for within this long of the turn's middle.
    pub reach: f64,
    /// The least jump that counts, as a mean over the group and over twice the span.
    pub least_jump: f64,
}

/// One turn of a whole group.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// Its middle, from the first frame.
    pub time: f64,
    /// Each animal's id, and how long after the first it began to turn. The first come first.
    pub delays: Vec<(u32, f64)>,
    /// How fast it crossed the group, by a line through the delays against the distance from its origin. `None` if it
    /// was not one wave.
    pub speed: Option<f64>,
}

impl TurnSearch {
    /// No turn is found within this many frames of either end.
    pub fn margin(self, rate: f64) -> usize {
        let [span, reach] = [self.span, self.reach].map(|time| ((time * rate).round() as usize).max(1));
        span + reach.max(span)
    }
}

impl Paths {
    /// An animal's mean acceleration to the right over the `span` frames before a frame, and over those after.
    fn swerve(&self, animal: usize, frame: usize, span: usize) -> [f64; 2] {
        let at = |frame: usize| self.velocity(animal, frame);
        [(at(frame - span), at(frame)), (at(frame), at(frame + span))]
            .map(|(from, to)| (to - from).dot((from + to).cross(self.space.up()).normalize()) * self.rate / span as f64)
    }

    /// The group's jump at a frame, if it is into a turn. The end of one does not travel: each animal levels out when
    /// it reaches its course.
    fn jump(&self, frame: usize, span: usize) -> f64 {
        let sample = || (0..self.ids.len()).step_by(if self.ids.len() > LARGE_GROUP { 8 } else { 1 });
        let swerves = sample().map(|animal| self.swerve(animal, frame, 2 * span));
        let swerves: Vec<[f64; 2]> = swerves.filter(|[before, after]| (before + after).is_finite()).collect();
        let [before, after] = [0, 1].map(|half| mean(swerves.iter().map(|swerve| swerve[half])));
        let order = mean_vector(sample().filter_map(|animal| self.heading(animal, frame))).length();
        if after.abs() > before.abs() && order > LEAST_ORDER && swerves.len() > 1 { after - before } else { 0.0 }
    }

    /// In order of time.
    pub fn turns(&self, search: TurnSearch) -> Vec<Turn> {
        let (span, reach, margin) =
            (self.frames_in(search.span), self.frames_in(search.reach), search.margin(self.rate));
        let jumps: Vec<f64> =
            (margin..self.frames.saturating_sub(margin)).map(|frame| self.jump(frame, span)).collect();
        let is_peak = |index: usize| {
            let (size, earlier, later) =
                (jumps[index].abs(), &jumps[index.saturating_sub(reach)..index], &jumps[index..]);
            size > search.least_jump
                && earlier.iter().all(|other| other.abs() < size)
                && later.iter().take(reach).all(|other| other.abs() <= size)
        };
        let peaks = (0..jumps.len()).filter(|index| is_peak(*index));
        peaks.map(|index| self.turn_at(margin + index, jumps[index].signum(), span, reach)).collect()
    }

    /// `side` is 1 for a turn to the right, and -1 for one to the left.
    fn turn_at(&self, middle: usize, side: f64, span: usize, reach: usize) -> Turn {
        let onset = |animal: usize| {
            let jump = |frame: usize| {
                let [before, after] = self.swerve(animal, frame, span);
                (side * (after - before), frame as f64 / self.rate)
            };
            let jumps = (middle - reach..middle + reach).map(jump).filter(|(size, _)| *size > 0.0);
            jumps.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, time)| time)
        };
        let present = (0..self.ids.len()).filter(|animal| self.position(*animal, middle).is_finite());
        let joined: Vec<(u32, DVec3, f64)> = present
            .filter_map(|animal| Some((self.ids[animal], self.position(animal, middle), onset(animal)?)))
            .collect();

        let fit_from = |(_, origin, _): &(u32, DVec3, f64)| {
            let point = |(_, place, time): &(u32, DVec3, f64)| (self.space.short_way(place - origin).length(), *time);
            fit_line(&Vec::from_iter(joined.iter().map(point)))
        };
        let fits = joined.iter().step_by(if joined.len() > LARGE_GROUP { 4 } else { 1 }).map(fit_from);
        let waves =
            fits.filter(|(_, correlation)| *correlation > LEAST_CORRELATION && joined.len() >= FEWEST_IN_A_WAVE);
        let speed = waves.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(slowness, _)| slowness.recip());

        let first = joined.iter().map(|(_, _, time)| *time).fold(f64::MAX, f64::min);
        let mut delays: Vec<(u32, f64)> = joined.iter().map(|(id, _, time)| (*id, time - first)).collect();
        delays.sort_by(|one, other| one.1.total_cmp(&other.1));
        Turn { time: middle as f64 / self.rate, delays, speed }
    }
}
