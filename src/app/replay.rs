//! Keeps track of whether a scene file alone can make the run on screen again.

use crate::scene::{Predator, Scene};
use crate::sim::Change;

/// The predators' times that give the run so far from its seed, or `None` once nothing does.
pub(super) struct Replay(Option<Vec<Predator>>);

impl Replay {
    pub fn new(scene: &Scene, starts_from_seed: bool) -> Self {
        Self(starts_from_seed.then(|| scene.predators.clone()))
    }

    pub fn predators(&self) -> Option<&[Predator]> {
        self.0.as_deref()
    }

    /// For something that no scene can say.
    pub fn give_up(&mut self) {
        self.0 = None;
    }

    /// Takes in a change of settings made after `steps` steps. A scene can say when a hunter comes and goes, but once.
    pub fn note(&mut self, before: &Scene, after: &Scene, steps: u32) {
        if Change::between(before, after).motion {
            self.give_up();
        }
        if before.predators == after.predators {
            return;
        }
        let next_step = (steps + 1) as f32 / after.run.rate as f32;
        let switched = |(so_far, now): (Predator, &Predator)| match (so_far.enabled, now.enabled) {
            (false, _) => {
                Some(Predator { start: if now.enabled { next_step.max(now.start) } else { now.start }, ..now.clone() })
            }
            (true, false) if so_far.start >= next_step => Some(now.clone()),
            (true, false) => Some(Predator { stop: Some(so_far.stop.unwrap_or(next_step).min(next_step)), ..so_far }),
            (true, true) => None,
        };
        self.0 = self.0.take().and_then(|so_far| so_far.into_iter().zip(&after.predators).map(switched).collect());
    }
}

#[test]
fn a_hunter_switched_on_and_off_is_replayed_by_its_times() {
    use crate::{Gpu, Simulation};
    let gpu = pollster::block_on(Gpu::new(None)).unwrap();
    let mut scene = Scene::built_in("fish").unwrap();
    scene.set_count(200).unwrap();
    let (mut live, mut replay) = (Simulation::new(&gpu, &scene).unwrap(), Replay::new(&scene, true));
    let mut switch = |live: &mut Simulation, replay: &mut Replay| {
        let before = scene.clone();
        scene.predators[0].enabled ^= true;
        replay.note(&before, &scene, live.steps());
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
