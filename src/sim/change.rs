//! Works out what a change of scene invalidates. Every edit goes by this, whether a slider or a reloaded file made it.

use crate::flock::{Layout, Variant};
use crate::scene::{Scene, Species, Start};

/// What must be redone when one scene takes the place of another in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Change {
    /// The run would start differently, which only a restart can show.
    pub start: bool,
    /// The run may go differently from now on.
    pub motion: bool,
    /// Boids are added or removed, or need other buffers.
    pub boids: bool,
    /// The world has other edges or another size, so the boids have other neighbors.
    pub world: bool,
    /// The neighbor index must be made again.
    pub index: bool,
    /// The step's kernels must be made again.
    pub kernels: bool,
    /// Some boids may lack genes.
    pub genes: bool,
    /// The trails must start again.
    pub trails: bool,
    /// The measures' kernels must be made again.
    pub meter: bool,
    /// The animals have other bodies, or the backdrop another picture.
    pub meshes: bool,
    /// The renderer must be made again.
    pub renderer: bool,
    /// A frame may take another time to draw.
    pub frame_time: bool,
}

impl Change {
    pub fn between(old: &Scene, new: &Scene) -> Self {
        Self::with_buffers(old, new, false)
    }

    /// `between`, for a flock that may have been given other buffers whatever its scenes say.
    pub(super) fn with_buffers(old: &Scene, new: &Scene, has_other_buffers: bool) -> Self {
        let has_same_species = old_indices(old, new).into_iter().zip(0..).all(|(old, new)| old == Some(new));
        let has_same_sizes = old.counts() == new.counts() && Layout::new(old) == Layout::new(new);
        let boids = has_other_buffers || !has_same_species || !has_same_sizes;
        let world = old.world != new.world;
        let groups = boids || world || old.measures != new.measures;
        let evolution = old.evolution.enabled != new.evolution.enabled;
        let meshes = !have_same_bodies(&old.with_keyed_features(), &new.with_keyed_features())
            || old.look.picture != new.look.picture;
        // Kernels that move animals are compiled for what is in their way, and bound to its textures.
        let has_other_grid = new.has_many_obstacles() && (world || old.obstacles != new.obstacles);
        let has_other_map = new.ground.is_hilly() && (world || old.ground != new.ground);
        let has_other_files = old.obstacle_meshes() != new.obstacle_meshes() || old.goal_shapes() != new.goal_shapes();
        let solids = has_other_grid || has_other_map || has_other_files;
        let variant = Variant::new(old) != Variant::new(new);
        Self {
            start: old.run.seed != new.run.seed || changed_start_key(old, new).is_some(),
            motion: old.with_display_of(new) != *new,
            boids,
            world,
            index: boids || old.world.wraps() != new.world.wraps(),
            kernels: boids
                || solids
                || variant
                || old.has_deaths() != new.has_deaths()
                || new.has_sources() && evolution,
            genes: boids || evolution,
            trails: boids || old.look.trails != new.look.trails || old.run.rate != new.run.rate,
            meter: groups || evolution || new.has_flow() && (solids || variant) || old.has_flow() != new.has_flow(),
            meshes,
            renderer: groups
                || meshes
                || old.has_ground() != new.has_ground()
                || old.look.color_by != new.look.color_by,
            frame_time: boids || old.has_ground() != new.has_ground() || old.look != new.look,
        }
    }
}

/// For each species of the new scene, its index in the old one, or `None` if it is new. A species is known by its name.
/// If a name has been replaced and the number of species is the same, that species is taken to have been renamed.
pub(super) fn old_indices(old: &Scene, new: &Scene) -> Vec<Option<usize>> {
    let index_in = |scene: &Scene, name: &str| scene.species.iter().position(|species| species.name == name);
    let old_index = |(index, species): (usize, &Species)| {
        let is_renamed = || old.species.len() == new.species.len() && index_in(new, &old.species[index].name).is_none();
        index_in(old, &species.name).or_else(|| is_renamed().then_some(index))
    };
    new.species.iter().enumerate().map(old_index).collect()
}

/// A key that acts only as a run starts, and in which two scenes differ.
pub(super) fn changed_start_key(old: &Scene, new: &Scene) -> Option<&'static str> {
    if old.world.dimensions != new.world.dimensions {
        return Some("world.dimensions");
    }
    new.species.iter().find_map(|new| {
        let old = old.species.iter().find(|old| old.name == new.name)?;
        match new.start {
            start if start != old.start => Some("species.start"),
            // A source can be moved while it flows.
            Start::Source => None,
            _ if new.start_center != old.start_center => Some("species.start_center"),
            _ => (new.start_density != old.start_density).then_some("species.start_density"),
        }
    })
}

fn have_same_bodies(old: &Scene, new: &Scene) -> bool {
    let mut species = old.species.iter().zip(&new.species);
    let mut predators = old.predators.iter().zip(&new.predators);
    (old.species.len(), old.predators.len()) == (new.species.len(), new.predators.len())
        && species.all(|(old, new)| old.looks_like(new))
        && predators.all(|(old, new)| old.looks_like(new))
}

#[test]
fn each_edit_invalidates_what_it_must_and_no_more() {
    let cases = [
        ("camera.fov", "30", ""),
        ("predator.enabled", "true", "motion"),
        ("species.cohesion", "2", "motion"),
        ("species.name", "herring", "motion"),
        ("seed", "9", "start motion"),
        ("species.neighbors", "nearest", "motion kernels"),
        ("predator.catch_radius", "1", "motion kernels"),
        ("flow.current", "[1, 0, 0]", "motion kernels meter"),
        ("world.edges", "wrap", "motion world index kernels meter renderer"),
        ("measures.group_min", "9", "meter renderer"),
        ("species.body", "starling", "motion meshes renderer"),
        ("species.forward", "-x", "motion"),
        ("predator.body", "orca.glb", "motion meshes renderer"),
        ("predator.length", "3", "motion"),
        ("look.trails", "1", "trails frame_time"),
        ("species.count", "7", "motion boids index kernels genes trails meter renderer frame_time"),
    ];
    for (key, value, expected) in cases {
        let (old, mut new) = (Scene::default(), Scene::default());
        new.set(key, value).unwrap();
        let change = format!("{:?}", Change::between(&old, &new));
        let named = change.split([',', '{', '}']).filter_map(|field| field.trim().strip_suffix(": true"));
        assert_eq!(named.collect::<Vec<_>>().join(" "), expected, "{key}");
    }
}
