//! Reads a binary glTF file as one mesh that can be posed. The gltf crate panics on some broken files, so what it
//! assumes is checked.

mod accessors;
mod camera;
mod channel;
mod clips;
mod file;
mod materials;
mod part;
mod rig;

use glam::Vec3;

use self::accessors::Accessors;
pub(crate) use self::camera::{CameraPath, CameraPose};
use self::clips::Clip;
use self::materials::Materials;
use self::part::Part;
use self::rig::Rig;
use super::body::Mesh;
use super::texture::{Texture, color_of};
use crate::mesh::Geometry;
use crate::scene::ModelSettings;

pub(crate) const MAX_TRIANGLES: usize = 100_000;

const MAX_FILE_MIB: u64 = 64;

pub(crate) type Checked<T> = Result<T, String>;

/// Where a vertex is in one pose, and which way it faces.
#[derive(Clone, Copy, Default)]
pub(crate) struct Point {
    pub position: Vec3,
    pub normal: Vec3,
}

pub(crate) struct Model {
    /// Its triangles, each listed once, and its vertices' paint. A pose gives their positions and normals.
    pub mesh: Mesh,
    pub textures: Vec<Texture>,
    /// The names of all its animations.
    pub clip_names: Vec<String>,
    /// The animation that is to play.
    clip: Option<Clip>,
    rig: Rig,
    parts: Vec<Part>,
}

fn broken(why: impl std::fmt::Display) -> String {
    format!("not a sound glTF 2.0 binary ({why}); export it again as .glb, with its data and textures inside")
}

fn too_detailed(most_triangles: usize) -> String {
    format!("it may have at most {most_triangles} triangles; decimate it")
}

/// Adds the way round a fault in an animation to its message.
pub(crate) fn unplayable(why: impl std::fmt::Display) -> String {
    format!("{why}. To use the model without its animation, set `stroke` to swim, flap or rigid")
}

/// Reads a file as an obstacle: in the pose that it gives, and with its textures' colors taken at its vertices.
pub(crate) fn read_geometry(bytes: &[u8], most_triangles: usize) -> Checked<Geometry> {
    let file = file::parse(bytes)?;
    let accessors = Accessors::new(&file.blob, file.is_quantized);
    let rig = Rig::read(&file.document, &accessors, false)?;
    let (posed, mut materials, mut geometry) = (rig.pose(rig.at_rest()), Materials::default(), Geometry::default());
    for node in file.document.nodes().filter(|node| rig.is_shown(node.index())) {
        for primitive in node.mesh().into_iter().flat_map(|mesh| mesh.primitives()) {
            let Some(part) = Part::read(&node, &primitive, &accessors, false, most_triangles)? else { continue };
            let paints = materials.paint(&primitive, &accessors)?;
            let is_painted =
                primitive.material().index().is_some() || primitive.get(&gltf::Semantic::Colors(0)).is_some();
            let color = |source: usize| is_painted.then(|| color_of(&paints.vertex(source), &materials.textures));
            part.add_to_geometry(&mut geometry, &posed, color);
            if geometry.triangles.len() > most_triangles {
                return Err(too_detailed(most_triangles));
            }
        }
    }
    Ok(geometry)
}

impl Model {
    pub fn read(settings: &ModelSettings<'_>) -> Checked<Self> {
        let file = file::parse(&settings.file.read("body", MAX_FILE_MIB)?)?;
        let accessors = Accessors::new(&file.blob, file.is_quantized);
        let (clip_names, clip) = clips::choose(&file, &accessors, settings)?;
        let rig = Rig::read(&file.document, &accessors, clip.is_some())?;

        let (mut mesh, mut materials, mut parts) = (Mesh::default(), Materials::default(), Vec::new());
        let morphed_nodes = clip.as_ref().map(Clip::morphed_nodes).unwrap_or_default();
        for node in file.document.nodes().filter(|node| rig.is_shown(node.index())) {
            let is_morphed = morphed_nodes.contains(&node.index());
            for primitive in node.mesh().into_iter().flat_map(|mesh| mesh.primitives()) {
                let Some(part) = Part::read(&node, &primitive, &accessors, is_morphed, MAX_TRIANGLES)? else {
                    continue;
                };
                part.add_to(&mut mesh, &materials.paint(&primitive, &accessors)?);
                if mesh.triangles.len() > MAX_TRIANGLES {
                    return Err(too_detailed(MAX_TRIANGLES));
                }
                parts.push(part);
            }
        }
        if mesh.triangles.is_empty() {
            return Err("it has no triangles; export a mesh, rather than curves or points".into());
        }
        Ok(Self { mesh, textures: materials.textures, clip_names, clip, rig, parts })
    }

    /// How long the animation that is to play lasts, in seconds.
    pub fn clip_seconds(&self) -> Option<f32> {
        self.clip.as_ref().map(|clip| clip.seconds)
    }

    /// A point for each vertex of `mesh`, at a phase of the animation from 0 to 1, or with `None` as the file has it.
    pub fn pose(&self, phase: Option<f32>) -> Checked<Vec<Point>> {
        let mut nodes = self.rig.at_rest();
        if let (Some(clip), Some(phase)) = (&self.clip, phase) {
            clip.apply(phase, &mut nodes);
        }
        let posed = self.rig.pose(nodes);
        let points: Vec<Point> = self.parts.iter().flat_map(|part| part.pose(&posed)).collect();
        if points.iter().all(|point| point.position.length().is_finite()) {
            Ok(points)
        } else if phase.is_some() {
            Err(unplayable("its animation takes a vertex to a place that is not a finite number"))
        } else {
            Err(broken("a vertex is not a finite number"))
        }
    }
}
