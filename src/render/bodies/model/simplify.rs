//! Makes a mesh of fewer triangles that can take any pose of the full one.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::bake::Pose;
use crate::render::bodies::glb::Point;
use crate::render::bodies::mesh::{Mesh, Paint, Vertex, pack, unpack};
use crate::render::bodies::texture::{Texture, texel_near};

/// The vertices in one cell of the grid, which become one.
#[derive(Default)]
struct Cluster {
    members: Vec<Member>,
    normal: Vec3,
    paint: Paint,
    weight: f32,
}

struct Member {
    vertex: usize,
    /// The area of the triangle whose corner it is.
    weight: f32,
    /// -1 if its normal opposes the others', so that the two faces of a thin part do not cancel, and otherwise 1.
    side: f32,
}

pub(super) struct Simplified {
    /// Its triangles and their paint. `pose` gives the positions and the normals.
    pub mesh: Mesh,
    clusters: Vec<Cluster>,
}

impl Simplified {
    /// Merges the vertices in each cell of a grid over the mesh, and bakes its textures into them.
    pub fn new(mesh: &Mesh, textures: &[Texture], cells: u32) -> Self {
        let half_size = mesh.half_size().max(Vec3::splat(1e-6));
        let (mut cluster_of_cell, mut clusters, mut triangles) =
            (BTreeMap::new(), Vec::<Cluster>::new(), BTreeSet::new());
        for &triangle in &mesh.triangles {
            let (mut corners, weight) = (mesh.corners(triangle), mesh.normal(triangle).length() + 1e-12);
            let mut merged = triangle.map(|index| {
                let vertex = corners[0];
                let cell = ((0.5 + 0.499 * vertex.position / half_size) * cells as f32).as_uvec3();
                let number = *cluster_of_cell.entry(cell.to_array()).or_insert(clusters.len());
                clusters.resize_with(cluster_of_cell.len(), Cluster::default);
                let cluster = &mut clusters[number];
                let side = cluster.normal.dot(vertex.normal).signum();
                cluster.members.push(Member { vertex: index as usize, weight, side });
                cluster.normal += vertex.normal * weight * side;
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
        let vertex = |cluster: &Cluster| {
            let paint = pack(cluster.paint / cluster.weight);
            Vertex { front: paint, back: paint, ..Vertex::default() }
        };
        let mesh = Mesh { vertices: clusters.iter().map(vertex).collect(), triangles: triangles.into_iter().collect() };
        Self { mesh, clusters }
    }

    /// Its own pose, from one of the full mesh.
    pub fn pose(&self, full: &Pose) -> Pose {
        let mean = |cluster: &Cluster| {
            let mut sum = Point::default();
            for &Member { vertex, weight, side } in &cluster.members {
                sum.position += full[vertex].position * weight;
                sum.normal += full[vertex].normal * weight * side;
            }
            Point { position: sum.position / cluster.weight, normal: sum.normal.normalize_or(Vec3::Y) }
        };
        self.clusters.iter().map(mean).collect()
    }
}
