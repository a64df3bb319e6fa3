//! The scenes that come with Stormo.

use super::Scene;
use crate::error::{Error, Result};
use crate::message::suggest;

pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub about: &'static str,
    toml: &'static str,
}

macro_rules! built_in {
    ($($name:literal: $about:literal,)+) => {
        [$(BuiltIn { name: $name, about: $about, toml: include_str!(concat!("../../assets/scenes/", $name, ".toml")) }),+]
    };
}

pub(crate) const BUILT_IN: [BuiltIn; 28] = built_in! {
    "fish": "a school of sardines in open water, and a shark",
    "starlings": "a flock of starlings over their roost at dusk, and a falcon",
    "bait-ball": "sardines that mill in a ball, and a shark that cuts through it",
    "sandbox": "the three classic rules, in a flat world that wraps round",
    "two-species": "two kinds, born mixed, that sort themselves out",
    "obstacles": "a school that parts round rocks and joins again",
    "gnats": "a swarm that stays together with no common heading",
    "streams": "a narrow view makes files that follow their leaders",
    "escape": "trails paint the flight from a falcon",
    "migration": "starlings that follow a goal along a path",
    "current": "a school that drifts with a current and circles two vortices",
    "panic": "fear that spreads by smell, far beyond the shark",
    "leaders": "birds at the edge break away, and the flock follows",
    "small-flocks": "groups that split when they grow past a limit",
    "evolution": "sharks that eat breed a flock that flees",
    "tower": "starlings that part round a bell tower",
    "tank": "sardines that circle in a ring-shaped tank",
    "roost": "starlings that settle on a field and a barn, and burst up from a falcon",
    "bats": "bats that stream out of a cave at dusk",
    "herd": "wildebeest that run over hills, and two lions",
    "logo": "starlings that pour in, form a word, and burst from a falcon",
    "vicsek": "Vicsek's particles, which fall into line when the noise is low",
    "couzin": "Couzin's three zones, which make a swarm, a torus or a parallel group",
    "cucker-smale": "Cucker and Smale's birds, which all come to one velocity",
    "mill": "D'Orsogna's particles, which circle at a speed of their own",
    "crowd": "Helbing's crowd, which leaves a room by one door",
    "drones": "drones that flock inside a fence, by late and noisy reports",
    "optimize": "a particle swarm that finds the lowest point of Rastrigin's function",
};

impl BuiltIn {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_IN.iter().find(|built_in| built_in.name.eq_ignore_ascii_case(name))
    }
}

impl Scene {
    /// The names that `stormo scenes` lists.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|built_in| built_in.name)
    }

    /// One of the scenes that `stormo scenes` lists.
    pub fn built_in(name: &str) -> Result<Self> {
        let Some(built_in) = BuiltIn::named(name) else {
            let names = BUILT_IN.map(|built_in| built_in.name);
            return Err(Error::scene(format!("no built-in scene is named `{name}`; {}", suggest(name, &names))));
        };
        Self::from_toml(built_in.toml)
    }
}

/// These numbers are requirements of the project, and are not to be tuned.
#[test]
fn fish_see_300_degrees_and_starlings_270_and_all_count_7_nearest() {
    use super::{Body, Neighbors};
    let mut held = Vec::new();
    for BuiltIn { name, .. } in BUILT_IN {
        for species in Scene::built_in(name).unwrap().species {
            assert_eq!(species.nearest, 7, "{name}");
            // A gnat only borrows a starling's body.
            let expected = match species.body {
                Body::Fish => (300.0, Neighbors::Radius),
                Body::Starling if species.name != "gnat" => (270.0, Neighbors::Nearest),
                _ => continue,
            };
            assert_eq!((species.fov, species.neighbors), expected, "{name}");
            held.push(name);
        }
    }
    assert_eq!(
        held,
        [
            "fish",
            "starlings",
            "bait-ball",
            "obstacles",
            "escape",
            "migration",
            "leaders",
            "tower",
            "tank",
            "roost",
            "logo"
        ]
    );
}

#[test]
fn every_animal_is_drawn_at_life_size() {
    for BuiltIn { name, .. } in BUILT_IN {
        let look = Scene::built_in(name).unwrap().look;
        assert_eq!([look.boid_size, look.predator_size], [1.0; 2], "{name}");
    }
}
