//! The recent past of a run: checkpoints on the GPU, and all that the user has done since the oldest. A run repeats
//! exactly, so any step in between is reached by going on from the checkpoint before it.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::tracker::Sighting;
use crate::flock::{FlockBounds, Pointer};
use crate::scene::Scene;
use crate::sim::{Checkpoint, Simulation};

/// In seconds of the run: how much is kept, and the least time from one checkpoint to the next.
const SPAN: f64 = 30.0;
const SHORTEST_INTERVAL: f64 = 0.5;
/// For all the checkpoints together. A larger flock has fewer of them, and takes longer to rewind.
const BUDGET_BYTES: u64 = 256 << 20;
const FEWEST_CHECKPOINTS: u64 = 2;

/// Something that the user did to the run.
#[derive(Clone)]
pub(super) enum Input {
    /// The new scene, and where any added boids start.
    Edit(Box<Scene>, FlockBounds),
    Pointer(Pointer),
}

pub(super) struct Keyframe {
    pub checkpoint: Checkpoint,
    pub pointer: Pointer,
    /// How many inputs the run had had by then.
    inputs_before: usize,
}

impl Keyframe {
    fn step(&self) -> u32 {
        self.checkpoint.header.clock.steps
    }
}

#[derive(Default)]
pub(super) struct Timeline {
    /// Each list is oldest first.
    keyframes: VecDeque<Keyframe>,
    /// Each with the step that it came after.
    inputs: VecDeque<(u32, Input)>,
    sightings: VecDeque<Sighting>,
    /// How many of the run's inputs are no longer kept, and how many have acted on its present state.
    inputs_dropped: usize,
    inputs_applied: usize,
    /// The last step that the run has reached.
    end: u32,
}

impl Timeline {
    /// Whether enough checkpoints of a run fit in the budget for it to be rewound.
    pub fn can_hold(simulation: &Simulation) -> bool {
        BUDGET_BYTES / simulation.checkpoint_bytes() >= FEWEST_CHECKPOINTS
    }

    /// The steps that the run can be taken to.
    pub fn steps(&self) -> RangeInclusive<u32> {
        self.keyframes.front().map_or(self.end, Keyframe::step)..=self.end
    }

    /// Whether a run at this step has caught up with all that it had done before it was rewound.
    pub fn is_at_end(&self, step: u32) -> bool {
        step >= self.end && self.next_input().is_none()
    }

    /// Records that the run has reached a step.
    pub fn extend_to(&mut self, step: u32) {
        self.end = self.end.max(step);
    }

    /// Takes a checkpoint of a run that is at its end, if one is due, and drops what is too old to keep.
    pub fn keep(&mut self, simulation: &mut Simulation) {
        let (now, bytes) = (simulation.time(), simulation.checkpoint_bytes());
        let most = BUDGET_BYTES / bytes;
        let interval = || SHORTEST_INTERVAL.max(SPAN / (most - 1) as f64);
        if most < FEWEST_CHECKPOINTS {
            self.keyframes.clear();
        } else if self.keyframes.back().is_none_or(|last| now - last.checkpoint.time() >= interval()) {
            while self.keyframes.get(1).is_some_and(|second| second.checkpoint.time() <= now - SPAN)
                || self.bytes() + bytes > BUDGET_BYTES
            {
                self.keyframes.pop_front();
            }
            let (pointer, inputs_before) = (simulation.pointer(), self.inputs_applied);
            self.keyframes.push_back(Keyframe { checkpoint: simulation.checkpoint(), pointer, inputs_before });
        }
        let first_needed = self.keyframes.front().map_or(self.inputs_applied, |first| first.inputs_before);
        self.inputs.drain(..first_needed - self.inputs_dropped);
        self.inputs_dropped = first_needed;
        let first_step = *self.steps().start();
        self.sightings.drain(..self.sightings.partition_point(|sighting| sighting.step < first_step));
    }

    fn bytes(&self) -> u64 {
        self.keyframes.iter().map(|keyframe| keyframe.checkpoint.bytes()).sum()
    }

    /// Records an input that has just acted on the run. In a rewound run, all that came after this step is forgotten.
    pub fn record(&mut self, simulation: &Simulation, input: Input) {
        let (step, applied) = (simulation.steps(), self.inputs_applied);
        // A replay would make the edit before those deaths and births, and so could not repeat what followed.
        let can_repeat = !(matches!(input, Input::Edit(..)) && simulation.has_canceled_turnover());
        self.keyframes.retain(|keyframe| can_repeat && keyframe.step() <= step && keyframe.inputs_before <= applied);
        self.sightings.truncate(self.sightings.partition_point(|sighting| sighting.step <= step));
        self.inputs.truncate(applied - self.inputs_dropped);
        self.inputs.push_back((step, input));
        (self.inputs_applied, self.end) = (applied + 1, step);
    }

    fn next_input(&self) -> Option<&(u32, Input)> {
        self.inputs.get(self.inputs_applied - self.inputs_dropped)
    }

    /// The next input that a replay has reached, which the caller must apply.
    pub fn take_input(&mut self, step: u32) -> Option<Input> {
        let (_, input) = self.next_input().filter(|(due, _)| *due <= step)?.clone();
        self.inputs_applied += 1;
        Some(input)
    }

    /// The next step at which a replay must stop, for an input or because it has caught up.
    pub fn next_stop(&self, step: u32) -> Option<u32> {
        self.next_input().map(|(due, _)| *due).or((step < self.end).then_some(self.end))
    }

    /// The keyframe that the caller must restore to get from step `now` to step `target`, unless stepping is quicker.
    pub fn start_toward(&mut self, now: u32, target: u32) -> Option<&Keyframe> {
        let keyframe = self.keyframes.iter().rfind(|keyframe| keyframe.step() <= target)?;
        if (keyframe.step()..=target).contains(&now) {
            return None;
        }
        self.inputs_applied = keyframe.inputs_before;
        Some(keyframe)
    }

    pub fn add_sighting(&mut self, sighting: &Sighting) {
        if self.sightings.back().is_none_or(|last| last.step < sighting.step) {
            self.sightings.push_back(sighting.clone());
        }
    }

    /// The last one up to a step, or else the first.
    pub fn sighting_at(&self, step: u32) -> Option<&Sighting> {
        self.sightings.get(self.sightings.partition_point(|sighting| sighting.step <= step).saturating_sub(1))
    }
}

#[test]
fn the_checkpoints_span_half_a_minute_within_their_budget() {
    let gpu = pollster::block_on(crate::Gpu::new(None)).unwrap();
    for (count, checkpoints) in [(100, 60..=61), (500_000, 7..=8), (2_200_000, 0..=0)] {
        let scene = Scene::from_toml(&format!("rate = 10\nspecies.count = {count}")).unwrap();
        let (mut simulation, mut timeline) = (Simulation::new(&gpu, &scene).unwrap(), Timeline::default());
        for step in 0..=450 {
            // Only the clock moves, since the steps of so many boids would take minutes.
            simulation.indexed.flock.clock.steps = step;
            timeline.extend_to(step);
            timeline.keep(&mut simulation);
            assert!(timeline.bytes() <= BUDGET_BYTES);
        }
        let (kept, span) = (timeline.keyframes.len(), timeline.steps().count() - 1);
        assert!(checkpoints.contains(&kept) && (kept == 0 || (300..350).contains(&span)), "{count}: {kept}, {span}");
    }
}
