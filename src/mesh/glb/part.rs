//! One primitive of one node's mesh: its triangles, and how morph targets and joints move its vertices.

use std::collections::HashMap;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use gltf::accessor::Dimensions;
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Node, Primitive};

use super::accessors::Accessors;
use super::materials::Paints;
use super::rig::PosedRig;
use super::{Checked, Point, broken, too_detailed, unplayable};
use crate::mesh::body::Mesh;
use crate::mesh::{Corner, Geometry};

/// In a mesh whose morph targets are animated.
const MAX_MORPH_TARGETS: usize = 256;
/// Each set gives a vertex four joints.
const MAX_JOINT_SETS: u32 = 8;

struct MorphTarget {
    /// Its position among the mesh's targets.
    index: usize,
    weight_at_rest: f32,
    /// What it adds to each vertex. Either list may be empty.
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
}

struct Skin {
    /// Its number in the file.
    index: usize,
    /// For each vertex, the joints that it follows, with weights that add up to 1.
    influences: Vec<Vec<(usize, f32)>>,
}

/// It has only the vertices that its triangles use, since parts may share one list of vertices.
pub(super) struct Part {
    node: usize,
    /// Each vertex's number in the file.
    sources: Vec<usize>,
    triangles: Vec<[u32; 3]>,
    positions: Vec<Vec3>,
    /// With none, its faces are flat, and so each triangle is drawn with three vertices of its own.
    normals: Option<Vec<Vec3>>,
    targets: Vec<MorphTarget>,
    skin: Option<Skin>,
}

/// Reads the attributes of the vertices that are used.
struct Vertices<'a> {
    accessors: &'a Accessors<'a>,
    /// How many the file has.
    count: usize,
    sources: &'a [usize],
}

impl Vertices<'_> {
    fn check_count(&self, accessor: &Accessor<'_>, what: &str) -> Checked<()> {
        if accessor.count() != self.count {
            return Err(broken(format!("its {what} has {} items for {} vertices", accessor.count(), self.count)));
        }
        Ok(())
    }

    fn vectors(&self, accessor: Option<Accessor<'_>>, what: &str) -> Checked<Option<Vec<Vec3>>> {
        let Some(accessor) = accessor else { return Ok(None) };
        self.check_count(&accessor, what)?;
        let all = self.accessors.vectors(&accessor, what)?;
        Ok(Some(self.sources.iter().map(|source| all[*source]).collect()))
    }

    /// Unless they are animated, only those that have a weight.
    fn targets(&self, node: &Node<'_>, primitive: &Primitive<'_>, is_animated: bool) -> Checked<Vec<MorphTarget>> {
        if is_animated && primitive.morph_targets().len() > MAX_MORPH_TARGETS {
            let why = format!("a mesh may have at most {MAX_MORPH_TARGETS} animated morph targets; export fewer");
            return Err(unplayable(why));
        }
        let weights = node.weights().or(node.mesh().and_then(|mesh| mesh.weights())).unwrap_or_default();
        let mut targets = Vec::new();
        for (index, target) in primitive.morph_targets().enumerate() {
            let weight_at_rest = weights.get(index).copied().unwrap_or(0.0);
            if is_animated || weight_at_rest != 0.0 {
                let positions = self.vectors(target.positions(), "morph target's POSITION")?.unwrap_or_default();
                let normals = self.vectors(target.normals(), "morph target's NORMAL")?.unwrap_or_default();
                targets.push(MorphTarget { index, weight_at_rest, positions, normals });
            }
        }
        Ok(targets)
    }

    fn skin(&self, node: &Node<'_>, primitive: &Primitive<'_>) -> Checked<Option<Skin>> {
        let has_set = |set: u32| primitive.get(&Semantic::Joints(set)).is_some();
        let Some(skin) = node.skin().filter(|_| has_set(0)) else { return Ok(None) };
        if has_set(MAX_JOINT_SETS) {
            return Err(format!("a vertex may follow at most {} joints; limit its weights", 4 * MAX_JOINT_SETS));
        }
        let mut influences = vec![Vec::new(); self.sources.len()];
        for set in 0..MAX_JOINT_SETS {
            let Some(joints) = primitive.get(&Semantic::Joints(set)) else { continue };
            let (joints_name, weights_name) = (format!("JOINTS_{set}"), format!("WEIGHTS_{set}"));
            let weights = primitive.get(&Semantic::Weights(set));
            let weights = weights.ok_or_else(|| broken(format!("it has {joints_name} but no {weights_name}")))?;
            self.check_count(&joints, &joints_name)?;
            self.check_count(&weights, &weights_name)?;
            let joints = self.accessors.indices(&joints, Dimensions::Vec4, &joints_name)?;
            let weights = self.accessors.finite(&weights, Dimensions::Vec4, &weights_name)?;
            for (own, source) in influences.iter_mut().zip(self.sources) {
                let slots = (4 * source..4 * source + 4).filter(|slot| weights[*slot] > 0.0);
                own.extend(slots.map(|slot| (joints[slot] as usize, weights[slot])));
            }
        }
        for own in &mut influences {
            // A vertex with no weights is not valid, but is common. Other viewers give it to the first joint too.
            if own.is_empty() {
                own.push((0, 1.0));
            }
            let total: f32 = own.iter().map(|(_, weight)| weight).sum();
            own.iter_mut().for_each(|(_, weight)| *weight /= total);
        }
        let joint_count = skin.joints().len();
        if influences.iter().flatten().any(|(joint, _)| *joint >= joint_count) {
            return Err(broken("a vertex follows a joint that its skin does not have"));
        }
        Ok(Some(Skin { index: skin.index(), influences }))
    }
}

fn triangles_of(mode: Mode, corners: &[u32]) -> Vec<[u32; 3]> {
    let windows = corners.windows(3);
    match mode {
        Mode::TriangleStrip => windows
            .enumerate()
            .map(|(index, window)| [window[0], window[1 + index % 2], window[2 - index % 2]])
            .collect(),
        Mode::TriangleFan => windows.map(|window| [corners[0], window[1], window[2]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    }
}

/// Numbers the vertices again in the order of their first use, and returns their old numbers.
fn renumber(triangles: &mut [[u32; 3]]) -> Vec<usize> {
    let (mut sources, mut numbers) = (Vec::new(), HashMap::new());
    for corner in triangles.as_flattened_mut() {
        *corner = *numbers.entry(*corner).or_insert_with(|| {
            sources.push(*corner as usize);
            sources.len() as u32 - 1
        });
    }
    sources
}

/// The inverse transpose, but for its scale, which keeps it finite for a transform that flattens.
fn normal_matrix(transform: &Affine3A) -> Mat3A {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * transform.matrix3.determinant().signum()
}

impl Part {
    /// Returns `None` for points and lines. `is_morphed` is whether an animation weighs its morph targets.
    pub fn read(
        node: &Node<'_>,
        primitive: &Primitive<'_>,
        accessors: &Accessors<'_>,
        is_morphed: bool,
        most_triangles: usize,
    ) -> Checked<Option<Self>> {
        let has_faces = matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
        let Some(positions) = primitive.get(&Semantic::Positions).filter(|_| has_faces) else { return Ok(None) };
        let count = positions.count();
        if count.max(primitive.indices().map_or(0, |indices| indices.count())) > 3 * most_triangles {
            return Err(too_detailed(most_triangles));
        }
        let positions = accessors.vectors(&positions, "POSITION")?;
        let corners = match primitive.indices() {
            Some(indices) => accessors.indices(&indices, Dimensions::Scalar, "indices")?,
            None => (0..count as u32).collect(),
        };
        if corners.iter().any(|&corner| corner as usize >= count) {
            return Err(broken("a triangle names a vertex that is not there"));
        }
        let mut triangles = triangles_of(primitive.mode(), &corners);
        if triangles.is_empty() {
            return Ok(None);
        }
        let sources = renumber(&mut triangles);
        let vertices = Vertices { accessors, count, sources: &sources };
        Ok(Some(Self {
            node: node.index(),
            positions: sources.iter().map(|source| positions[*source]).collect(),
            normals: vertices.vectors(primitive.get(&Semantic::Normals), "NORMAL")?,
            targets: vertices.targets(node, primitive, is_morphed)?,
            skin: vertices.skin(node, primitive)?,
            triangles,
            sources,
        }))
    }

    /// Adds its triangles to a mesh, and its vertices in the order that `pose` gives them.
    pub fn add_to(&self, mesh: &mut Mesh, paints: &Paints) {
        let first = mesh.vertices.len() as u32;
        if self.normals.is_some() {
            mesh.vertices.extend(self.sources.iter().map(|source| paints.vertex(*source)));
            mesh.triangles.extend(self.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
        } else {
            let corners = self.triangles.as_flattened().iter();
            mesh.vertices.extend(corners.map(|corner| paints.vertex(self.sources[*corner as usize])));
            mesh.triangles.extend((first..mesh.vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]));
        }
    }

    /// `color` takes a vertex's number in the file.
    pub fn add_to_geometry(&self, geometry: &mut Geometry, rig: &PosedRig, color: impl Fn(usize) -> Option<Vec3>) {
        let first = geometry.corners.len() as u32;
        let corner = |(Point { position, normal }, source): (Point, &usize)| Corner {
            position,
            normal,
            color: color(*source).unwrap_or(Corner::STONE),
        };
        geometry.corners.extend(self.points(rig).into_iter().zip(&self.sources).map(corner));
        geometry.triangles.extend(self.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
    }

    /// A point for each vertex that `add_to` adds.
    pub fn pose(&self, rig: &PosedRig) -> Vec<Point> {
        let points = self.points(rig);
        if self.normals.is_some() { self.fill_in_normals(points) } else { self.with_flat_faces(&points) }
    }

    /// Morphs its vertices, and then moves them by their joints or else by its node.
    fn points(&self, rig: &PosedRig) -> Vec<Point> {
        let (mut positions, mut normals) = (self.positions.clone(), self.normals.clone().unwrap_or_default());
        for target in &self.targets {
            let animated = rig.nodes[self.node].weights.as_ref().and_then(|weights| weights.get(target.index));
            let weight = animated.copied().unwrap_or(target.weight_at_rest);
            if weight != 0.0 {
                positions.iter_mut().zip(&target.positions).for_each(|(own, added)| *own += weight * *added);
                normals.iter_mut().zip(&target.normals).for_each(|(own, added)| *own += weight * *added);
            }
        }
        let skin = self.skin.as_ref().map(|skin| (&skin.influences, &rig.skins[&skin.index]));
        let point = |(vertex, position): (usize, Vec3)| {
            // The specification has a skinned mesh ignore the transform of its own node.
            let transform =
                skin.map_or(rig.transforms[self.node], |(influences, joints)| blend(&influences[vertex], joints));
            let normal = normals.get(vertex).map_or(Vec3::ZERO, |normal| normal_matrix(&transform) * *normal);
            Point { position: transform.transform_point3(position), normal: normal.normalize_or_zero() }
        };
        positions.into_iter().enumerate().map(point).collect()
    }

    fn with_flat_faces(&self, points: &[Point]) -> Vec<Point> {
        let corners = |triangle: &[u32; 3]| {
            let normal = face_normal(triangle, points).normalize_or(Vec3::Y);
            triangle.map(|corner| Point { normal, ..points[corner as usize] })
        };
        self.triangles.iter().flat_map(corners).collect()
    }

    /// Exporters write a normal of no length where a face has no area. It gets that of the faces round it.
    fn fill_in_normals(&self, mut points: Vec<Point>) -> Vec<Point> {
        if points.iter().any(|point| point.normal == Vec3::ZERO) {
            let mut sums = vec![Vec3::ZERO; points.len()];
            for triangle in &self.triangles {
                triangle.iter().for_each(|corner| sums[*corner as usize] += face_normal(triangle, &points));
            }
            for (point, sum) in points.iter_mut().zip(sums) {
                point.normal = point.normal.normalize_or(sum.normalize_or(Vec3::Y));
            }
        }
        points
    }
}

fn face_normal(triangle: &[u32; 3], points: &[Point]) -> Vec3 {
    let [a, b, c] = triangle.map(|corner| points[corner as usize].position);
    (b - a).cross(c - a)
}

/// The weighted sum of some joints' transforms.
fn blend(influences: &[(usize, f32)], joints: &[Affine3A]) -> Affine3A {
    let mut sum = Affine3A { matrix3: Mat3A::ZERO, translation: Vec3A::ZERO };
    for &(joint, weight) in influences {
        sum.matrix3 += joints[joint].matrix3 * weight;
        sum.translation += joints[joint].translation * weight;
    }
    sum
}
