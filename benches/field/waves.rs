//! The speeds of turns and alarms, and of changing neighbors, from the motion alone: nothing here reads what the boids pass to each other.

use glam::DVec3;
use stormo::Animal;

use stormo::field::{Paths, Space, TurnSearch, mean, share_of_nearest_kept};

use super::snapshot::{individuals, position, velocity};

/// In seconds and m/s^2.
const TURNS: TurnSearch = TurnSearch { span: 0.5, reach: 1.6, least_jump: 3.0 };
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

impl Tracks {
    fn steps_in(&self, seconds: f64) -> usize {
        (seconds * self.rate).round() as usize
    }

    /// The share of each boid's 10 nearest that are still so after a time, from starts two seconds apart.
    pub fn nearest_kept(&self, seconds: f64) -> f64 {
        let pairs = self.frames.iter().zip(&self.frames[self.steps_in(seconds)..]).step_by(self.steps_in(2.0));
        mean(pairs.map(|(before, after)| {
            share_of_nearest_kept(&individuals(before), &individuals(after), Space::default(), 10)
        }))
    }

    fn acceleration(&self, boid: usize, step: usize) -> DVec3 {
        (velocity(&self.frames[step + 1][boid]) - velocity(&self.frames[step][boid])) * self.rate
    }

    /// How fast each turn crossed the flock. NaN for a turn that was not one wave.
    pub fn turn_speeds(&self) -> Vec<f64> {
        let paths = Paths::new(
            &Vec::from_iter(self.frames.iter().map(|boids| individuals(boids))),
            self.rate,
            Space::default(),
        );
        paths.turns(TURNS).into_iter().map(|turn| turn.speed.unwrap_or(f64::NAN)).collect()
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
