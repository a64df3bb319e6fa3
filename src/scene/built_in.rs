use super::Scene;
use crate::error::{Error, Result, suggest};

pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub about: &'static str,
    toml: &'static str,
}

pub(crate) const BUILT_IN: [BuiltIn; 3] = [
    BuiltIn {
        name: "fish",
        about: "a school of sardines in open water, and a shark",
        toml: include_str!("../../assets/scenes/fish.toml"),
    },
    BuiltIn {
        name: "starlings",
        about: "a flock of starlings over their roost at dusk, and a falcon",
        toml: include_str!("../../assets/scenes/starlings.toml"),
    },
    BuiltIn {
        name: "bait-ball",
        about: "sardines that mill in a ball, and a shark that cuts through it",
        toml: include_str!("../../assets/scenes/bait-ball.toml"),
    },
];

impl Scene {
    /// One of the scenes that `stormo scenes` lists.
    pub fn built_in(name: &str) -> Result<Self> {
        let Some(built_in) = BUILT_IN.iter().find(|built_in| built_in.name.eq_ignore_ascii_case(name)) else {
            let names = BUILT_IN.map(|built_in| built_in.name);
            return Err(Error::Input(format!("no built-in scene is named `{name}`; {}", suggest(name, &names))));
        };
        Ok(Self { count_given: false, ..Self::from_toml(built_in.toml)? })
    }
}
