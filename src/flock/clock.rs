//! How far a run has got.

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Clock {
    /// Taken since the warm-up.
    pub steps: u32,
    /// Taken in the warm-up, or in all of them if there were several.
    pub warmup_steps: u32,
    /// While it is true, the predators stay away and the goals wait.
    #[serde(skip)]
    pub is_warming_up: bool,
    /// If the rate has changed: the true time, less what the steps so far would take at the present rate.
    pub time_shift: f64,
}

impl Clock {
    /// Seconds since the warm-up.
    pub fn time(&self, rate: u32) -> f64 {
        f64::from(self.steps) / f64::from(rate) + self.time_shift
    }

    /// The step that is nearest to a time.
    pub fn step_at(&self, seconds: f64, rate: u32) -> u32 {
        ((seconds - self.time_shift) * f64::from(rate)).round() as u32
    }

    /// Seconds in all, the warm-up included.
    pub fn total_time(&self, rate: u32) -> f64 {
        self.time(rate) + f64::from(self.warmup_steps) / f64::from(rate)
    }

    /// Steps in all, as the GPU counts them.
    pub fn total_steps(&self) -> u32 {
        self.warmup_steps.wrapping_add(self.steps)
    }

    /// Keeps the time as it is, when the rate changes.
    pub fn change_rate(&mut self, old_rate: u32, new_rate: u32) {
        self.time_shift += self.time(old_rate) - self.time(new_rate);
    }

    /// Makes the present step 0.
    pub fn end_warmup(&mut self) {
        self.warmup_steps = self.warmup_steps.saturating_add(self.steps);
        (self.steps, self.is_warming_up) = (0, false);
    }
}
