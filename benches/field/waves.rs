//! The speeds of turns and alarms, and of changing neighbors, from the motion alone: nothing here reads what the boids pass to each other.

use glam::DVec3;
use stormo::Animal;

use super::snapshot::{mean, position, share_of_nearest_kept, velocity};

/// A turn shows as a jump in sideways acceleration, between the means over this many seconds before and after.
const JUMP_SECONDS: f64 = 0.5;
/// The least jump that counts as a turn, in m/s^2 and as a mean over the flock.
const LEAST_TURN: f64 = 3.0;
/// Each bird's part in a turn is looked for within this many seconds of the turn's middle.
const TURN_SECONDS: f64 = 1.6;
/// A turn counts as one wave if delay and distance from some bird are this well correlated.
const LEAST_CORRELATION: f64 = 0.7;
/// An alarm is a wave if it jolts this share of the flock second-hand. Fleeing alone, with no alarm, jolts fewer.
const LEAST_ALARMED: f64 = 0.1;

/// Every boid at every step.
pub struct Tracks {
    pub rate: f64,
    pub frames: Vec<Vec<Animal>>,
}

/// How far a scare spread.
#[derive(Clone, Copy, Debug)]
pub struct Alarm {
    /// Boids that had the predator within its scare radius.
    #[allow(dead_code, reason = "only the tests ask")]
    pub scared: usize,
    /// In m/s. `None` if too few were jolted second-hand to make a wave, or no speed fits them.
    pub speed: Option<f64>,
}

/// The slope of y on x, and their correlation.
fn fit_line(points: &[(f64, f64)]) -> (f64, f64) {
    let (x, y) = (mean(points.iter().map(|point| point.0)), mean(points.iter().map(|point| point.1)));
    let moment = |of: fn(f64, f64) -> f64| mean(points.iter().map(|point| of(point.0 - x, point.1 - y)));
    let (xx, xy, yy) = (moment(|x, _| x * x), moment(|x, y| x * y), moment(|_, y| y * y));
    (xy / xx, xy / (xx * yy).sqrt())
}

impl Tracks {
    fn steps_in(&self, seconds: f64) -> usize {
        (seconds * self.rate).round() as usize
    }

    /// The share of each boid's 10 nearest that are still so after a time, from starts two seconds apart.
    pub fn nearest_kept(&self, seconds: f64) -> f64 {
        let pairs = self.frames.iter().zip(&self.frames[self.steps_in(seconds)..]).step_by(self.steps_in(2.0));
        mean(pairs.map(|(before, after)| share_of_nearest_kept(before, after, 10)))
    }

    fn acceleration(&self, boid: usize, step: usize) -> DVec3 {
        (velocity(&self.frames[step + 1][boid]) - velocity(&self.frames[step][boid])) * self.rate
    }

    /// A boid's mean acceleration to the right over the `span` steps before a step, and over those after.
    fn swerve(&self, boid: usize, step: usize, span: usize) -> [f64; 2] {
        let at = |step: usize| velocity(&self.frames[step][boid]);
        [(at(step - span), at(step)), (at(step), at(step + span))]
            .map(|(from, to)| (to - from).dot((from + to).cross(DVec3::Y).normalize()) * self.rate / span as f64)
    }

    /// How fast each turn crossed the flock, after Attanasi 2014: each bird's delay against its distance from the
    /// bird where the turn began. NaN for a turn that was not one wave.
    pub fn turn_speeds(&self) -> Vec<f64> {
        let (span, reach) = (self.steps_in(JUMP_SECONDS), self.steps_in(TURN_SECONDS));
        let boids = 0..self.frames[0].len();
        let steps = reach + span..self.frames.len() - reach - span;
        // Only the start of a turn counts. Its end does not travel: each bird levels out when it reaches its course.
        let jumps: Vec<f64> = (steps.clone().map(|step| {
            let swerves: Vec<[f64; 2]> =
                boids.clone().step_by(8).map(|boid| self.swerve(boid, step, 2 * span)).collect();
            let [before, after] = [0, 1].map(|half| mean(swerves.iter().map(|swerve| swerve[half])));
            if after.abs() > before.abs() { after - before } else { 0.0 }
        }))
        .collect();
        let is_peak = |index: usize| {
            let near = &jumps[index.saturating_sub(reach)..jumps.len().min(index + reach)];
            jumps[index].abs() > LEAST_TURN && near.iter().all(|other| other.abs() <= jumps[index].abs())
        };
        let speed = |index: usize| {
            let (middle, side) = (steps.start + index, jumps[index].signum());
            let onset = |boid: usize| {
                let jump = |step: usize| side * (self.swerve(boid, step, span)[1] - self.swerve(boid, step, span)[0]);
                let strongest = (middle - reach..middle + reach).map(|step| (jump(step), step as f64 / self.rate));
                strongest.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
            };
            let birds: Vec<(DVec3, f64)> =
                boids.clone().map(|boid| (position(&self.frames[middle][boid]), onset(boid))).collect();
            let fits = birds.iter().step_by(4).map(|origin| {
                fit_line(&birds.iter().map(|bird| (bird.0.distance(origin.0), bird.1)).collect::<Vec<_>>())
            });
            let (slowness, correlation) = fits.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
            if correlation > LEAST_CORRELATION { 1.0 / slowness } else { f64::NAN }
        };
        (0..jumps.len()).filter(|&index| is_peak(index)).map(speed).collect()
    }

    /// For each boid, the first step at which its acceleration differs by over `jolt` from that in the `calm` run.
    pub fn jolts(&self, calm: &Self, jolt: f64) -> Vec<Option<usize>> {
        let is_jolted =
            |boid: usize, step: usize| self.acceleration(boid, step).distance(calm.acceleration(boid, step)) > jolt;
        (0..self.frames[0].len()).map(|boid| (0..self.frames.len() - 1).find(|&step| is_jolted(boid, step))).collect()
    }

    /// `scares` has the first step at which the predator was near each boid. Think of a ripple that spreads from each
    /// of those boids: the alarm's speed is the ripples' speed that best explains when the other boids were jolted.
    pub fn alarm(&self, scares: &[Option<usize>], jolts: &[Option<usize>]) -> Alarm {
        let Some(&first) = scares.iter().flatten().min() else {
            return Alarm { scared: 0, speed: None };
        };
        let event = |boid: usize, step: usize| (position(&self.frames[first][boid]), step as f64 / self.rate);
        let boids = 0..scares.len();
        let is_second_hand =
            |boid: &usize| jolts[*boid].is_some_and(|jolt| scares[*boid].is_none_or(|scare| jolt < scare));
        let (second_hand, rest): (Vec<usize>, Vec<usize>) = boids.partition(is_second_hand);
        let sources: Vec<_> = rest.iter().filter_map(|&boid| Some(event(boid, scares[boid]?))).collect();
        let arrivals: Vec<_> = second_hand.iter().filter_map(|&boid| Some(event(boid, jolts[boid]?))).collect();
        let misfit = |speed: f64| {
            let due = |place: DVec3| {
                sources.iter().map(|from| from.1 + from.0.distance(place) / speed).fold(f64::MAX, f64::min)
            };
            let late: Vec<f64> = arrivals.iter().map(|&(place, time)| time - due(place)).collect();
            let usual = mean(late.iter().copied());
            mean(late.iter().map(|late| (late - usual).abs()))
        };
        // From 0.2 to 100 m/s, by 3%. A best fit at either end is no fit.
        let speed = |step: i32| 0.2 * 1.03_f64.powi(step);
        let best = (0..=210).map(|step| (misfit(speed(step)), step)).min_by(|a, b| a.0.total_cmp(&b.0));
        let is_wave = arrivals.len() as f64 >= LEAST_ALARMED * scares.len() as f64;
        Alarm {
            scared: scares.iter().flatten().count(),
            speed: best.filter(|(_, step)| is_wave && (1..210).contains(step)).map(|(_, step)| speed(step)),
        }
    }
}
