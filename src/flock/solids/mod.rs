//! The shapes that animals steer by: the obstacles, with their triangles and the meshes' distance fields, the ground, and
//! the shapes of goals.

mod candidates;
mod field;
mod goal_shapes;
mod grid;
mod placed;
mod region;

use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec3Swizzles, Vec4Swizzles};

use self::candidates::Candidates;
use self::field::Field;
use self::goal_shapes::GoalShapes;
use self::grid::Grid;
pub(super) use self::grid::balls;
pub(crate) use self::placed::Placed;
use crate::error::Result;
use crate::flock::Origin;
use crate::gpu::{Gpu, Store};
use crate::mesh::{Corner, Geometry, Terrain, mesh_error};
use crate::scene::{ModelFile, Obstacle, Scene, Shape};
use crate::shaders::flock::params::ObstacleGrid;
use crate::shaders::flock::{ground, solids};
use crate::shaders::{Array, BindingSet, Buffer};

/// What obstacles of one shape share, wherever they stand and however large they are.
pub(crate) struct Form {
    shape: Shape,
    file: Option<ModelFile>,
    is_container: bool,
    pub geometry: Geometry,
    /// Only a mesh has one.
    field: Option<Field>,
    /// Its corners and triangles on the GPU, once it has been drawn.
    pub buffers: OnceLock<(Buffer<Corner>, Buffer<[u32; 3]>)>,
}

impl Form {
    fn new(obstacle: &Obstacle) -> Result<Self> {
        let mut geometry = Geometry::of(obstacle)?;
        let field = match &obstacle.mesh {
            Some(file) => Some(Field::bake(&geometry, obstacle.inside).map_err(|why| mesh_error(file, &why))?),
            None => None,
        };
        if obstacle.inside {
            match &field {
                Some(field) => geometry.face_toward(|point| field.room_at(point)),
                None => geometry.face_toward(|point| -point.length()),
            }
        }
        let (shape, file, is_container) = (obstacle.shape, obstacle.mesh.clone(), obstacle.inside);
        Ok(Self { shape, file, is_container, geometry, field, buffers: OnceLock::new() })
    }

    fn suits(&self, obstacle: &Obstacle) -> bool {
        (self.shape, &self.file, self.is_container) == (obstacle.shape, &obstacle.mesh, obstacle.inside)
    }
}

#[derive(Clone)]
pub(crate) struct Solids {
    /// In the order in which the scene first uses them.
    forms: Vec<Arc<Form>>,
    /// The fields of the meshes among those, one after another.
    fields: Array,
    grid: Grid,
    pub terrain: Option<Terrain>,
    heights: Array,
    pub(super) goal_shapes: GoalShapes,
}

impl Solids {
    /// Reads the scene's meshes and images.
    pub fn new(gpu: &Gpu, scene: &Scene, origin: Origin) -> Result<Self> {
        let none = gpu.array("no solids", 1, Store::Texture);
        let (grid, goal_shapes) = (Grid::unused(&none), GoalShapes::unused(&none));
        let empty = Self { forms: Vec::new(), grid, terrain: None, heights: none.clone(), fields: none, goal_shapes };
        empty.for_scene(gpu, scene, origin)
    }

    /// For another scene with the same origin. It reads only the files that are new, and keeps each texture that still suits.
    pub fn for_scene(&self, gpu: &Gpu, scene: &Scene, origin: Origin) -> Result<Self> {
        let mut forms: Vec<Arc<Form>> = Vec::new();
        for obstacle in scene.solids() {
            if !forms.iter().any(|form| form.suits(obstacle)) {
                let known = self.forms.iter().find(|form| form.suits(obstacle)).cloned();
                forms.push(known.map_or_else(|| Form::new(obstacle).map(Arc::new), Ok)?);
            }
        }
        let mut new = Self { forms, terrain: Terrain::of(scene, origin.0, self.terrain.as_ref())?, ..self.clone() };
        new.goal_shapes = self.goal_shapes.for_scene(gpu, scene)?;
        if !new.fields().map(std::ptr::from_ref).eq(self.fields().map(std::ptr::from_ref)) {
            new.fields = gpu.filled_array("fields", new.fields().flat_map(Field::texels).collect());
        }
        if scene.has_many_obstacles() && !self.grid.suits(scene) {
            new.grid = Grid::bake(gpu, scene, origin, &new.placed(scene, origin), &new.fields);
        }
        let is_known = |terrain: &&Terrain| self.terrain.as_ref().is_some_and(|old| old.has_map_of(terrain));
        if let Some(texels) = new.terrain.as_ref().filter(|terrain| !is_known(terrain)).and_then(Terrain::texels) {
            new.heights = gpu.filled_array("heights", texels);
        }
        Ok(new)
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.forms.iter().filter_map(|form| form.field.as_ref())
    }

    pub fn bindings(&self) -> BindingSet<'_> {
        (self.grid.bindings())
            .with(self.goal_shapes.bindings())
            .with(solids::Bindings { solid_fields: &self.fields })
            .with(ground::Bindings { ground_heights: &self.heights })
    }

    pub(super) fn grid(&self) -> ObstacleGrid {
        self.grid.on_gpu
    }

    /// Each of a scene's solids, in local coordinates. It must be the scene that these are for.
    pub fn placed(&self, scene: &Scene, origin: Origin) -> Vec<Placed> {
        let indices = (0..scene.obstacles.len()).filter(|index| !scene.obstacles[*index].is_plain_ball());
        indices.map(|index| Placed::new(scene, origin, index, &self.forms)).collect()
    }

    /// Tells whether no animal may be at a local position, because of the ground or of any obstacle.
    pub fn blocking(&self, scene: &Scene, origin: Origin) -> impl Fn(Vec3) -> bool + use<> {
        let (solids, world, terrain) = (self.placed(scene, origin), scene.world.clone(), self.terrain.clone());
        let balls: Vec<_> = balls(scene, origin).collect();
        let candidates = Candidates::new(&world, &balls, &solids);
        let blocks = move |index: usize, position: Vec3| match balls.get(index) {
            Some(ball) => world.short_way(position - ball.xyz()).length() < 1.001 * ball.w,
            None => solids[index - balls.len()].distance(position) < 0.0,
        };
        move |position| {
            terrain.as_ref().is_some_and(|terrain| position.y < terrain.height_at(position.xz()))
                || candidates.at(position).any(|index| blocks(index, position))
        }
    }
}
