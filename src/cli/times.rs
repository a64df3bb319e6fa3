//! How long a run is and which of its moments are written, for `run` and `sweep`.

use clap::{Args, value_parser};

use super::values;
use crate::flock::Clock;
use crate::io::{Pace, Schedule};
use crate::scene::Scene;

const DEFAULT_SECONDS: f64 = 10.0;

#[derive(Args)]
pub(super) struct Times {
    /// How many steps to take
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = value_parser!(u32).range(..=1_000_000_000))]
    steps: Option<u32>,
    /// How long to run, to the nearest whole step [default: 10, or all of --tracks]
    #[arg(long, value_name = "S", value_parser = values::seconds)]
    seconds: Option<f64>,
    /// Seconds simulated first, with no predator, and not written
    #[arg(long, value_name = "S", value_parser = values::seconds, default_value = "0")]
    warmup: f64,
    /// Writes steps 0, K, 2K and so on, and the last
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..), default_value = "1")]
    pub every: u32,
    /// Writes at the frame times of a film, as `render` has them
    #[arg(long, value_name = "N", value_parser = values::fps, conflicts_with = "every")]
    pub fps: Option<f64>,
}

impl Times {
    pub fn is_filmed(&self) -> bool {
        self.fps.is_some()
    }

    pub fn has_warmup(&self) -> bool {
        self.warmup > 0.0
    }

    /// How many steps were asked for, at this many a second. `None` if the length was left out.
    pub fn steps_at(&self, rate: f64) -> Option<u32> {
        self.steps.or(self.seconds.map(|seconds| (seconds * rate).round() as u32))
    }

    /// For a run that starts at step 0.
    pub fn schedule(&self, scene: &Scene) -> Schedule {
        self.schedule_from(scene, Clock::default())
    }

    pub fn schedule_from(&self, scene: &Scene, clock: Clock) -> Schedule {
        let (steps, pace) =
            (self.steps.unwrap_or(scene.steps_in(self.seconds.unwrap_or(DEFAULT_SECONDS))), self.fps.map(Pace::Fps));
        Schedule::new(scene, clock, scene.steps_in(self.warmup), steps, pace.unwrap_or(Pace::Every(self.every)))
    }
}

/// Prints the options that give these times.
impl std::fmt::Display for Times {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let length = self.steps.map_or(format!("--seconds {}", self.seconds.unwrap_or(DEFAULT_SECONDS)), |steps| {
            format!("--steps {steps}")
        });
        let pace = self.fps.map_or(format!("--every {}", self.every), |fps| format!("--fps {fps}"));
        write!(out, "--warmup {} {length} {pace}", self.warmup)
    }
}
