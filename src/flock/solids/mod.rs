//! The obstacles other than plain balls: their triangles, the meshes' distance fields, and where each stands.

mod field;
mod placed;

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use self::field::Field;
pub(crate) use self::placed::Placed;
use crate::error::Result;
use crate::flock::Origin;
use crate::gpu::{Gpu, Store};
use crate::mesh::{Corner, Geometry, mesh_error};
use crate::scene::{ModelFile, Obstacle, Scene, Shape};
use crate::shaders::flock::solids;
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
}

impl Solids {
    /// Reads the scene's meshes.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        Self { forms: Vec::new(), fields: gpu.array("no fields", 1, Store::Texture) }.for_scene(gpu, scene)
    }

    /// For another scene. It reads only the meshes that are new, and keeps the texture if the scene has the same ones.
    pub fn for_scene(&self, gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let mut forms: Vec<Arc<Form>> = Vec::new();
        for obstacle in scene.solids() {
            if !forms.iter().any(|form| form.suits(obstacle)) {
                let known = self.forms.iter().find(|form| form.suits(obstacle)).cloned();
                forms.push(known.map_or_else(|| Form::new(obstacle).map(Arc::new), Ok)?);
            }
        }
        let mut new = Self { forms, fields: self.fields.clone() };
        if !new.fields().map(std::ptr::from_ref).eq(self.fields().map(std::ptr::from_ref)) {
            new.fields = gpu.filled_array("fields", new.fields().flat_map(Field::texels).collect());
        }
        Ok(new)
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.forms.iter().filter_map(|form| form.field.as_ref())
    }

    pub fn bindings(&self) -> BindingSet<'_> {
        solids::Bindings { solid_fields: &self.fields }.into()
    }

    /// Each of a scene's solids, in local coordinates. It must be the scene that these are for.
    pub fn placed(&self, scene: &Scene, origin: Origin) -> Vec<Placed> {
        let place = |(index, obstacle): (usize, &Obstacle)| {
            let number = self.forms.iter().position(|form| form.suits(obstacle)).expect("the forms are the scene's");
            let earlier = self.forms[..number].iter().filter_map(|form| form.field.as_ref());
            Placed::new(scene, origin, index, self.forms[number].clone(), earlier.map(Field::cell_count).sum())
        };
        scene.obstacles.iter().enumerate().filter(|(_, obstacle)| !obstacle.is_plain_ball()).map(place).collect()
    }

    /// Tells whether no animal may be at a local position, because of any obstacle, plain balls included.
    pub fn blocking(&self, scene: &Scene, origin: Origin) -> impl Fn(Vec3) -> bool + use<> {
        let (solids, world) = (self.placed(scene, origin), scene.world.clone());
        let balls: Vec<_> = scene.balls().map(|ball| (origin.place(scene, ball.center), ball.ball_radius())).collect();
        move |position| {
            balls.iter().any(|(center, radius)| world.short_way(position - center).length() < 1.001 * radius)
                || solids.iter().any(|solid| solid.distance(position) < 0.0)
        }
    }
}
