//! Turns wall time into whole simulation steps, and a moment to draw between the last two states.

/// The frame rate and the speed that the panel shows are averaged over about this many seconds.
const AVERAGING: f32 = 0.7;

pub(super) struct Clock {
    /// The moment that is drawn, from 0 at the state before the last step to 1 at the newest state.
    pub blend: f32,
    /// The most wall seconds that one frame makes up for. Longer frames slow the run, since no step is ever skipped.
    longest_frame: f32,
    last_steps: u32,
    /// This and the next two fields are sums in which older frames count exponentially less.
    frames: f32,
    wall_seconds: f32,
    played_seconds: f32,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Tick {
    pub steps: u32,
    /// The steps that the drawn moment moves on, over the rate that was passed in. `LiveRun::advance` needs simulated
    /// seconds here.
    pub seconds: f32,
}

impl Clock {
    pub fn new(longest_frame: f32) -> Self {
        Self { blend: 1.0, longest_frame, last_steps: 1, frames: 0.0, wall_seconds: 0.0, played_seconds: 0.0 }
    }

    pub fn advance(&mut self, wall_seconds: f32, steps_per_wall_second: u32) -> Tick {
        // A frame makes up for at most `longest_frame` of time. If frames take over twice that, the steps are also cut
        // in proportion. They are not cut sooner, because the time may be going to the drawing and not to the steps.
        let rate = steps_per_wall_second as f32;
        let affordable_steps = (self.last_steps + 1) as f32 * 2.0 * self.longest_frame / wall_seconds.max(1e-6);
        let steps_advanced = (wall_seconds.min(self.longest_frame) * rate).min(affordable_steps.max(1.0));
        let steps = (self.blend + steps_advanced - 1.0).ceil().max(0.0);
        self.blend += steps_advanced - steps;
        self.last_steps = steps as u32;
        let seconds = steps_advanced / rate;

        let keep = (-wall_seconds / AVERAGING).exp();
        self.frames = self.frames * keep + 1.0;
        self.wall_seconds = self.wall_seconds * keep + wall_seconds;
        self.played_seconds = self.played_seconds * keep + seconds;
        Tick { steps: self.last_steps, seconds }
    }

    /// A tick of exactly this many steps, after which the newest state is drawn.
    pub fn whole_steps(&mut self, steps: u32, rate: u32) -> Tick {
        let steps_advanced = (steps + 1) as f32 - self.blend;
        self.blend = 1.0;
        Tick { steps, seconds: steps_advanced / rate as f32 }
    }

    pub fn frames_per_second(&self) -> f32 {
        self.frames / self.wall_seconds.max(1e-3)
    }

    /// The share of the wanted playback speed that is achieved.
    pub fn speed(&self) -> f32 {
        if self.wall_seconds > 0.0 { self.played_seconds / self.wall_seconds } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frame_rate_does_not_change_the_number_of_steps() {
        for fps in [12, 30, 60, 144] {
            let mut clock = Clock::new(0.2);
            let steps: u32 = (0..10 * fps).map(|_| clock.advance(1.0 / fps as f32, 60).steps).sum();
            assert!(steps.abs_diff(600) <= 4, "{steps} steps at {fps} frames a second");
            assert!((0.0..=1.0).contains(&clock.blend));
            assert!((clock.frames_per_second() - fps as f32).abs() < 0.1);
        }
    }

    #[test]
    fn costly_steps_do_not_drag_the_frame_rate_down() {
        let (mut clock, mut frame) = (Clock::new(0.05), 0.0);
        for _ in 0..200 {
            frame = 0.005 + 0.02 * clock.advance(frame, 60).steps as f32;
        }
        assert!(clock.frames_per_second() > 14.0, "{}", clock.frames_per_second());
    }

    #[test]
    fn slow_drawing_does_not_hold_back_cheap_steps() {
        let mut clock = Clock::new(0.2);
        let steps: Vec<u32> = (0..20).map(|_| clock.advance(0.3, 60).steps).collect();
        assert!(steps[10..].iter().all(|&steps| steps >= 12), "{steps:?}");
    }

    #[test]
    fn a_slow_machine_slows_the_run_and_says_so() {
        let mut clock = Clock::new(0.2);
        let ticks: Vec<Tick> = (0..5).map(|_| clock.advance(2.0, 60)).collect();
        assert!(ticks.iter().all(|tick| tick.steps == 1));
        assert!((clock.speed() - 1.0 / 120.0).abs() < 1e-5);
    }
}
