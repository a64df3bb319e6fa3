//! Makes a mesh of fewer triangles that can take any pose of the full one.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::bake::Pose;
use super::collapses::Collapses;
use crate::mesh::body::{Mesh, Paint, Vertex, pack, unpack};
use crate::mesh::glb::Point;
use crate::mesh::texture::{Texture, texel_near};

/// Vertices that have been collapsed into one.
#[derive(Default)]
struct Cluster {
    /// The one whose position it keeps.
    survivor: usize,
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
    /// Collapses edges until a mesh has no more than so many triangles, and bakes its textures into its vertices.
    pub fn new(mesh: &Mesh, textures: &[Texture], collapses: &Collapses, most_triangles: usize) -> Self {
        let counts: Vec<usize> = (0..collapses.count()).collect();
        let is_too_few = |count: &usize| triangles_left(mesh, &collapses.survivors(*count)).len() > most_triangles;
        let survivors = collapses.survivors(counts.partition_point(is_too_few));

        let (mut numbers, mut clusters) = (BTreeMap::new(), Vec::new());
        let mut number_of = |survivor: u32| {
            *numbers.entry(survivor).or_insert_with(|| {
                clusters.push(Cluster { survivor: survivor as usize, ..Cluster::default() });
                clusters.len() as u32 - 1
            })
        };
        let triangles =
            triangles_left(mesh, &survivors).into_iter().map(|corners| corners.map(&mut number_of)).collect();
        for &[a, b, c] in &mesh.triangles {
            let weight = mesh.normal([a, b, c]).length() + 1e-12;
            for triangle in [[a, b, c], [b, c, a], [c, a, b]] {
                // A small part that is apart from the rest may have gone altogether.
                let Some(&number) = numbers.get(&survivors[triangle[0] as usize]) else { continue };
                let (cluster, corners) = (&mut clusters[number as usize], mesh.corners(triangle));
                let side = cluster.normal.dot(corners[0].normal).signum();
                cluster.members.push(Member { vertex: triangle[0] as usize, weight, side });
                cluster.normal += corners[0].normal * weight * side;
                cluster.paint += unpack(corners[0].front) * texel_near(corners, textures).with_w(1.0) * weight;
                cluster.weight += weight;
            }
        }
        let vertex = |cluster: &Cluster| {
            let paint = pack(cluster.paint / cluster.weight);
            Vertex { front: paint, back: paint, ..Vertex::default() }
        };
        let mesh = Mesh { vertices: clusters.iter().map(vertex).collect(), triangles };
        Self { mesh, clusters }
    }

    /// Its own pose, from one of the full mesh.
    pub fn pose(&self, full: &Pose) -> Pose {
        let point = |cluster: &Cluster| {
            let normals = cluster.members.iter().map(|member| full[member.vertex].normal * member.weight * member.side);
            Point { position: full[cluster.survivor].position, normal: normals.sum::<Vec3>().normalize_or(Vec3::Y) }
        };
        self.clusters.iter().map(point).collect()
    }
}

/// The triangles that still have three corners, each once whichever way it winds.
fn triangles_left(mesh: &Mesh, survivors: &[u32]) -> BTreeSet<[u32; 3]> {
    let left = |triangle: &[u32; 3]| {
        let mut corners = triangle.map(|corner| survivors[corner as usize]);
        corners.sort_unstable();
        (corners[0] != corners[1] && corners[1] != corners[2]).then_some(corners)
    };
    mesh.triangles.iter().filter_map(left).collect()
}
