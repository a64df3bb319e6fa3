//! The few facts about a scene that its kernels are compiled for. Any other setting changes with no compiling.

use crate::gpu::PipelineSpec;
use crate::law::Law;
use crate::scene::{Combine, Neighbors, Scene};
use crate::shaders::common::math::FLAT;
use crate::shaders::flock::params::{FAR_SIGHT, OPTIONAL_FEATURES};
use crate::shaders::flock::solids::{MESH_SOLIDS, SOLIDS};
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
    pub has_mesh_solids: bool,
    /// Whether it uses anything else that is off by default.
    has_optional_features: bool,
}

impl Variant {
    pub fn new(scene: &Scene) -> Self {
        let has_precedence = scene.species.iter().any(|species| species.combine == Combine::Precedence);
        Self {
            wraps: scene.world.wraps(),
            is_flat: scene.world.is_flat(),
            any_nearest: scene.species.iter().any(|species| species.neighbors == Neighbors::Nearest),
            has_far_sight: scene.has_far_sight(),
            has_solids: scene.solids().next().is_some(),
            has_mesh_solids: !scene.obstacle_meshes().is_empty(),
            has_optional_features: has_precedence || scene.has_flow() || Law::built_in().has_optional_rules_on(scene),
        }
    }

    /// An entry point, compiled for this variant.
    pub fn of(self, spec: impl Into<PipelineSpec>) -> PipelineSpec {
        let spec =
            spec.into().switch(WRAP, self.wraps).switch(FLAT, self.is_flat).switch(FAR_SIGHT, self.has_far_sight);
        let spec = spec.switch(SOLIDS, self.has_solids).switch(MESH_SOLIDS, self.has_mesh_solids);
        spec.switch(OPTIONAL_FEATURES, self.has_optional_features).switch(ANY_NEAREST, self.any_nearest)
    }
}
