//! The keys of the features that are off unless a scene asks for them: goals, a flow, a pheromone and evolution.

use glam::{UVec3, Vec3, Vec4};
use toml::Value;

use super::sections::{FORCE, PLACE, SPEED, TIME, WEIGHT};
use super::setting::{Kind, Range, Section, Setting, UNBOUNDED, section};
use super::{MAX_COUNT, MAX_LENGTH, MAX_TIME, Scene, ShapeFile, Species, World};
use crate::shaders::flock::params;

pub(crate) const MAX_GOALS: usize = params::MAX_GOALS as usize;
pub(crate) const MAX_PATH_POINTS: usize = params::MAX_PATH_POINTS as usize;
pub(crate) const MAX_VORTICES: usize = params::MAX_VORTICES as usize;
/// Boids stray a little outside a world that does not wrap, so the pheromone's grid is this many times as wide.
const PHEROMONE_MARGIN: f32 = 1.25;

const SIGNED_SPEED: Range = -10_000.0..=10_000.0;

section! {
    Goal {
        /// One point, or several that it passes through smoothly.
        ["Points of the path"] path: Vec<[f32; 3]> = vec![[0.0; 3]], "m", PLACE;
        /// From its first point to its last, or once round. It takes equally long from each point to the next.
        ["Travel time"] seconds: f32 = 20.0, "s", 0.001..=MAX_TIME;
        /// When it sets off. Until then it waits at its first point.
        ["Sets off at"] start: f32 = 0.0, "s", -MAX_TIME..=MAX_TIME;
        /// Whether it goes on from its last point to its first, for ever.
        ["Goes round for ever"] loops: bool = false;
        /// Unless it is zero, boids migrate this way, and the path is ignored.
        ["Direction in place of a path"] direction: [f32; 3] = [0.0, 0.0, 0.0], "", PLACE;
        /// Multiplies each species' `goal` weight, for this goal alone.
        ["Pull of this goal"] weight: f32 = 1.0, "", WEIGHT;
        /// A picture's opaque part, or a mesh, for the flock to fill. Its path counts from the scene file's folder.
        shape: Option<ShapeFile> = None;
        /// Of the whole picture, or of the mesh along x. It is centered on the goal, and a picture stands in the x-y plane.
        ["Width of its shape"] width: f32 = 60.0, "m", 0.001..=MAX_LENGTH;
        /// Of the shape, along z. Left out, a picture is a tenth as deep as it is wide, and a mesh keeps its proportions.
        ["Depth of its shape"] depth: Option<f32> = None, "m", 0.0..=MAX_LENGTH;
    }
}

section! {
    Flow {
        /// A steady wind or current.
        ["Steady wind or current"] current: [f32; 3] = [0.0, 0.0, 0.0], "m/s", SIGNED_SPEED;
        /// The root-mean-square speed of smooth eddies.
        ["Speed of eddies"] turbulence: f32 = 0.0, "m/s", SPEED;
        /// The strength of smooth gusts, which push boids and do not carry them.
        ["Force of gusts"] gusts: f32 = 0.0, "m/s^2", FORCE;
        /// About how wide the eddies and the gusts are.
        ["Size of eddies and gusts"] eddy_size: f32 = 10.0, "m", 0.001..=MAX_LENGTH;
        /// About how long an eddy or a gust lasts.
        ["Life of an eddy or gust"] eddy_period: f32 = 10.0, "s", TIME;
    }
}

section! {
    Vortex {
        /// A point on its axis.
        ["Point on its axis"] center: [f32; 3] = [0.0, 0.0, 0.0], "m", PLACE;
        /// It turns counterclockwise, seen from where this points. In 2D it points at the eye.
        ["Direction of its axis"] axis: [f32; 3] = [0.0, 1.0, 0.0], "", PLACE;
        /// How far from the axis it is fastest.
        ["Radius of its core"] radius: f32 = 3.0, "m", 0.001..=MAX_LENGTH;
        /// Its speed there; below 0, it turns the other way.
        ["Speed of its swirl"] speed: f32 = 1.0, "m/s", SIGNED_SPEED;
    }
}

section! {
    Pheromone {
        /// Whether boids that flee release a substance that frightens others.
        ["Fear has a smell"] enabled: bool = false;
        /// How fast it spreads.
        ["Speed of spreading"] diffusion: f32 = 1.0, "m^2/s", 0.0..=1e9;
        /// The time in which it fades to 37%.
        ["Time to fade"] fade: f32 = 2.0, "s", 0.001..=MAX_TIME;
        /// Fear is half at this many doses for each cubic meter, or square one in 2D. A fleeing boid gives one a second.
        ["Dose that frightens"] threshold: f32 = 1.0, "", 1e-9..=1e9;
        /// The cells of its grid along the world's longest side.
        ["Cells across the world"] resolution: u32 = 48, "", 2.0..=200.0;
    }
}

section! {
    Evolution {
        /// Whether each boid has its own weights and energy, breeds and starves.
        ["Boids breed and evolve"] enabled: bool = false;
        /// The most boids that there can be, as a multiple of the scene's count.
        ["Room for more boids"] population_limit: f32 = 1.0, "", 0.001..=1000.0;
        /// The energy that a lone boid eats. It breeds at 1, which halves it, and starves below 0.
        ["Food for a lone boid"] food: f32 = 0.3, "1/s", 0.0..=1000.0;
        /// How much of a mouth each neighbor is, to share its food with.
        ["Food lost to each neighbor"] sharing: f32 = 0.02, "", 0.0..=1000.0;
        /// The energy spent at cruise speed. It goes as the square of the speed.
        ["Energy spent cruising"] cost: f32 = 0.08, "1/s", 0.0..=1000.0;
        /// The most that a child's weights differ from its parent's, as a share of its species'.
        ["Size of mutations"] mutation: f32 = 0.3, "", 0.0..=4.0;
    }
}

impl Kind for Vec<[f32; 3]> {
    fn allowed(range: &Range) -> String {
        format!("a list of 1 to {MAX_PATH_POINTS} points, each {}", <[f32; 3]>::allowed(range))
    }

    fn from_toml(value: &Value, range: &Range) -> Option<Self> {
        let points = value.as_array().filter(|points| (1..=MAX_PATH_POINTS).contains(&points.len()))?;
        let lone = <[f32; 3]>::from_toml(value, range).map(|point| vec![point]);
        lone.or_else(|| points.iter().map(|point| Kind::from_toml(point, range)).collect())
    }

    fn to_toml(&self) -> Option<Value> {
        self.iter().map(Kind::to_toml).collect::<Option<_>>().map(Value::Array)
    }
}

impl Species {
    /// Separation, alignment, cohesion and flee.
    pub fn evolving_weights(&self) -> Vec4 {
        Vec4::new(self.separation, self.alignment, self.cohesion, self.flee)
    }
}

impl Goal {
    pub fn is_direction(&self, world: &World) -> bool {
        world.project(self.direction) != Vec3::ZERO
    }

    /// Where the goal is `seconds` after it set off. The curve must match the one in shaders/rules/goal.wgsl.
    pub fn place(&self, seconds: f32) -> Vec3 {
        let (points, share) = (self.path.len() as i32, seconds.max(0.0) / self.seconds);
        let along = (points - i32::from(!self.loops)) as f32 * if self.loops { share.fract() } else { share.min(1.0) };
        let [before, from, to, after] = [-1, 0, 1, 2].map(|offset| {
            let index = along as i32 + offset;
            Vec3::from(
                self.path[if self.loops { index.rem_euclid(points) } else { index.clamp(0, points - 1) } as usize],
            )
        });
        let (t, bend) = (along.fract(), 2.0 * before - 5.0 * from + 4.0 * to - after);
        from + 0.5 * t * (to - before + t * (bend + t * (3.0 * (from - to) + after - before)))
    }
}

impl Scene {
    /// Those of the goals that have one, in order.
    pub(crate) fn goal_shapes(&self) -> Vec<&ShapeFile> {
        self.goals.iter().flat_map(|goal| &goal.shape).collect()
    }

    /// About the speed of the fastest flow.
    pub(crate) fn top_flow(&self) -> f32 {
        let swirl = self.vortices.iter().map(|vortex| vortex.speed.abs()).fold(0.0, f32::max);
        self.world.project(self.flow.current).length() + self.flow.turbulence + swirl
    }

    pub(crate) fn has_flow(&self) -> bool {
        self.top_flow() > 0.0
    }

    /// The most boids that births may make, or 0 with no evolution.
    pub(crate) fn population_limit(&self) -> u32 {
        let limit = (f64::from(self.evolution.population_limit) * f64::from(self.count())).round() as u32;
        if self.evolution.enabled { limit.clamp(1, MAX_COUNT) } else { 0 }
    }

    /// Whether the number of boids may change as it runs.
    pub(crate) fn has_turnover(&self) -> bool {
        self.has_deaths() || self.has_sources()
    }

    /// Whether boids may be eaten, starve or breed.
    pub(crate) fn has_deaths(&self) -> bool {
        self.evolution.enabled || self.predators.iter().any(|predator| predator.catch_radius > 0.0)
    }

    pub(crate) fn has_leaders(&self) -> bool {
        self.species.iter().any(|species| species.leadership > 0.0)
    }

    /// Whether each boid keeps a `Life`, as shaders/flock/life.wgsl has it.
    pub(crate) fn has_lives(&self) -> bool {
        self.evolution.enabled || self.has_leaders()
    }

    /// Whether each boid keeps the extra state that `group_limit` needs.
    pub(crate) fn has_bands(&self) -> bool {
        self.species.iter().any(|species| species.group_limit > 0)
    }

    pub(crate) fn has_far_sight(&self) -> bool {
        self.species.iter().any(|species| species.far_sight > 0.0)
    }

    /// Whether any species with far sight uses what it sees within `far_radius`.
    pub(crate) fn needs_fine_sight(&self) -> bool {
        let uses_it = |species: &Species| species.sheet_gain + species.far_alignment + species.room > 0.0;
        self.species.iter().any(|species| species.far_sight > 0.0 && uses_it(species))
    }

    /// The number of the pheromone's cells along each axis, and the size of one. The numbers are 0 if the pheromone is
    /// off.
    pub(crate) fn pheromone_cells(&self) -> (UVec3, Vec3) {
        let extent = self.world.project(self.world.extent()) * if self.world.wraps() { 1.0 } else { PHEROMONE_MARGIN };
        let cells = (extent / extent.max_element() * self.pheromone.resolution as f32).round().max(Vec3::ONE);
        // A 2D cell has no depth of its own.
        let side = if self.world.is_flat() { (extent / cells).with_z(extent.x / cells.x) } else { extent / cells };
        (cells.as_uvec3() * u32::from(self.pheromone.enabled), side)
    }

    /// For each axis, the share of a difference in pheromone that crosses between two cells in a step.
    pub(crate) fn pheromone_diffusion(&self) -> Vec3 {
        let (cells, side) = self.pheromone_cells();
        Vec3::select(
            cells.cmpgt(UVec3::ONE),
            self.pheromone.diffusion / self.run.rate as f32 / (side * side),
            Vec3::ZERO,
        )
    }
}

#[test]
fn a_goal_keeps_its_speed_in_a_larger_world() {
    let mut scene = Scene::built_in("migration").unwrap();
    let speed = |scene: &Scene| scene.goals[0].place(0.0).distance(scene.goals[0].place(0.01)) / 0.01;
    let (before, width) = (speed(&scene), scene.world.size[0]);
    scene.set_count(8 * scene.count()).unwrap();
    assert!((scene.world.size[0] / width - 2.0).abs() < 1e-3 && (speed(&scene) / before - 1.0).abs() < 0.01);
}
