//! Moves a live run through time: in pace with the wall clock, by single steps, and along its timeline.

use std::ops::RangeInclusive;

use super::LiveRun;
use super::timeline::{Input, Timeline};
use super::tracker::Tracker;
use crate::app::clock::Tick;
use crate::error::Result;
use crate::scene::Scene;
use crate::search::SearchRange;
use crate::sim::Change;

/// The boid-steps that one frame may take on the way to a step: a tenth of a second's work or so.
const SEEK_WORK_ON_A_GPU: u32 = 30_000_000;
const SEEK_WORK_IN_SOFTWARE: u32 = 100_000;
const MOST_SEEK_STEPS: u32 = 200;

/// A step that the run is on its way to, as fast as it can go.
#[derive(Clone, Copy)]
pub(super) struct Seek {
    step: u32,
    /// Whether the camera jumps with the flock, rather than following it smoothly.
    is_cut: bool,
}

impl LiveRun {
    /// Takes the steps that are due after a frame of this length. `pace` multiplies the scene's tempo.
    pub fn advance_by_wall_time(&mut self, wall_seconds: f32, pace: f32) -> Result<()> {
        if self.is_seeking() {
            return self.advance(Tick::default());
        }
        if self.drawing.adapt_quality(self.simulation.flock(), wall_seconds) {
            self.highlight.invalidate();
            self.ride.invalidate();
        }
        let (rate, tempo) = (self.simulation.scene().run.rate as f32, pace * self.simulation.settings().look.tempo);
        let steps_per_wall_second = (rate * tempo).round().max(1.0);
        let tick = self.clock.advance(wall_seconds, steps_per_wall_second as u32);
        self.advance(Tick { seconds: tick.seconds * steps_per_wall_second / rate, ..tick })
    }

    /// Takes this many steps, which may be none, and shows the newest state.
    pub fn take_steps(&mut self, steps: u32) -> Result<()> {
        let tick = self.clock.whole_steps(steps, self.simulation.scene().run.rate);
        self.advance(tick)
    }

    /// The steps that `seek` can reach.
    pub fn reachable_steps(&self) -> RangeInclusive<u32> {
        match self.simulation.playback() {
            Some(playback) => 0..=playback.last_step(&self.scene),
            None => {
                // The keys that are still to come can be reached too.
                let (steps, last_key) = (self.timeline.steps(), self.scene.last_key_time("").unwrap_or(0.0));
                *steps.start()..=self.step_at(last_key).max(*steps.end())
            }
        }
    }

    /// The step that is nearest to a time.
    pub fn step_at(&self, seconds: f32) -> u32 {
        self.simulation.flock().clock.step_at(seconds.into(), self.simulation.scene().run.rate)
    }

    /// Whether the flock is small enough to be rewound.
    pub fn can_rewind(&self) -> bool {
        self.simulation.playback().is_some() || Timeline::can_hold(&self.simulation)
    }

    /// The step that the run is at, or on its way to.
    pub fn position(&self) -> u32 {
        self.seek.map_or(self.simulation.steps(), |seek| seek.step)
    }

    /// The settings of a rewound run at this step, if the user has changed them since.
    pub fn earlier_settings(&self) -> Option<&Scene> {
        let then = self.simulation.scene();
        (!self.timeline.is_at_end(self.simulation.steps()) && Change::between(then, &self.scene).motion).then_some(then)
    }

    pub fn is_seeking(&self) -> bool {
        self.seek.is_some()
    }

    /// Sets off for the reachable step that is nearest to this one. It may take some frames to get there.
    pub fn seek(&mut self, step: u32) -> Result<()> {
        self.simulation.cancel_step();
        let step = step.clamp(*self.reachable_steps().start(), *self.reachable_steps().end());
        if self.simulation.playback().is_some() {
            self.jump_in_file(step)?;
        }
        if let Some(keyframe) = self.timeline.start_toward(self.simulation.steps(), step) {
            self.simulation.set_pointer(keyframe.pointer);
            let change = self.simulation.restore(&keyframe.checkpoint)?;
            self.history.rewind_to(self.simulation.time());
            self.adapt_to(change, self.meshes_for(self.simulation.scene(), change)?);
        }
        (self.seek, self.clock.blend) = (Some(Seek { step, is_cut: true }), 1.0);
        self.advance(Tick::default())
    }

    /// Any step of a track file can be had at once.
    fn jump_in_file(&mut self, step: u32) -> Result<()> {
        self.simulation.play_to(step)?;
        self.history.rewind_to(self.simulation.time());
        self.tracker = Tracker::starting_from(self.tracker.latest.at_rest());
        self.highlight.invalidate();
        Ok(())
    }

    /// Sets off for a later moment, which may lie between two steps, and moves the camera on by `seconds`.
    pub fn play_to(&mut self, moment: f64, seconds: f32) -> Result<()> {
        self.seek = Some(Seek { step: moment.ceil() as u32, is_cut: false });
        self.clock.blend = 1.0 - (moment.ceil() - moment) as f32;
        self.advance(Tick { steps: 0, seconds })
    }

    /// Takes a tick's steps, or goes on with a seek, and moves the camera. In a dense clump one step takes many frames,
    /// and the steps that fall due in the meantime are never made up.
    pub fn advance(&mut self, tick: Tick) -> Result<()> {
        let (now, seek) = (self.simulation.steps(), self.seek.take());
        let work = if self.gpu.is_software() { SEEK_WORK_IN_SOFTWARE } else { SEEK_WORK_ON_A_GPU };
        let most_steps = (work / self.simulation.flock().slots().max(1)).clamp(1, MOST_SEEK_STEPS);
        self.step_to(
            seek.map_or(now.saturating_add(tick.steps), |seek| seek.step.min(now.saturating_add(most_steps))),
        )?;
        let change = self.simulation.take_keyed_change();
        if change != Change::default() {
            self.adapt_to(change, self.meshes());
        }
        self.seek = seek.filter(|seek| self.simulation.steps() < seek.step || self.simulation.is_in_mid_step());

        let is_cut = seek.is_some_and(|seek| seek.is_cut);
        if let Some(sighting) = self.timeline.sighting_at(self.simulation.steps()).filter(|_| is_cut) {
            self.tracker = Tracker::starting_from(sighting.clone());
        }
        if !self.simulation.is_in_mid_step() {
            self.tracker.request(self.simulation.flock());
        }
        let (flock, hunters) = (self.bounds(), self.hunters());
        if let Some(camera) = &mut self.camera {
            let subject = camera.bounds_with(&flock, hunters.iter().map(|hunter| hunter.position));
            if is_cut {
                camera.jump_to(&subject);
            }
            camera.advance(tick.seconds, &subject, self.canvas.size.aspect());
        }
        self.move_camera_as_laid_down();
        Ok(())
    }

    /// Steps toward `last` as far as it can without waiting. A rewound run gets the inputs that it had the first time.
    fn step_to(&mut self, last: u32) -> Result<()> {
        if self.simulation.playback().is_some() {
            return self.play_file_to(last);
        }
        let mut is_held_up = false;
        loop {
            let (now, is_in_mid_step) = (self.simulation.steps(), self.simulation.is_in_mid_step());
            if !is_in_mid_step {
                self.timeline.extend_to(now);
                self.replay_inputs()?;
            }
            if is_held_up || now >= last && !is_in_mid_step {
                return Ok(());
            }
            if !is_in_mid_step && self.timeline.is_at_end(now) {
                self.timeline.keep(&mut self.simulation);
                self.apply_pointer();
            }
            // An unfinished step is counted already, and an input may be due right after it.
            let stop = if is_in_mid_step { Some(now) } else { self.timeline.next_stop(now) };
            let stop = stop.map_or(last, |stop| stop.min(last)).max(now);
            self.simulation.step_without_waiting(stop - now)?;
            self.highlight.invalidate();
            let is_dense = !self.is_known_quick(SearchRange::Neighbors);
            if is_dense {
                self.clock.blend = 1.0;
            }
            is_held_up = is_dense || self.simulation.steps() < stop || self.simulation.is_in_mid_step();
        }
    }

    /// Once its last step has been shown, a track file starts again.
    fn play_file_to(&mut self, step: u32) -> Result<()> {
        let (now, end) = (self.simulation.steps(), *self.reachable_steps().end());
        if step > now && now == end {
            self.jump_in_file(0)?;
        } else if step > now {
            self.simulation.play_to(step.min(end))?;
            self.highlight.invalidate();
        }
        Ok(())
    }

    fn replay_inputs(&mut self) -> Result<()> {
        while let Some(input) = self.timeline.take_input(self.simulation.steps()) {
            match input {
                Input::Edit(scene, bounds) => self.apply(&scene.with_display_of(&self.scene), &bounds, None)?,
                Input::Pointer(pointer) => self.simulation.set_pointer(pointer),
            }
        }
        Ok(())
    }

    fn apply_pointer(&mut self) {
        let pointer = self.pointer.unwrap_or_default();
        if pointer != self.simulation.pointer() {
            self.simulation.set_pointer(pointer);
            self.timeline.record(&self.simulation, Input::Pointer(pointer));
            self.follows_from_seed = false;
        }
    }
}
