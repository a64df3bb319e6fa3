//! Makes a body, at each level of detail, from a user's model.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;

use super::mesh::{Mesh, Paint, Skin, Vertex, pack, unpack};
use super::{Levels, Outline, glb};
use crate::error::{Error, Result};

/// The x coordinates of the joints in a model's wings, as shares of half its width.
const SHOULDER: f32 = 0.14;
const WRIST: f32 = 0.45;
/// The greatest ratio of a model's width or height to its length.
const MAX_ASPECT: f32 = 50.0;
/// A model is drawn in full detail from the size at which it has a pixel for each triangle. That size, in pixels, is
/// clamped to this range.
const FINE_PIXELS: [f32; 2] = [24.0, 160.0];
/// The width of a cell of the grid that simplifies a mesh, at the largest size that the result is drawn.
const PIXELS_PER_CELL: f32 = 3.5;

pub(super) fn load(path: &Path, has_wings: bool, textures: &mut Vec<RgbaImage>) -> Result<Levels> {
    let file_error = |why: String| Error::file(format!("{}: {why}", path.display()));
    let glb::Model { mut mesh, textures: own_textures, .. } = glb::read(path).map_err(file_error)?;
    normalize(&mut mesh).map_err(file_error)?;
    fill_in_normals(&mut mesh);
    let half_width = mesh.half_size().x;
    let rig_and_double_side = |mut mesh: Mesh| {
        for vertex in &mut mesh.vertices {
            vertex.wing = if has_wings { vertex.position.x.abs() - SHOULDER * half_width } else { -1.0 };
            vertex.wrist = (WRIST - SHOULDER) * half_width;
            // Many models have fins that are a single sheet, but do not mark them as double-sided.
            vertex.is_sheet = 1;
        }
        mesh.triangles = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]).collect();
        mesh
    };
    let fine_pixels = (mesh.triangles.len() as f32).sqrt().clamp(FINE_PIXELS[0], FINE_PIXELS[1]);
    let mesh_pixels = Vec2::new(fine_pixels, 2.5 * fine_pixels.sqrt());
    let [medium, coarse] = mesh_pixels.to_array().map(|pixels| {
        // An odd number puts a cell on the middle plane, where fins are.
        let cells = ((pixels / PIXELS_PER_CELL) as u32).max(5) | 1;
        rig_and_double_side(simplify(&mesh, &own_textures, cells))
    });
    let solid = solid_share(&mesh, &own_textures);
    let mut fine = rig_and_double_side(mesh);
    let textured = fine.vertices.iter_mut().filter(|vertex| vertex.skin >= Skin::FirstTexture as u8);
    textured.for_each(|vertex| vertex.skin += textures.len() as u8);
    textures.extend(own_textures);
    let mut outline = Outline { paints: Outline::of(&medium).paints, ..Outline::of(&fine) };
    (outline.area, outline.wing_area) = (outline.area * solid, outline.wing_area * solid);
    // Only the fine mesh has textures. Fins that are cut out by alpha would turn solid without them, so such a model is
    // never simplified.
    let mesh_pixels = if solid < 0.95 { Vec2::ZERO } else { mesh_pixels };
    Ok(Levels { meshes: [fine, medium, coarse], outline, mesh_pixels })
}

/// Centers a mesh, scales it to length 1, and drops the vertices that no triangle uses.
fn normalize(mesh: &mut Mesh) -> std::result::Result<(), String> {
    let (all, mut kept) = (std::mem::take(&mut mesh.vertices), BTreeMap::new());
    for corner in mesh.triangles.as_flattened_mut() {
        *corner = *kept.entry(*corner).or_insert_with(|| {
            mesh.vertices.push(all[*corner as usize]);
            mesh.vertices.len() as u32 - 1
        });
    }
    let positions = || mesh.vertices.iter().map(|vertex| vertex.position);
    let (low, high) = (positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max));
    let size = high - low;
    if size.z * MAX_ASPECT <= size.max_element() {
        return Err("it has no length along z; turn it so that its nose points along +z, and its back along +y".into());
    }
    mesh.vertices.iter_mut().for_each(|vertex| vertex.position = (vertex.position - 0.5 * (low + high)) / size.z);
    Ok(())
}

fn fill_in_normals(mesh: &mut Mesh) {
    let mut sums = vec![Vec3::ZERO; mesh.vertices.len()];
    for &triangle in &mesh.triangles {
        triangle.into_iter().for_each(|corner| sums[corner as usize] += mesh.normal(triangle));
    }
    for (vertex, sum) in mesh.vertices.iter_mut().zip(sums) {
        vertex.normal = vertex.normal.normalize_or(sum.normalize_or(Vec3::Y));
    }
}

/// The mean of a texture over the part of a triangle that is nearest its first corner, with its alpha.
pub(super) fn texel_near(corners: [&Vertex; 3], textures: &[RgbaImage]) -> Vec4 {
    let Some(texture) = corners[0].skin.checked_sub(Skin::FirstTexture as u8) else { return Vec4::ONE };
    let texture = &textures[usize::from(texture)];
    let (size, [a, b, c]) = (glam::UVec2::from(texture.dimensions()), corners.map(|corner| corner.pattern));
    let texel = |[toward_b, toward_c]: [f32; 2]| {
        let place = (a + (b - a) * toward_b + (c - a) * toward_c).fract_gl() * size.as_vec2();
        let place = place.as_uvec2().min(size - 1);
        Vec4::from(texture.get_pixel(place.x, place.y).0.map(|part| (f32::from(part) / 255.0).powf(2.2)))
    };
    let places = [[0.08, 0.08], [0.35, 0.1], [0.1, 0.35], [0.27, 0.27]];
    places.map(texel).iter().sum::<Vec4>() / places.len() as f32
}

/// The share of a mesh's surface that the alpha of its textures does not cut out.
fn solid_share(mesh: &Mesh, textures: &[RgbaImage]) -> f32 {
    let (mut clear, mut total) = (0.0, 1e-12);
    for (a, b, c) in mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b, c), (b, c, a), (c, a, b)]) {
        let area = mesh.normal([a, b, c]).length();
        clear += area * (1.0 - texel_near(mesh.corners([a, b, c]), textures).w);
        total += area;
    }
    1.0 - clear / total
}

/// Merges the vertices in each cell of a grid over the mesh, and bakes its textures into them.
fn simplify(mesh: &Mesh, textures: &[RgbaImage], cells: u32) -> Mesh {
    #[derive(Default)]
    struct Cluster {
        position: Vec3,
        normal: Vec3,
        paint: Paint,
        weight: f32,
    }
    let half_size = mesh.half_size().max(Vec3::splat(1e-6));
    let (mut cluster_of_cell, mut clusters, mut triangles) = (BTreeMap::new(), Vec::<Cluster>::new(), BTreeSet::new());
    for &triangle in &mesh.triangles {
        let (mut corners, weight) = (mesh.corners(triangle), mesh.normal(triangle).length() + 1e-12);
        let mut merged = [0; 3].map(|_| {
            let vertex = corners[0];
            let cell = ((0.5 + 0.499 * vertex.position / half_size) * cells as f32).as_uvec3();
            let number = *cluster_of_cell.entry(cell.to_array()).or_insert(clusters.len());
            clusters.resize_with(cluster_of_cell.len(), Cluster::default);
            let cluster = &mut clusters[number];
            cluster.position += vertex.position * weight;
            // A normal that opposes the sum is flipped, so that the two faces of a thin part do not cancel.
            cluster.normal += vertex.normal * weight * cluster.normal.dot(vertex.normal).signum();
            cluster.paint += unpack(vertex.front) * texel_near(corners, textures).with_w(1.0) * weight;
            cluster.weight += weight;
            corners.rotate_left(1);
            number as u32
        });
        merged.sort_unstable();
        if merged[0] != merged[1] && merged[1] != merged[2] {
            triangles.insert(merged);
        }
    }
    let vertex = |Cluster { position, normal, paint, weight }: Cluster| Vertex {
        position: position / weight,
        normal: normal.normalize_or(Vec3::Y),
        front: pack(paint / weight),
        back: pack(paint / weight),
        ..Vertex::default()
    };
    Mesh { vertices: clusters.into_iter().map(vertex).collect(), triangles: triangles.into_iter().collect() }
}
