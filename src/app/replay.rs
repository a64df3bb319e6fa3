//! Tracks whether a saved scene file could reproduce the run on screen from its seed.
//!
//! Most edits during a run make that impossible, because a scene holds one value of each setting for the whole run.
//! Switching a predator on or off is the exception, because a scene can give each predator one `start` time and one
//! `stop` time.

use crate::scene::{Predator, Scene};
use crate::sim::Change;

pub(super) struct Replay {
    /// The predators, with `start` and `stop` set to when the user switched them on and off. It is `None` once no
    /// scene can reproduce the run.
    predators: Option<Vec<Predator>>,
}

impl Replay {
    pub fn new(scene: &Scene, starts_from_seed: bool) -> Self {
        Self { predators: starts_from_seed.then(|| scene.predators.clone()) }
    }

    /// The predators to put in the present scene so that it reproduces the run, if that is still possible.
    pub fn predators(&self) -> Option<&[Predator]> {
        self.predators.as_deref()
    }

    /// Records that something has affected the run that a scene cannot describe, such as the pointer.
    pub fn give_up(&mut self) {
        self.predators = None;
    }

    /// Records an edit that was made after `steps` steps.
    pub fn record_edit(&mut self, before: &Scene, after: &Scene, steps: u32) {
        if Change::between(before, after).motion {
            self.give_up();
        }
        if before.predators == after.predators {
            return;
        }
        let Some(recorded) = self.predators.take() else { return };
        let edit_time = (steps + 1) as f32 / after.run.rate as f32;
        let pairs = recorded.into_iter().zip(&after.predators);
        self.predators = pairs.map(|(recorded, edited)| with_edit(recorded, edited, edit_time)).collect();
    }
}

/// A predator that acts as `recorded` does before `edit_time` and as `edited` does from then on, if there can be one.
/// `edit_time` is the time of the first step after the edit.
fn with_edit(recorded: Predator, edited: &Predator, edit_time: f32) -> Option<Predator> {
    match (recorded.enabled, edited.enabled) {
        (false, false) => Some(edited.clone()),
        // The predator has been switched on, so it cannot have entered before the edit.
        (false, true) => Some(Predator { start: edit_time.max(edited.start), ..edited.clone() }),
        // The predator has been switched off before it entered, so it has had no effect.
        (true, false) if recorded.start >= edit_time => Some(edited.clone()),
        // The predator has been switched off, so it leaves now unless it has left already.
        (true, false) => Some(Predator { stop: Some(recorded.stop.unwrap_or(edit_time).min(edit_time)), ..recorded }),
        // The predator may have been given other times or a second visit, which one `start` and `stop` cannot express.
        (true, true) => None,
    }
}

#[test]
fn a_predator_switched_on_and_off_is_replayed_by_its_times() {
    use crate::{Gpu, Simulation};
    let gpu = pollster::block_on(Gpu::new(None)).unwrap();
    let mut scene = Scene::built_in("fish").unwrap();
    scene.set_count(200).unwrap();
    let (mut live, mut replay) = (Simulation::new(&gpu, &scene).unwrap(), Replay::new(&scene, true));
    let mut switch = |live: &mut Simulation, replay: &mut Replay| {
        let before = scene.clone();
        scene.predators[0].enabled ^= true;
        replay.record_edit(&before, &scene, live.steps());
        live.edit(&scene, &Default::default()).unwrap();
    };
    for steps in [7, 100] {
        live.step(steps).unwrap();
        switch(&mut live, &mut replay);
    }
    live.step(10).unwrap();
    let saved = Scene { predators: replay.predators().unwrap().into(), ..live.scene().clone() };
    let mut again = Simulation::new(&gpu, &Scene::from_toml(&saved.to_toml()).unwrap()).unwrap();
    again.step(117).unwrap();
    assert_eq!(live.predators().unwrap().len(), 1);
    assert!((again.boids().unwrap(), again.predators().unwrap()) == (live.boids().unwrap(), live.predators().unwrap()));
    switch(&mut live, &mut replay);
    assert!(replay.predators().is_none());
}
