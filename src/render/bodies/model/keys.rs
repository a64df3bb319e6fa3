//! Packs a baked animation as shaders/render/model.wgsl reads it.

use glam::{Vec2, Vec3};

use super::bake::Pose;
use crate::error::{Error, Result};
use crate::mesh::body::Mesh;
use crate::shaders::render::model::{KEY_REACH, VERTEX_COUNT_BITS};

/// In all of a scene's animations.
const MAX_KEYS: usize = (512 << 20) / size_of::<Key>();

/// One vertex at the start and at the end of one frame. Each of the first three words has one coordinate of its offset
/// from the neutral pose at both moments, and the fourth has its two normals. The shader then needs only one load.
pub(crate) type Key = [u32; 4];

/// Adds a mesh's frames to `keys`, and tells its vertices where they are. The mesh must be in its neutral pose.
pub(super) fn add_keys(mesh: &mut Mesh, frames: &[Pose], keys: &mut Vec<Key>) -> Result<()> {
    let Some(frame_count) = frames.len().checked_sub(1) else { return Ok(()) };
    if keys.len() + frame_count * mesh.vertices.len() > MAX_KEYS {
        return Err(Error::limit("a scene's baked animations may take at most 512 MiB in all; decimate its models"));
    }
    let counts = (frame_count as u32) << VERTEX_COUNT_BITS | mesh.vertices.len() as u32;
    for (vertex, first_key) in mesh.vertices.iter_mut().zip(keys.len() as u32..) {
        vertex.keys = [first_key, counts];
    }
    let pack = |frame: &Pose| -> Vec<[u16; 4]> {
        let points = frame.iter().zip(&mesh.vertices);
        points.map(|(point, vertex)| pack_point(point.position - vertex.position, point.normal)).collect()
    };
    let mut starts = pack(&frames[0]);
    for frame in &frames[1..] {
        let ends = pack(frame);
        let pairs = starts.iter().zip(&ends);
        keys.extend(pairs.map(|(start, end)| [0, 1, 2, 3].map(|at| u32::from(start[at]) | u32::from(end[at]) << 16)));
        starts = ends;
    }
    Ok(())
}

fn pack_point(offset: Vec3, normal: Vec3) -> [u16; 4] {
    let [x, y, z] = (offset / KEY_REACH * 32_767.0).round().to_array().map(|part| part as i16 as u16);
    let normal = (octahedral(normal) * 127.0).round().to_array().map(|part| part as i8 as u8);
    [x, y, z, u16::from_le_bytes(normal)]
}

/// A direction as a point of an octahedron that is unfolded into the square from -1 to 1.
fn octahedral(direction: Vec3) -> Vec2 {
    let point = direction / direction.abs().element_sum();
    if point.z >= 0.0 {
        point.truncate()
    } else {
        (1.0 - Vec2::new(point.y, point.x).abs()) * point.truncate().signum()
    }
}
