//! The history of the measures that the panel plots.

use std::collections::VecDeque;

use crate::error::Result;
use crate::measure::{Measures, Meter};
use crate::sim::Simulation;

/// Measuring costs as much as a few steps, so it is done only this often, in seconds of the run.
const INTERVAL: f64 = 0.5;
const SPAN: f64 = 30.0;
/// Evolution is slow, so its plots are this many times as long.
const EVOLUTION_SPAN_FACTOR: f64 = 8.0;

pub(super) struct MeasureHistory {
    /// The meter is made when first needed, so that the first frame does not wait for its kernels to compile.
    meter: Option<Meter>,
    /// Each time of the run with its measures, oldest first.
    pub entries: VecDeque<(f64, Measures)>,
    requested_at: f64,
    /// How many seconds of the run are kept.
    pub span: f64,
}

impl MeasureHistory {
    pub fn new() -> Self {
        Self { meter: None, entries: VecDeque::new(), requested_at: f64::NEG_INFINITY, span: SPAN }
    }

    /// Has the next update make a new meter and measure at once. The history so far is kept.
    pub fn discard_meter(&mut self) {
        (self.meter, self.requested_at) = (None, f64::NEG_INFINITY);
    }

    /// Forgets all that came after a time, to which the run has been rewound.
    pub fn rewind_to(&mut self, time: f64) {
        self.entries.retain(|(measured_at, _)| *measured_at <= time);
        self.discard_meter();
    }

    /// Takes in measures that have arrived and asks for the next, without waiting. Returns whether another frame is
    /// needed.
    pub fn update(&mut self, simulation: &mut Simulation, paused: bool) -> Result<bool> {
        let meter = self.meter.get_or_insert_with(|| Meter::new(&simulation.indexed));
        let answer = meter.answer()?;
        self.span = if simulation.scene().evolution.enabled { EVOLUTION_SPAN_FACTOR * SPAN } else { SPAN };
        if let Some(mut measures) = answer {
            // The animals of a track file steered by none that are known.
            measures.neighbors.take_if(|_| simulation.playback().is_some());
            self.entries.push_back((self.requested_at, measures));
            self.entries.retain(|(time, _)| *time >= self.requested_at - self.span);
        }
        let age = simulation.time() - self.requested_at;
        let interval = if paused { 0.0 } else { INTERVAL * f64::from(simulation.scene().look.tempo.max(1.0)) };
        if !meter.is_busy() && age > interval {
            // Sorting the newest state would overwrite the one before it, which frames are drawn from. So the spacing
            // and the groups are of that earlier state.
            meter.request(&mut simulation.indexed.search_drawn()?)?;
            self.requested_at = simulation.time();
        }
        Ok(answer.is_some() || meter.is_busy())
    }

    pub fn newest(&self) -> Option<&Measures> {
        self.entries.back().map(|(_, measures)| measures)
    }
}
