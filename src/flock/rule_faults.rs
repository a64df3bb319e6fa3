//! Says what has gone wrong in a scene's own rules as it ran.

use crate::scene::Rule;
use crate::shaders::flock::bounds::{ENDLESS, FlockBounds, NOT_FINITE};
use crate::shaders::user_rule::{TURNS_PER_BOID, TURNS_PER_NEIGHBOR};

impl FlockBounds {
    fn names_with<'a>(&self, fault: u32, rules: &'a [Rule]) -> impl Iterator<Item = &'a str> + use<'a> {
        let faults = self.rule_faults >> fault;
        rules.iter().enumerate().filter(move |(index, _)| faults >> index & 1 != 0).map(|(_, rule)| rule.name.as_str())
    }

    /// A message for each rule that has given a result that was not finite.
    pub fn dropped_results(&self, rules: &[Rule]) -> Vec<String> {
        let message = |name: &str| {
            format!(
                "the rule `{name}` gave a result that is not finite, which was dropped; look for a division by zero, \
                 as when a boid has no neighbors, or a `normalize` of zero"
            )
        };
        self.names_with(NOT_FINITE, rules).map(message).collect()
    }

    /// A message for each rule that has run out of turns for its loops.
    pub fn endless_loops(&self, rules: &[Rule]) -> Vec<String> {
        let message = |name: &str| {
            format!(
                "a loop in the rule `{name}` does not end in time; in a step, its loops may take {TURNS_PER_BOID} \
                 turns for a boid, and {TURNS_PER_NEIGHBOR} more for each neighbor"
            )
        };
        self.names_with(ENDLESS, rules).map(message).collect()
    }
}
