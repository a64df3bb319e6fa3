//! The meshes and textures of a scene's animals, and any picture behind them.

use std::sync::Arc;

use glam::Vec2;
use image::DynamicImage;

use super::bodies::{self, Mesh, ModelData, Outline, Stance, Vertex};
use super::textures::Textures;
use crate::error::Result;
use crate::gpu::{Gpu, PipelineSpec};
use crate::mesh::mesh_error;
use crate::mesh::picture::{MAX_SIDE, read_picture};
use crate::scene::{ImageFile, ModelFile, Moves, Scene, Stroke};
use crate::shaders::render::bend::{ANY_FLIES, ANY_SWIMS, ANY_WALKS};
use crate::shaders::render::cull::Draw;
use crate::shaders::render::instance::{MESH_LEVELS, PREDATOR_BIN};
use crate::shaders::render::model::{self, ANIMATED, HAS_SAMPLINGS, TEXTURED};
use crate::shaders::render::skin::{self, ANY_FEATHERS, ANY_FISH_SKIN, ANY_FUR};
use crate::shaders::render::stand::{ANY_ON_GROUND, ANY_RESTS};
use crate::shaders::{Array, BindingSet, Buffer, Switch};

const _: () = assert!(bodies::Detail::ALL.len() == MESH_LEVELS as usize);

/// What the shaders must know of a species' meshes.
#[derive(Clone, Copy)]
pub(super) struct BoidShape {
    pub outline: Outline,
    pub stance: Stance,
    /// The least size in pixels for its fine mesh and its medium one.
    pub mesh_pixels: Vec2,
}

#[derive(Clone, Copy)]
pub(super) struct PredatorShape {
    /// The bin of its fine mesh, and the least length in pixels for that.
    pub first_bin: u32,
    pub fine_pixels: f32,
    /// How far its middle is above its lowest point, in its lengths.
    pub lift: f32,
}

#[derive(Clone)]
pub(crate) struct Meshes {
    pub(super) vertices: Buffer<Vertex>,
    pub(super) indices: Buffer<[u32; 3]>,
    pub(super) textures: Textures,
    pub(super) picture: Option<Arc<DynamicImage>>,
    baked_keys: Array,
    /// What these bodies need of the shaders.
    switches: Vec<(Switch, bool)>,
    /// Each model's file, with the names of its animations.
    clip_names: Vec<(ModelFile, Vec<String>)>,
    /// One for each species.
    pub(super) shapes: Vec<BoidShape>,
    /// One for each species at each level of detail.
    pub(super) boids: Vec<Draw>,
    /// One for each level of each of the predators' different bodies.
    pub(super) predators: Vec<Draw>,
    /// One for each predator.
    pub(super) predator_shapes: Vec<PredatorShape>,
}

impl Meshes {
    /// Reads any models and any picture that the scene names.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let scene = &scene.with_keyed_features();
        let read = |ImageFile(file): &ImageFile| {
            read_picture(file, "look.picture", MAX_SIDE).map(Arc::new).map_err(|why| mesh_error(file, &why))
        };
        let picture = scene.look.picture.as_ref().map(read).transpose()?;
        let (mut vertices, mut triangles) = (Vec::<Vertex>::new(), Vec::<[u32; 3]>::new());
        let mut add = |mesh: Mesh, bin: u32| {
            let draw = Draw {
                index_count: 3 * mesh.triangles.len() as u32,
                first_index: 3 * triangles.len() as u32,
                base_vertex: vertices.len() as u32,
                ..Draw::default()
            };
            vertices.extend(mesh.vertices.into_iter().map(|vertex| Vertex { bin: bin as u8, ..vertex }));
            triangles.extend(mesh.triangles);
            draw
        };
        let (mut data, mut clip_names) = (ModelData::default(), Vec::new());
        let (mut shapes, mut boids, mut predators) = (Vec::new(), Vec::new(), Vec::new());
        for species in &scene.species {
            let (levels, stance, names) = bodies::boid(species, &mut data)?;
            clip_names.extend(species.model().map(|model| (model.file.clone(), names)));
            shapes.push(BoidShape { outline: levels.outline, stance, mesh_pixels: levels.mesh_pixels });
            levels.meshes.into_iter().for_each(|mesh| boids.push(add(mesh, boids.len() as u32)));
        }
        let mut predator_shapes = Vec::new();
        for (index, predator) in scene.predators.iter().enumerate() {
            // A pack of one model shares its mesh, its textures and its animation.
            if let Some(alike) = scene.predators[..index].iter().position(|other| other.looks_like(predator)) {
                predator_shapes.push(predator_shapes[alike]);
                continue;
            }
            let (levels, names) = bodies::predator(predator, &mut data)?;
            clip_names.extend(predator.model().map(|model| (model.file.clone(), names)));
            let (first_bin, lift) = (PREDATOR_BIN + predators.len() as u32, levels.meshes[0].lift());
            predator_shapes.push(PredatorShape { first_bin, fine_pixels: levels.fine_pixels, lift });
            levels.meshes.into_iter().for_each(|mesh| predators.push(add(mesh, PREDATOR_BIN + predators.len() as u32)));
        }
        let textures = Textures::new(gpu, data.textures);
        let has_stroke = |stroke: Stroke| vertices.iter().any(|vertex| vertex.stroke == stroke as u8);
        let has_skin = |skins: &[u32]| vertices.iter().any(|vertex| skins.contains(&vertex.skin.into()));
        let mut moves = scene.species.iter().map(|one| one.moves).chain(scene.predators.iter().map(|one| one.moves));
        let switches = vec![
            (TEXTURED, textures.are_used),
            (HAS_SAMPLINGS, textures.have_samplings),
            (ANIMATED, !data.keys.is_empty()),
            (ANY_SWIMS, has_stroke(Stroke::Swim)),
            (ANY_FLIES, has_stroke(Stroke::Flap)),
            (ANY_WALKS, has_stroke(Stroke::Walk)),
            (ANY_ON_GROUND, moves.any(|moves| moves == Moves::Ground)),
            (ANY_RESTS, scene.species.iter().any(|species| species.can_rest())),
            (ANY_FUR, has_skin(&[skin::FUR])),
            (ANY_FISH_SKIN, has_skin(&[skin::SCALES, skin::SHARK_SKIN])),
            (ANY_FEATHERS, has_skin(&[skin::FRINGED_FEATHER, skin::BARRED_FEATHER])),
        ];
        Ok(Self {
            vertices: gpu.filled("vertices", &vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.filled("indices", &triangles, wgpu::BufferUsages::INDEX),
            textures,
            picture,
            switches,
            baked_keys: gpu.filled_array("animations", data.keys),
            clip_names,
            shapes,
            boids,
            predators,
            predator_shapes,
        })
    }

    /// The animations that a model of the scene can play.
    pub fn clip_names(&self, file: &ModelFile) -> &[String] {
        let known = self.clip_names.iter().find(|(own, names)| own == file && !names.is_empty());
        known.map_or(&[], |(_, names)| names)
    }

    /// The fine mesh of the predator at an index.
    pub(super) fn fine_predator(&self, index: usize) -> Draw {
        self.predators[(self.predator_shapes[index].first_bin - PREDATOR_BIN) as usize]
    }

    /// What shaders/render/model.wgsl reads.
    pub(super) fn bindings(&self) -> BindingSet<'_> {
        let Textures { array, sampler, samplings, .. } = &self.textures;
        model::Bindings { textures: array, repeating: sampler, samplings, baked_keys: &self.baked_keys }.into()
    }

    /// Compiles a shader with only what these bodies need.
    pub(super) fn with_switches(&self, spec: PipelineSpec) -> PipelineSpec {
        self.switches.iter().fold(spec, |spec, &(switch, is_on)| spec.switch(switch, is_on))
    }

    /// Boids are drawn in bins: one for each of `boids`, and one more for all splats.
    pub(super) fn bin_count(&self) -> u32 {
        self.boids.len() as u32 + 1
    }
}
