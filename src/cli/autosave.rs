//! `run --save`: writes checkpoints as a run goes, and when it ends or is stopped.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::tell;
use crate::error::{Error, Result};
use crate::io::{Target, quoted_path};
use crate::sim::Simulation;

pub(super) struct Autosave {
    target: Target,
    interval: Duration,
    last_save: Cell<Instant>,
}

impl Autosave {
    pub fn new(target: Target, seconds: f64) -> Self {
        Self { target, interval: Duration::from_secs_f64(seconds), last_save: Cell::new(Instant::now()) }
    }

    /// A checkpoint cannot hold a warm-up that is under way, so none is due during one.
    pub fn save_if_due(&self, simulation: &mut Simulation) -> Result<()> {
        if self.last_save.get().elapsed() >= self.interval && !simulation.flock().clock.is_warming_up {
            simulation.request_checkpoint().save(&self.target)?;
            self.last_save.set(Instant::now());
        }
        Ok(())
    }

    /// Saves a run that has ended with `outcome`, unless its state cannot be trusted.
    pub fn finish(&self, simulation: &mut Simulation, outcome: &Result<()>) -> Result<()> {
        if matches!(outcome, Err(Error::Gpu(_) | Error::Input(_))) {
            return Ok(());
        }
        if simulation.flock().clock.is_warming_up {
            tell("stopped in the warm-up, so no checkpoint is written");
            return Ok(());
        }
        simulation.request_checkpoint().save(&self.target)?;
        if let Some(path) = self.target.path() {
            tell(&format!("step {} is saved; --resume {} goes on from it", simulation.steps(), quoted_path(path)));
        }
        Ok(())
    }
}
