//! Which moments of a run are written.

use crate::film::{Film, snapped};
use crate::flock::Clock;
use crate::scene::Scene;

#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    /// Counts the written moments, from 0.
    pub frame: u32,
    /// The step that it is at. For a moment between two steps, this is the later one.
    pub step: u32,
    /// How far it is from the step before to `step`: 1 at that step itself.
    pub blend: f32,
    pub time: f64,
    /// The time in frames. It is a whole number, except for a last step that comes before a full interval has passed.
    pub time_code: f64,
    /// Whether it is a frame of a film, which need not be at a step.
    pub is_filmed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    Every(u32),
    Fps(f64),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Schedule {
    pub warmup: u32,
    /// The step that the run starts or resumes at.
    pub start: u32,
    /// The step of frame 0.
    pub first: u32,
    /// How many steps follow that one.
    pub steps: u32,
    pace: Pace,
    rate: f64,
    /// As `Clock` has it.
    time_shift: f64,
}

impl Schedule {
    /// `clock` is where the run starts. Its steps must leave room for `steps` more in 32 bits.
    pub fn new(scene: &Scene, clock: Clock, warmup: u32, steps: u32, pace: Pace) -> Self {
        let first = match pace {
            Pace::Fps(_) => Film::first_step(scene, clock).min(u32::MAX - steps),
            Pace::Every(_) => clock.steps,
        };
        Self {
            warmup,
            start: clock.steps,
            first,
            steps,
            pace,
            rate: scene.run.rate.into(),
            time_shift: clock.time_shift,
        }
    }

    /// For a track file, whose steps are its frames.
    pub fn of_frames(fps: f64, steps: u32, every: u32) -> Self {
        Self { warmup: 0, start: 0, first: 0, steps, pace: Pace::Every(every), rate: fps, time_shift: 0.0 }
    }

    /// The time of a step, in seconds.
    pub fn time_of(&self, step: u32) -> f64 {
        f64::from(step) / self.rate + self.time_shift
    }

    pub fn is_filmed(&self) -> bool {
        matches!(self.pace, Pace::Fps(_))
    }

    /// How many frames `render` draws of a film of this length. The moment at its very end is not one of them.
    pub fn film_frames(&self) -> Option<u32> {
        self.is_filmed().then(|| Film::frames_in(f64::from(self.steps) / self.rate, self.fps()))
    }

    pub fn fps(&self) -> f64 {
        match self.pace {
            Pace::Every(steps) => self.rate / f64::from(steps),
            Pace::Fps(fps) => fps,
        }
    }

    /// Whether some frames fall between two steps.
    pub fn blends(&self) -> bool {
        self.moments().take(4096).any(|moment| moment.blend < 1.0)
    }

    /// The number of steps, including the warm-up.
    pub fn all_steps(&self) -> u32 {
        self.warmup.saturating_add(self.first - self.start + self.steps)
    }

    pub fn moments(self) -> impl Iterator<Item = Moment> {
        let steps = f64::from(self.steps);
        (0..=u32::MAX).map_while(move |frame| {
            let (along, time_code) = match self.pace {
                Pace::Every(every) if frame <= self.steps.div_ceil(every) => {
                    let along = (f64::from(frame) * f64::from(every)).min(steps);
                    (along, along / f64::from(every))
                }
                Pace::Every(_) => return None,
                Pace::Fps(fps) => (snapped(f64::from(frame) * (self.rate / fps)), frame.into()),
            };
            let at = f64::from(self.first) + along;
            let (step, blend) = (at.ceil() as u32, (1.0 - (at.ceil() - at)) as f32);
            let time =
                if blend < 1.0 { f64::from(self.first) / self.rate + time_code / self.fps() } else { at / self.rate };
            (along <= steps).then_some(Moment {
                frame,
                step,
                blend,
                time: time + self.time_shift,
                time_code,
                is_filmed: self.is_filmed(),
            })
        })
    }

    pub fn last_frame(self) -> u32 {
        match self.pace {
            Pace::Every(every) => self.steps.div_ceil(every),
            Pace::Fps(fps) => snapped(f64::from(self.steps) * fps / self.rate) as u32,
        }
    }

    /// The `step` of each moment, without repeats.
    pub fn written_steps(self) -> impl Iterator<Item = u32> {
        let mut last = None;
        self.moments().map(|moment| moment.step).filter(move |step| last.replace(*step) != Some(*step))
    }
}
