//! Which keys can change a run's measures, given the others.

use super::{
    Camera, Edges, Evolution, Flow, Ground, Look, Moves, Neighbors, Pheromone, Predator, Scene, Section, Species,
    Start, Steering, World,
};
use crate::shaders::user_rule::settings_read;

/// Puts keys back to their defaults.
fn reset<S: Section>(section: &mut S, keys: &str) {
    let default = S::default();
    for key in keys.split_whitespace() {
        (S::setting(key).expect("the key is declared").copy)(section, &default);
    }
}

impl Scene {
    /// Whether two scenes differ only in keys that cannot change their measures, such as the speed of a predator that
    /// is not enabled.
    pub fn runs_like(&self, other: &Self) -> bool {
        self.without_unused_keys() == other.without_unused_keys()
    }

    /// The same run, with each key that cannot change its measures at its default.
    pub(crate) fn without_unused_keys(&self) -> Self {
        let mut scene = Self { camera: Camera::default(), look: Look::default(), ..self.clone() };
        // A key may turn on what any setting is for.
        scene.keys = self.keys_with_display_of(&Self::default());
        if !scene.keys.is_empty() {
            return scene;
        }
        for predator in &mut scene.predators {
            match (predator.enabled, predator.steered) {
                (false, _) => *predator = Predator::default(),
                (true, false) => reset(predator, "course"),
                (true, true) => reset(predator, "attack overshoot shadow"),
            }
        }
        if !self.pheromone.enabled {
            scene.pheromone = Pheromone::default();
        }
        if !self.evolution.enabled {
            scene.evolution = Evolution::default();
        }
        if self.flow.turbulence == 0.0 && self.flow.gusts == 0.0 {
            scene.flow = Flow { current: self.flow.current, ..Flow::default() };
        }
        let is_scattered = self.species.iter().any(|species| species.start == Start::Scattered);
        if !self.ground.is_hilly() {
            scene.ground.relief = Ground::default().relief;
        }
        let spans_world = self.pheromone.enabled || is_scattered || self.ground.is_hilly() || self.has_landing();
        if self.world.edges == Edges::Open && !spans_world {
            scene.world.size = World::default().size;
        }
        for rule in &mut scene.rules {
            let read = settings_read(&rule.code.0);
            // Code can also copy all of `settings`, and read them under another name.
            if read.len() == rule.code.0.matches("settings").count() {
                rule.settings.0.retain(|(name, _)| read.contains(&name.as_str()));
            }
        }
        for species in &mut scene.species {
            for (_, keys) in self.unused_keys(species).into_iter().filter(|(is_unused, _)| *is_unused) {
                reset(species, keys);
            }
        }
        scene
    }

    /// Groups of a species' keys, each with whether the scene's other settings leave those keys with no effect.
    fn unused_keys(&self, species: &Species) -> Vec<(bool, &'static str)> {
        let has_no_predators = !self.has_predators();
        vec![
            (true, "name color forward animation stroke_rate"),
            (
                species.law == Steering::None && !self.evolution.enabled,
                "max_force max_acceleration inertia sink personal_space separation alignment cohesion far_sight shelter \
                 turn level cruise jitter flee alarm regroup dodge home height spacing spread room headway \
                 separation_gain alignment_gain cohesion_gain jitter_gain jitter_period foresight combine goal carry \
                 flow smell leadership group_limit land",
            ),
            (species.neighbors == Neighbors::Nearest, "radius"),
            (species.neighbors == Neighbors::Radius, "nearest"),
            (species.jitter == 0.0, "jitter_gain jitter_period"),
            (species.separation == 0.0, "separation_gain room"),
            (species.alignment == 0.0, "alignment_gain"),
            (species.cohesion == 0.0, "cohesion_gain"),
            (species.turn == 0.0, "turn_duration turn_interval turn_delay height_swing"),
            (species.far_sight == 0.0, "far_radius far_range sheet_gain sheet_density far_alignment rejoin_gain"),
            (species.turn == 0.0 && species.leadership == 0.0, "turn_gain turn_angle"),
            (species.leadership == 0.0, "lead_duration lead_interval lead_dash"),
            (has_no_predators, "regroup alarm smell"),
            (has_no_predators && !self.evolution.enabled, "flee"),
            (
                has_no_predators || species.alarm + species.land == 0.0,
                "alarm_burst alarm_swerve alarm_duration alarm_pulses alarm_delay alarm_life",
            ),
            (!self.pheromone.enabled, "smell"),
            (self.obstacles.is_empty() && !self.has_ground(), "dodge foresight"),
            (species.moves == Moves::Free, "max_slope"),
            (species.moves == Moves::Ground, "level height height_swing sink inertia carry"),
            (species.land == 0.0, "flight_time rest_time"),
            (species.start != Start::Source, "source_rate source_radius source_direction"),
            (species.start == Start::Source, "start_density"),
            (self.goals.is_empty(), "goal"),
            (!self.has_flow(), "carry flow"),
            (self.world.edges != Edges::Steer, "home height height_swing"),
            (self.world.is_flat(), "level height height_swing sink"),
            (species.start == Start::Scattered, "start_center start_density"),
        ]
    }
}

#[test]
fn unused_keys_change_no_boid() {
    use crate::{Gpu, Simulation};
    let gpu = pollster::block_on(Gpu::new(None)).unwrap();
    let numbers = "radius=0.77 nearest=5 jitter_gain=0.9 turn_gain=3 turn_angle=33 turn_duration=0.2 turn_interval=0.1 \
                   turn_delay=0.05 lead_duration=0.3 lead_interval=0.1 lead_dash=0.9 regroup=3 smell=3 flee=3 \
                   alarm_burst=9 alarm_life=0.3 dodge=3 foresight=3 goal=3 carry=0.3 flow=3 home=3 height=3 level=3 \
                   far_range=3 rejoin_gain=2 height_swing=0.9";
    for name in ["fish", "starlings", "sandbox", "leaders", "panic"] {
        let mut scene = Scene::built_in(name).unwrap();
        scene.share_count(60);
        for (key, value) in numbers.split_whitespace().filter_map(|word| word.split_once('=')) {
            scene.set(&format!("species.{key}"), value).unwrap();
        }
        let [whole, bare] = [&scene, &scene.without_unused_keys()].map(|scene| {
            let mut simulation = Simulation::new(&gpu, scene).unwrap();
            simulation.step(40).and_then(|()| simulation.boids()).unwrap()
        });
        assert!(whole == bare && scene != scene.without_unused_keys(), "{name}");
    }
}
