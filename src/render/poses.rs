//! Each body through one beat, for other programs to draw. The shader that bends the bodies in a picture poses them.

use glam::{UVec2, Vec3, Vec4};

use super::animals::MESH;
use super::bodies::Detail;
use super::offscreen::{Offscreen, Texels};
use super::{Meshes, Sculpture, Size, begin_pass};
use crate::error::Result;
use crate::flock::Animal;
use crate::gpu::Gpu;
use crate::mesh::Corner;
use crate::scene::{Scene, Stroke};
use crate::shaders::flock::params::Gait;
use crate::shaders::render::poses::{self, PHASES, POSE_FRAGMENT, POSE_VERTEX, Posing};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;
const ROW_TEXELS: u32 = 4096;
/// A fish's as it cruises. Any other body is posed at full effort.
const SWIMMING_EFFORT: f32 = 0.5;
/// A flier with less effort than this glides, and a walker with less than this share of its usual speed stands.
const LEAST_FLAPPING: f32 = 0.35;
const LEAST_WALKING: f32 = 0.05;

pub(crate) struct PosedBody {
    pub at_rest: Sculpture,
    /// The corners at each phase of a beat, and then perched if it can be. It is empty for a rigid body.
    pub poses: Vec<Vec<Corner>>,
    stroke: Stroke,
    speed: f32,
}

impl PosedBody {
    /// The index of the pose that is nearest to an animal's own, or `None` if the body is at rest.
    pub fn pose_of(&self, animal: &Animal) -> Option<usize> {
        let speed = animal.own_velocity().length();
        match self.stroke {
            _ if self.poses.len() > PHASES as usize && speed == 0.0 => Some(PHASES as usize),
            _ if self.poses.is_empty() => None,
            Stroke::Flap if animal.effort < LEAST_FLAPPING => None,
            Stroke::Walk if speed < LEAST_WALKING * self.speed => None,
            _ => Some((animal.beat * PHASES as f32).round() as usize % PHASES as usize),
        }
    }
}

/// A body whose poses are on their way to the CPU.
pub(crate) struct PendingBody {
    body: PosedBody,
    can_perch: bool,
    texels: Texels<Vec4>,
}

impl PendingBody {
    /// One for each of a scene's species, and then one for each predator that is enabled.
    pub fn all(gpu: &Gpu, scene: &Scene) -> Result<Vec<Self>> {
        let (meshes, mut bodies) = (Meshes::new(gpu, scene)?, Vec::new());
        let mut add = |at_rest: Sculpture, stroke: Stroke, can_perch: bool, posing: Posing| {
            let effort = if stroke == Stroke::Swim { SWIMMING_EFFORT } else { 1.0 };
            let texels = draw(gpu, &meshes, Posing { effort, vertex_count: at_rest.corners.len() as u32, ..posing });
            bodies.push(Self {
                body: PosedBody { at_rest, poses: Vec::new(), stroke, speed: posing.speed },
                can_perch,
                texels,
            });
        };
        let posing = |first_vertex: u32, speed: f32, gait: Gait, length: f32| Posing {
            first_vertex,
            speed,
            beat_rate_per_speed: gait.beat_rate_per_speed,
            length,
            ..Posing::default()
        };
        for (species, fine) in scene.species.iter().zip(meshes.boids.iter().step_by(Detail::ALL.len())) {
            let (gait, length) = (Gait::of_species(scene, species), species.length * scene.look.boid_size);
            let posing = posing(fine.base_vertex, species.cruising_speed(), gait, length);
            add(Sculpture::of_boid(species)?, species.stroke(), species.can_rest(), posing);
        }
        for (index, predator) in scene.predators.iter().enumerate().filter(|(_, predator)| predator.enabled) {
            let (gait, length) = (Gait::of_predator(scene, predator), predator.length() * scene.look.predator_size);
            let posing = posing(meshes.fine_predator(index).base_vertex, predator.cruising_speed(), gait, length);
            add(Sculpture::of_predator(predator)?, predator.stroke(), false, posing);
        }
        Ok(bodies)
    }

    pub fn wait(self) -> Result<PosedBody> {
        let (Sculpture { corners, lift, .. }, texels) = (&self.body.at_rest, self.texels.wait()?);
        let pose = |texels: &[Vec4]| -> Vec<Corner> {
            let (positions, normals) = texels.split_at(corners.len());
            let posed = |((rest, position), normal): ((&Corner, &Vec4), &Vec4)| Corner {
                position: position.truncate() + lift * Vec3::Y,
                normal: normal.truncate().normalize_or_zero(),
                ..*rest
            };
            corners.iter().zip(positions).zip(normals).map(posed).collect()
        };
        let count = PHASES as usize + usize::from(self.can_perch);
        let mut poses: Vec<Vec<Corner>> = texels.chunks_exact(2 * corners.len()).take(count).map(pose).collect();
        let is_at_rest = |pose: &Vec<Corner>| pose.iter().zip(corners).all(|(own, rest)| own.position == rest.position);
        if poses.iter().all(is_at_rest) {
            poses.clear();
        }
        Ok(PosedBody { poses, ..self.body })
    }
}

fn draw(gpu: &Gpu, meshes: &Meshes, posing: Posing) -> Texels<Vec4> {
    let instances = 2 * (PHASES + 1);
    let size = Size { width: ROW_TEXELS, height: (instances * posing.vertex_count).div_ceil(ROW_TEXELS) };
    let key = (meshes.with_switches(POSE_VERTEX.into()), POSE_FRAGMENT, FORMAT, 1);
    let pipeline = gpu.render_pipeline(key, |vertex, fragment| {
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&vertex.name),
            layout: None,
            vertex: wgpu::VertexState {
                module: &vertex.module,
                entry_point: Some(&vertex.name),
                compilation_options: vertex.options(),
                buffers: &[Some(MESH)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &fragment.module,
                entry_point: Some(&fragment.name),
                compilation_options: fragment.options(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    });
    let vertices = posing.first_vertex..posing.first_vertex + posing.vertex_count;
    let posing = &gpu.constant("posing", Posing { texels: UVec2::new(size.width, size.height), ..posing });
    let bindings = meshes.bindings().with(poses::Bindings { posing });
    let offscreen = Offscreen::in_format(gpu, size, FORMAT);
    gpu.submit(|encoder| {
        let mut pass = begin_pass(encoder, &offscreen.target, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
        pass.set_pipeline(&pipeline.raw);
        pass.set_bind_group(0, &gpu.bind(&pipeline.raw.get_bind_group_layout(0), &pipeline.variables, &bindings), &[]);
        pass.set_vertex_buffer(0, meshes.vertices.slice(..));
        pass.draw(vertices, 0..instances);
    });
    offscreen.texels()
}
