//! Reads an obstacle's or a goal's mesh from a .glb or an .obj file.

use std::io::BufReader;

use glam::Vec3;

use super::{Corner, Geometry};
use crate::scene::{MAX_LENGTH, ModelFile};
use crate::text::decoded;

const MAX_TRIANGLES: usize = 2_000_000;
const MAX_FILE_MIB: u64 = 256;

impl Geometry {
    pub(crate) fn read(file: &ModelFile) -> Result<Self, String> {
        if file.is_awaited() {
            return Err(
                "a web page cannot read an obstacle's or a goal's mesh; open this scene in the desktop viewer".into()
            );
        }
        let bytes = file.read("mesh", MAX_FILE_MIB)?;
        let geometry =
            if file.is_obj() { from_obj(&bytes)? } else { super::glb::read_geometry(&bytes, MAX_TRIANGLES)? };
        if geometry.triangles.len() > MAX_TRIANGLES {
            return Err(format!("a mesh may have at most {MAX_TRIANGLES} triangles; decimate it"));
        }
        let is_in_range = |corner: &Corner| corner.position.abs().cmple(Vec3::splat(MAX_LENGTH as f32)).all();
        if !geometry.corners.iter().all(is_in_range) {
            return Err(format!(
                "a vertex is not a number within {MAX_LENGTH} of zero; move or scale the mesh, and export it again"
            ));
        }
        let has_area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length_squared() > 0.0;
        if !geometry.triangles.iter().any(|triangle| has_area(geometry.points(*triangle))) {
            return Err("it has no faces with any area; export a mesh, rather than curves or points".into());
        }
        Ok(geometry)
    }
}

fn from_obj(bytes: &[u8]) -> Result<Geometry, String> {
    let options =
        tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, ..Default::default() };
    let no_materials = |_: &std::path::Path| Ok(Default::default());
    let (models, _) = tobj::load_obj_buf(&mut BufReader::new(decoded(bytes)), &options, no_materials)
        .map_err(|error| format!("not a sound Wavefront OBJ file ({error}); export it again"))?;
    let mut geometry = Geometry::default();
    for tobj::Model { mesh, .. } in models {
        let first = geometry.corners.len() as u32;
        geometry.corners.extend(mesh.positions.chunks(3).map(Vec3::from_slice).map(Corner::at));
        geometry
            .triangles
            .extend(mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|corner| first + corner)));
    }
    Ok(geometry)
}
