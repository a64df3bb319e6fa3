//! Each rule in a sentence, with a scene that shows what it does.

use std::path::Path;

use super::source::Source;
use crate::scene::{Overrides, Scene, link};

pub(super) struct Experiment {
    pub name: &'static str,
    pub rule: &'static str,
    /// What has been set up, and what to watch.
    pub trial: &'static str,
    /// The text of a scene file.
    scene: &'static str,
    /// Whether it is run under both rules for neighbors, one after the other.
    pub compares_rules: bool,
}

impl Experiment {
    /// An experiment is a link, and so leaves the user's edits of the scene that it is based on alone.
    pub fn source(&self) -> Source {
        Source::file(Path::new(&(self.name.to_owned() + &link::fragment(self.scene.as_bytes()))), Overrides::default())
    }

    /// The built-in scene that it makes changes to.
    pub fn base(&self) -> Scene {
        let table: toml::Table = self.scene.parse().expect("an experiment is TOML");
        table["base"].as_str().and_then(|name| Scene::built_in(name).ok()).expect("an experiment names its base")
    }

    pub fn index_of(source: &Source) -> Option<usize> {
        EXPERIMENTS.iter().position(|experiment| !source.reopens_as_left() && experiment.name == source.name)
    }
}

pub(super) const EXPERIMENTS: &[Experiment] = &[
    Experiment {
        name: "Separation",
        rule: "Steer away from boids that are close.",
        trial: "With separation alone, they scatter and keep apart.",
        scene: "base = 'sandbox'\nspecies = { alignment = 0, cohesion = 0 }",
        compares_rules: false,
    },
    Experiment {
        name: "Alignment",
        rule: "Match the neighbors' velocity.",
        trial: "With alignment alone, all come to fly one way, with no leader.",
        scene: "base = 'sandbox'\nspecies = { separation = 0, cohesion = 0 }",
        compares_rules: false,
    },
    Experiment {
        name: "Cohesion",
        rule: "Steer toward the neighbors.",
        trial: "With cohesion alone, they swirl in tight balls.",
        scene: "base = 'sandbox'\nspecies = { separation = 0, alignment = 0 }",
        compares_rules: false,
    },
    Experiment {
        name: "Why seven",
        rule: "A starling heeds its 7 nearest, however far off they are.",
        trial: "One attack, under each rule in turn. Scattered birds lose all who are beyond a radius, but never their 7 nearest.",
        scene: include_str!("../../assets/why-seven.toml"),
        compares_rules: true,
    },
    Experiment {
        name: "View radius",
        rule: "A boid reacts only to those this near.",
        trial: "With a radius of 0.8 m, there are many small flocks. With 12 m, there is one.",
        scene: "base = 'sandbox'\nspecies.radius = 0.8",
        compares_rules: false,
    },
    Experiment {
        name: "Field of view",
        rule: "A boid is blind behind.",
        trial: "With a view of 90°, flocks draw out into files.",
        scene: "base = 'sandbox'\nspecies.fov = 90",
        compares_rules: false,
    },
    Experiment {
        name: "Far sight",
        rule: "Keep to the flock that is seen beyond the neighbors.",
        trial: "With no far sight, the sheets dissolve into a loose cloud.",
        scene: "base = 'starlings'\nspecies.far_sight = 0",
        compares_rules: false,
    },
    Experiment {
        name: "Wandering",
        rule: "Steer a little at random.",
        trial: "With forty times as much, the order falls.",
        scene: "base = 'sandbox'\nspecies.jitter = 40",
        compares_rules: false,
    },
    Experiment {
        name: "Fleeing",
        rule: "Dart away from a predator, and close in behind it.",
        trial: "Trails burn where the fish fled from the shark.",
        scene: "base = 'fish'\npredator.enabled = true\nlook.trails = 2",
        compares_rules: false,
    },
    Experiment {
        name: "Dodging",
        rule: "Steer round an obstacle in good time.",
        trial: "With no dodging, they hit the rocks and slide off.",
        scene: "base = 'obstacles'\nspecies.dodge = 0",
        compares_rules: false,
    },
    Experiment {
        name: "Cruising",
        rule: "Return to a usual speed.",
        trial: "With no cruising, the colors show that scared boids stay fast.",
        scene: "base = 'sandbox'\nspecies.cruise = 0\npredator.enabled = true\nlook.color_by = 'speed'",
        compares_rules: false,
    },
    Experiment {
        name: "Keeping level",
        rule: "Keep from climbing and diving.",
        trial: "With eight times as much, the school is flatter.",
        scene: "base = 'fish'\nspecies.level = 8",
        compares_rules: false,
    },
    Experiment {
        name: "Homing",
        rule: "Drift to the world's middle.",
        trial: "With a quarter as much, the swarm widens.",
        scene: "base = 'gnats'\nspecies.home = 0.15",
        compares_rules: false,
    },
    Experiment {
        name: "Turns",
        rule: "Start a turn at the edge, or follow a neighbor's.",
        trial: "With no turns, the wheeling stops.",
        scene: "base = 'starlings'\nspecies.turn = 0",
        compares_rules: false,
    },
    Experiment {
        name: "Startles",
        rule: "Pass a startle on to the neighbors.",
        trial: "Dark bands run away from the falcon, as the birds roll in turn.",
        scene: "base = 'starlings'\nspecies.turn = 0\npredator.enabled = true",
        compares_rules: false,
    },
    Experiment {
        name: "Goals",
        rule: "Make for a point, which may move along a path.",
        trial: "Drag the path's rings to lead the flock.",
        scene: "base = 'migration'",
        compares_rules: false,
    },
    Experiment {
        name: "Flow",
        rule: "Be carried by the water, and perhaps head with it.",
        trial: "With a weight below 0, they face upstream.",
        scene: "base = 'current'\nspecies.flow = -1",
        compares_rules: false,
    },
    Experiment {
        name: "Smell",
        rule: "Flee from what the frightened release.",
        trial: "With no sense of smell, only those by the shark take fright.",
        scene: "base = 'panic'\nspecies.smell = 0",
        compares_rules: false,
    },
    Experiment {
        name: "Leaders",
        rule: "Follow one that breaks away from the edge.",
        trial: "With no leaders, the sudden turns stop.",
        scene: "base = 'leaders'\nspecies.leadership = 0",
        compares_rules: false,
    },
    Experiment {
        name: "Precedence",
        rule: "Serve the most pressing rule first, rather than sum them all.",
        trial: "The bars show which rules a crowded boid leaves out.",
        scene: "base = 'sandbox'\nspecies = { combine = 'precedence', max_force = 15 }\nlook.highlight = 5",
        compares_rules: false,
    },
    Experiment {
        name: "Group limit",
        rule: "Split a group that has grown too large.",
        trial: "With a limit of 20, the flocks stay tiny.",
        scene: "base = 'small-flocks'\nspecies.group_limit = 20",
        compares_rules: false,
    },
    Experiment {
        name: "Evolution",
        rule: "Survivors pass on their own weights.",
        trial: "The mean weight of fleeing rises. Switch the sharks off, and it stops.",
        scene: "base = 'evolution'",
        compares_rules: false,
    },
    Experiment {
        name: "Milling",
        rule: "Refuse to move out of the flock.",
        trial: "With no turns either, in time the school circles on the spot.",
        scene: "base = 'fish'\nspecies = { shelter = 3, turn = 0 }",
        compares_rules: false,
    },
];
