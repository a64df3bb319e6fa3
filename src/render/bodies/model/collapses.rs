//! Orders a mesh's edges by how little its shape changes when each is collapsed, by Garland and Heckbert's quadric
//! error. The error is summed over several poses, so that the joints of an animated mesh are kept.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use glam::{IVec3, Mat4, Vec3, Vec4};

use super::bake::Pose;

/// Vertices this close in every pose, in body lengths, are one. Files split them at seams and at sharp edges.
const WELD_DISTANCE: f32 = 1e-5;
/// How much a distance within the surface counts beside one across it. It keeps the triangles of flat parts even.
const SLIDE_WEIGHT: f32 = 1e-3;
/// An edge whose error has grown by less than this factor since it was queued keeps its turn.
const REQUEUE_FACTOR: f32 = 1.2;

/// The way from a mesh down to nothing.
pub(super) struct Collapses {
    /// For each vertex, the first that is at the same place.
    welded: Vec<u32>,
    /// In order, each vertex that goes and the one that it joins.
    steps: Vec<[u32; 2]>,
}

/// For each vertex and each pose, the matrix Q for which p·Qp is the error of moving that vertex to the point p.
struct Quadrics<'a> {
    poses: &'a [&'a Pose],
    matrices: Vec<Mat4>,
}

impl Collapses {
    pub fn new(triangles: &[[u32; 3]], poses: &[&Pose]) -> Self {
        let welded = weld(poses);
        let triangles = triangles.iter().map(|triangle| triangle.map(|corner| welded[corner as usize]));
        // Each edge, with the corner that faces it in each of its triangles.
        let mut edges = BTreeMap::<[u32; 2], Vec<u32>>::new();
        for [a, b, c] in triangles.filter(|[a, b, c]| a != b && b != c && c != a) {
            for (one, other, facing) in [(a, b, c), (b, c, a), (c, a, b)] {
                edges.entry([one.min(other), one.max(other)]).or_default().push(facing);
            }
        }
        let mut quadrics = Quadrics { poses, matrices: vec![Mat4::ZERO; welded.len() * poses.len()] };
        edges.iter().for_each(|(edge, facing)| quadrics.add_edge(*edge, facing));

        // Floats that are not negative are in the same order as their bits.
        let entry = |error: f32, edge: [u32; 2]| Reverse((error.to_bits(), edge));
        let mut queue: BinaryHeap<_> = edges.keys().map(|edge| entry(quadrics.best_way(*edge).0, *edge)).collect();
        let (mut joined, mut steps) = (welded.clone(), Vec::new());
        while let Some(Reverse((queued_error, edge))) = queue.pop() {
            let edge = edge.map(|end| survivor_of(end, &mut joined));
            if edge[0] == edge[1] {
                continue;
            }
            let (error, [going, staying]) = quadrics.best_way(edge);
            if error > REQUEUE_FACTOR * f32::from_bits(queued_error) {
                queue.push(entry(error, edge));
            } else {
                quadrics.merge(going, staying);
                joined[going as usize] = staying;
                steps.push([going, staying]);
            }
        }
        Self { welded, steps }
    }

    pub fn count(&self) -> usize {
        self.steps.len()
    }

    /// For each vertex, the one that it has become after so many collapses.
    pub fn survivors(&self, count: usize) -> Vec<u32> {
        let mut joined = self.welded.clone();
        self.steps[..count].iter().for_each(|&[going, staying]| joined[going as usize] = staying);
        (0..joined.len() as u32).map(|vertex| survivor_of(vertex, &mut joined)).collect()
    }
}

fn weld(poses: &[&Pose]) -> Vec<u32> {
    let mut first_at = HashMap::<Vec<IVec3>, u32>::new();
    let places =
        |vertex: usize| poses.iter().map(|pose| (pose[vertex].position / WELD_DISTANCE).round().as_ivec3()).collect();
    (0..poses[0].len()).map(|vertex| *first_at.entry(places(vertex)).or_insert(vertex as u32)).collect()
}

/// Follows `joined` to its end, and shortens the way for the next time.
fn survivor_of(mut vertex: u32, joined: &mut [u32]) -> u32 {
    while joined[vertex as usize] != vertex {
        joined[vertex as usize] = joined[joined[vertex as usize] as usize];
        vertex = joined[vertex as usize];
    }
    vertex
}

/// The quadric of the squared distance from a plane, times the squared length of its normal.
fn plane(normal: Vec3, through: Vec3) -> Mat4 {
    let plane = normal.extend(-normal.dot(through));
    Mat4::from_cols(plane * plane.x, plane * plane.y, plane * plane.z, plane * plane.w)
}

impl Quadrics<'_> {
    fn index(&self, vertex: u32, pose: usize) -> usize {
        vertex as usize * self.poses.len() + pose
    }

    /// Holds an edge's ends to the planes of its triangles, and to the edge itself if it is a rim.
    fn add_edge(&mut self, ends: [u32; 2], facing: &[u32]) {
        for (number, pose) in self.poses.iter().enumerate() {
            let [start, end] = ends.map(|end| pose[end as usize].position);
            let (mut faces, mut area, mut inward) = (Mat4::ZERO, 0.0, Vec3::ZERO);
            for &corner in facing {
                let normal = 0.5 * (end - start).cross(pose[corner as usize].position - start);
                faces += plane(normal.normalize_or_zero(), start) * normal.length();
                area += normal.length();
                inward += normal.cross(end - start).normalize_or_zero() / facing.len() as f32;
            }
            // On a smooth surface the triangles lie to both sides, and `inward` cancels. At the rim of a wing or a fin
            // it does not, whether that is one sheet or two. The faces' planes alone would let such a rim wear away.
            let rim = plane(inward, start) * start.distance_squared(end);
            for (vertex, position) in ends.into_iter().zip([start, end]) {
                let slide: Mat4 = Vec3::AXES.map(|axis| plane(axis, position)).into_iter().sum();
                let index = self.index(vertex, number);
                self.matrices[index] += faces + rim + slide * (SLIDE_WEIGHT * area);
            }
        }
    }

    /// The lesser error of collapsing an edge to one of its ends, with the end that goes and the one that stays.
    fn best_way(&self, [one, other]: [u32; 2]) -> (f32, [u32; 2]) {
        let [at_one, at_other] = [one, other].map(|end| {
            let error_in = |(number, pose): (usize, &&Pose)| {
                let point: Vec4 = pose[end as usize].position.extend(1.0);
                point.dot((self.matrices[self.index(one, number)] + self.matrices[self.index(other, number)]) * point)
            };
            self.poses.iter().enumerate().map(error_in).sum::<f32>().max(f32::MIN_POSITIVE)
        });
        if at_one <= at_other { (at_one, [other, one]) } else { (at_other, [one, other]) }
    }

    fn merge(&mut self, going: u32, staying: u32) {
        for pose in 0..self.poses.len() {
            let (added, index) = (self.matrices[self.index(going, pose)], self.index(staying, pose));
            self.matrices[index] += added;
        }
    }
}
