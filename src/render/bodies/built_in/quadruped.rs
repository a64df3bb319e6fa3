//! Builds a four-legged body part by part, and gives each vertex the joints that shaders/render/walk.wgsl moves it by.
//! Parts are measured in centimeters, as (how far out from the middle, height above the ground, how far back from the
//! nose).

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::loft::{Ring, Rings};
use super::shapes::{Form, from_nose, smoothstep, spline};
use crate::mesh::body::{Mesh, Paint, Vertex, pack, share, unpack};
use crate::scene::Stroke;
use crate::shaders::render::walk::{BONES, FORELEGS, NECK, TAIL};

/// In body lengths: how far from where two parts meet their shading is blended.
const SEAM: f32 = 0.022;

/// It takes a point in centimeters, and the way that it faces.
pub type Look = fn(Vec3, Vec3) -> Vertex;

pub struct Leg {
    /// From within the trunk to the sole.
    pub rings: &'static [Ring],
    /// The height and the distance back of its top, of its knee or hock, and of its ankle.
    pub joints: [[f32; 2]; 3],
    pub is_fore: bool,
}

pub struct Quadruped {
    mesh: Mesh,
    length: f32,
    /// The height of the mesh's origin.
    middle: f32,
    /// The first vertex that belongs to no limb yet.
    unjointed: usize,
}

/// Some of the rings of a part, for a simpler mesh.
pub fn pick(rings: &[Ring], indices: &[usize]) -> Vec<Ring> {
    indices.iter().map(|&index| rings[index]).collect()
}

impl Quadruped {
    pub fn new(length: f32, height: f32) -> Self {
        Self { mesh: Mesh::default(), length, middle: 0.5 * height, unjointed: 0 }
    }

    fn to_lengths(&self, point: Vec3) -> Vec3 {
        (point - self.middle * Vec3::Y) / self.length
    }

    fn centimeters_of(&self, vertex: &Vertex) -> Vec3 {
        Vec3::new(vertex.position.x, vertex.position.y, 0.5 - vertex.position.z) * self.length + self.middle * Vec3::Y
    }

    /// Adds what `add` does, with its mirror image if it is to one side, and returns the new vertices.
    fn part(&mut self, is_paired: bool, add: impl Fn(&mut Mesh)) -> Range<usize> {
        let first = self.mesh.vertices.len();
        if is_paired {
            self.mesh.mirrored(add);
        } else {
            add(&mut self.mesh);
        }
        first..self.mesh.vertices.len()
    }

    /// Adds a tube, or a pair of them.
    pub fn tube(&mut self, rings: &[Ring], lie: Rings, grid: [usize; 2], look: Look) -> Range<usize> {
        let Self { length, middle, .. } = *self;
        let scaled =
            |&[out, height, back, wide, deep]: &Ring| [out, height - middle, back, wide, deep].map(|cm| cm / length);
        let rings: Vec<Ring> = rings.iter().map(scaled).collect();
        self.part(rings.iter().any(|ring| ring[0] != 0.0), |mesh| {
            mesh.loft(&rings, lie, grid, |point, facing| look(point * length + middle * Vec3::Y, facing));
        })
    }

    /// Adds an ellipsoid, or a pair of them.
    pub fn ball(&mut self, center: [f32; 3], radii: [f32; 3], sides: usize, look: Look) -> Range<usize> {
        let Self { length, middle, .. } = *self;
        let (center, radii) = (self.to_lengths(center.into()), Vec3::from(radii) / length);
        self.part(center.x != 0.0, |mesh| {
            mesh.ball(center, radii, sides, |point, facing| look(point * length + middle * Vec3::Y, facing));
        })
    }

    /// Adds a ragged sheet of long hair. Each lock is its root and its tip, and `between` more are put between each two.
    pub fn fringe(&mut self, locks: &[[[f32; 3]; 2]], between: usize, look: Look) {
        let ends =
            |end: usize| spline(&locks.iter().map(|lock| Vec3::from(lock[end])).collect::<Vec<_>>(), between + 1);
        let (roots, tips) = (ends(0), ends(1));
        let vertex = |lock: usize, row: usize| {
            // Every other lock is short, and no two lie quite alike.
            let own = (lock as f32 * 0.618).fract();
            let length = if between == 0 { 0.85 } else { 1.0 - 0.24 * own - 0.14 * (lock % 2) as f32 };
            let along = [0.0, 0.55, length][row];
            let aside = if between == 0 { 0.0 } else { 0.3 * (own - 0.5) * roots[lock].distance(tips[lock]) };
            let point = roots[lock].lerp(tips[lock], along) + aside * along * Vec3::X;
            let pattern = Vec2::new(0.015 * along, 0.004 * lock as f32);
            Vertex { position: from_nose(self.to_lengths(point).into()), pattern, ..look(point, Vec3::X) }
        };
        let rows: &[usize] = if between == 0 { &[0, 2] } else { &[0, 1, 2] };
        let vertices: Vec<Vec<_>> =
            (0..roots.len()).map(|lock| rows.iter().map(|&row| vertex(lock, row)).collect()).collect();
        self.part(roots[0].x != 0.0, |mesh| {
            mesh.surface(roots.len(), rows.len(), Form::Sheet, |lock, row| vertices[lock][row]);
        });
    }

    /// Near where a part comes out of another it is lit and painted as that one is, which hides the seam.
    pub fn blend(&mut self, part: Range<usize>, into: Range<usize>) {
        let under = self.mesh.vertices[into].to_vec();
        for vertex in &mut self.mesh.vertices[part] {
            // The mean of the nearest few, so that it changes smoothly from one to the next.
            let (mut normal, mut paint, mut height, mut total) = (Vec3::ZERO, Paint::ZERO, 0.0, 0.0);
            for other in &under {
                let away = vertex.position - other.position;
                let weight = (away.length_squared() / (SEAM * SEAM) + 0.1).powi(-4);
                normal += weight * other.normal;
                paint += weight * unpack(other.front);
                height += weight * away.length() * away.normalize_or_zero().dot(other.normal).max(0.0).sqrt();
                total += weight;
            }
            let own_share = smoothstep(0.0, 1.6 * SEAM, height / total);
            vertex.normal = normal.normalize_or(vertex.normal).lerp(vertex.normal, own_share).normalize_or(Vec3::Y);
            vertex.front = pack((paint / total).lerp(unpack(vertex.front), own_share));
            vertex.back = vertex.front;
        }
    }

    /// Makes a limb of all the parts since the last. `limb` takes a point, and gives its limb and how far down that it
    /// is, from 0 to 1.
    fn join(&mut self, joints: &[[f32; 2]], limb: impl Fn(Vec3) -> (u32, f32)) {
        let joints: Vec<Vec3> = joints
            .iter()
            .map(|&[height, back]| from_nose(self.to_lengths(Vec3::new(0.0, height, back)).into()))
            .collect();
        for index in self.unjointed..self.mesh.vertices.len() {
            let (limb, along) = limb(self.centimeters_of(&self.mesh.vertices[index]));
            let vertex = &mut self.mesh.vertices[index];
            (vertex.stroke, vertex.feather, vertex.suppleness) = (Stroke::Walk as u8, limb as u8, share(along));
            for (number, joint) in joints.iter().enumerate() {
                vertex.set_shift(number, *joint - vertex.position);
            }
        }
        self.unjointed = self.mesh.vertices.len();
    }

    /// The parts so far are the trunk, the neck and the head. What is ahead of the joint nods about it, and fully so
    /// from `bend` centimeters on.
    pub fn join_neck(&mut self, joint: [f32; 2], bend: f32) {
        self.join(&[joint], |point| (NECK, smoothstep(joint[1], joint[1] - bend, point.z)));
    }

    /// The parts since the neck are the tail.
    pub fn join_tail(&mut self, joint: [f32; 2], length: f32) {
        let from_root = |point: Vec3| Vec2::new(point.y, point.z).distance(joint.into());
        self.join(&[joint], |point| (TAIL, 0.55 + 0.45 * (from_root(point) / length).min(1.0)));
    }

    /// Makes a pair of legs of the parts since the last limb.
    pub fn join_legs(&mut self, leg: &Leg) {
        let [top, knee, ankle] = leg.joints.map(|[height, _]| height);
        let first = if leg.is_fore { FORELEGS } else { 0 };
        self.join(&leg.joints, |point| {
            let past = |joint: f32, above: f32, below: f32| smoothstep(joint + above, joint - below, point.y);
            let bones = past(top, 16.0, 24.0) + past(knee, 5.0, 5.0) + past(ankle, 3.5, 2.5);
            (first + u32::from(point.x < 0.0), bones / BONES)
        });
    }

    pub fn finish(mut self) -> Mesh {
        // A curve through the rings of a foot may dip below its sole.
        let ground = self.to_lengths(Vec3::ZERO).y;
        self.mesh.vertices.iter_mut().for_each(|vertex| vertex.position.y = vertex.position.y.max(ground));
        self.mesh
    }
}
