//! Takes steps under a progress bar, which shows on standard error if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::autosave::Autosave;
use crate::error::Result;
use crate::sim::Simulation;

/// Boid-steps between updates of the bar: about a second of a software adapter's time.
const WORK_PER_UPDATE: u32 = 2_000_000;

pub(super) struct Progress {
    bar: ProgressBar,
    /// It is given the chance to save between steps.
    pub autosave: Option<Autosave>,
}

impl Progress {
    pub fn new(steps: u32) -> Self {
        Self::of(steps.into(), "simulating", "steps")
    }

    pub fn of(length: u64, work: &'static str, units: &str) -> Self {
        let template = format!("{{msg:10}} {{wide_bar}} {{human_pos}}/{{human_len}} {units}, {{eta}} left");
        let bar = ProgressBar::new(length).with_style(ProgressStyle::with_template(&template).expect("it is valid"));
        Self { bar: bar.with_message(work).with_finish(ProgressFinish::AndClear), autosave: None }
    }

    /// Names the work that begins. With no terminal there is no bar, so it prints a line for a job scheduler's log.
    pub fn announce(&self, work: &str, details: &str) {
        self.bar.set_message(work.to_owned());
        if self.bar.is_hidden() {
            super::tell(&format!("{work}: {details}"));
        }
    }

    pub fn warm_up(&self, simulation: &mut Simulation, steps: u32) -> Result<()> {
        let work = self.bar.message();
        if steps > 0 {
            self.bar.set_message("warming up");
            simulation.warm_up_by(|simulation| self.step(simulation, steps))?;
        }
        self.bar.set_message(work);
        Ok(())
    }

    pub fn step(&self, simulation: &mut Simulation, steps: u32) -> Result<()> {
        let batch = (WORK_PER_UPDATE / simulation.scene().count().max(1)).clamp(4, 256);
        for first in (0..steps).step_by(batch as usize) {
            let steps = batch.min(steps - first);
            simulation.step(steps)?;
            simulation.wait()?;
            self.count(steps);
            self.save_if_due(simulation)?;
        }
        Ok(())
    }

    pub fn save_if_due(&self, simulation: &mut Simulation) -> Result<()> {
        self.autosave.as_ref().map_or(Ok(()), |autosave| autosave.save_if_due(simulation))
    }

    pub fn count(&self, steps: u32) {
        self.bar.inc(steps.into());
    }
}
