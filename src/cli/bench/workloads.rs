//! The standard flocks that `stormo bench` times.

use crate::error::Result;
use crate::scene::Scene;

const EVEN: &str = include_str!("../../../assets/workloads/even.toml");
const CLUMPS: &str = include_str!("../../../assets/workloads/clumps.toml");

/// The seconds that a built-in scene gets to settle, and then the seconds that its predator gets to reach the flock.
pub const SETTLING_SECONDS: f64 = 5.0;
pub const APPROACH_SECONDS: f64 = 2.0;

#[derive(Clone, Copy)]
enum Source {
    /// A scene's text, and the neighbor rule for all its species.
    Points(&'static str, &'static str),
    BuiltIn(&'static str),
}

#[derive(Clone, Copy)]
pub struct Workload {
    pub name: &'static str,
    source: Source,
}

impl Workload {
    pub const ALL: [Self; 6] = [
        Self { name: "even-radius", source: Source::Points(EVEN, "radius") },
        Self { name: "even-nearest", source: Source::Points(EVEN, "nearest") },
        Self { name: "clumps-radius", source: Source::Points(CLUMPS, "radius") },
        Self { name: "clumps-nearest", source: Source::Points(CLUMPS, "nearest") },
        Self { name: "fish-hunted", source: Source::BuiltIn("fish") },
        Self { name: "starlings-hunted", source: Source::BuiltIn("starlings") },
    ];

    /// Whether it is a real scene, which is settled, hunted and drawn.
    pub fn is_real(self) -> bool {
        matches!(self.source, Source::BuiltIn(_))
    }

    pub fn scene(self) -> Result<Scene> {
        let (mut scene, key, value) = match self.source {
            Source::Points(toml, rule) => (Scene::from_toml(toml)?, "species.neighbors", rule),
            Source::BuiltIn(name) => (Scene::built_in(name)?, "predator.enabled", "true"),
        };
        scene.set(key, value).map(|()| scene)
    }
}
