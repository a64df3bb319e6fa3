//! The few facts about a scene that its kernels are compiled for. Any other setting changes with no compiling.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::gpu::PipelineSpec;
use crate::law::Law;
use crate::scene::{Combine, Neighbors, Scene, Steering};
use crate::shaders::common::math::FLAT;
use crate::shaders::flock::goal_shape::GOAL_SHAPES;
use crate::shaders::flock::ground::{GROUND, HILLS};
use crate::shaders::flock::nearby::{MANY_OBSTACLES, SOLIDS};
use crate::shaders::flock::params::{ANY_LAW, ANY_LAWLESS, FAR_SIGHT, LANDING, OPTIONAL_FEATURES};
use crate::shaders::flock::solids::MESH_SOLIDS;
use crate::shaders::flock::walk::WALKERS;
use crate::shaders::flock::wrap::WRAP;
use crate::shaders::search::walk_ball::ANY_NEAREST;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Variant {
    pub wraps: bool,
    pub is_flat: bool,
    /// Whether any species follows its nearest neighbors.
    pub any_nearest: bool,
    has_far_sight: bool,
    has_solids: bool,
    has_mesh_solids: bool,
    has_many_obstacles: bool,
    has_ground: bool,
    has_hills: bool,
    has_walkers: bool,
    has_landing: bool,
    has_goal_shapes: bool,
    any_law: bool,
    any_lawless: bool,
    /// A hash of the code of the scene's own rules, and of their settings' names.
    user_code: u64,
    /// Whether it uses anything else that is off by default.
    has_optional_features: bool,
}

impl Variant {
    pub fn new(scene: &Scene) -> Self {
        let has_precedence = scene.species.iter().any(|species| species.combine == Combine::Precedence);
        let mut user_code = DefaultHasher::new();
        for rule in &scene.rules {
            (&rule.code.0, rule.settings.names()).hash(&mut user_code);
        }
        Self {
            any_law: scene.has_law(Steering::Flock),
            any_lawless: scene.has_law(Steering::None),
            user_code: user_code.finish(),
            wraps: scene.world.wraps(),
            is_flat: scene.world.is_flat(),
            any_nearest: scene.species.iter().any(|species| species.neighbors == Neighbors::Nearest),
            has_far_sight: scene.has_far_sight(),
            has_solids: scene.solids().next().is_some(),
            has_mesh_solids: !scene.obstacle_meshes().is_empty(),
            has_many_obstacles: scene.has_many_obstacles(),
            has_ground: scene.has_ground(),
            has_hills: scene.ground.is_hilly(),
            has_walkers: scene.has_walkers(),
            has_landing: scene.has_landing(),
            has_goal_shapes: !scene.goal_shapes().is_empty(),
            has_optional_features: has_precedence || scene.has_flow() || Law::built_in().has_optional_rules_on(scene),
        }
    }

    /// Whether its kernels read any of the textures that `Solids` fills.
    pub fn has_solid_textures(self) -> bool {
        self.has_mesh_solids || self.has_many_obstacles || self.has_hills || self.has_goal_shapes
    }

    /// An entry point, compiled for this variant.
    pub fn of(self, spec: impl Into<PipelineSpec>) -> PipelineSpec {
        let spec =
            spec.into().switch(WRAP, self.wraps).switch(FLAT, self.is_flat).switch(FAR_SIGHT, self.has_far_sight);
        let spec = spec.switch(SOLIDS, self.has_solids).switch(MESH_SOLIDS, self.has_mesh_solids);
        let spec = spec.switch(MANY_OBSTACLES, self.has_many_obstacles).switch(LANDING, self.has_landing);
        let spec = spec.switch(GROUND, self.has_ground).switch(HILLS, self.has_hills).switch(WALKERS, self.has_walkers);
        let spec = spec
            .switch(ANY_LAW, self.any_law)
            .switch(ANY_LAWLESS, self.any_lawless)
            .switch(GOAL_SHAPES, self.has_goal_shapes);
        spec.switch(OPTIONAL_FEATURES, self.has_optional_features).switch(ANY_NEAREST, self.any_nearest)
    }
}
