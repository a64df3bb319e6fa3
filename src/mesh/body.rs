//! A body's triangles. A body is 1 long, with its nose toward +z and its back toward +y.

use glam::{Vec2, Vec3, Vec4};

use crate::scene::Stroke;
use crate::shaders::render::bend::{self, FARTHEST_SHIFT};
use crate::shaders::render::skin;

/// A linear RGB color, and in `w` the reflectivity, from 0 to 1.
pub(crate) type Paint = Vec4;

/// The fine pattern on a surface, as in shaders/render/skin.wgsl.
#[derive(Clone, Copy)]
pub(crate) enum Skin {
    Bare = skin::BARE as isize,
    Scales = skin::SCALES as isize,
    Hide = skin::SHARK_SKIN as isize,
    Rays = skin::FIN_RAYS as isize,
    SpottedPlumage = skin::SPOTTED_PLUMAGE as isize,
    BarredPlumage = skin::BARRED_PLUMAGE as isize,
    FringedFeather = skin::FRINGED_FEATHER as isize,
    BarredFeather = skin::BARRED_FEATHER as isize,
    Fur = skin::FUR as isize,
    /// A model's texture number `n` has the skin `FirstTexture + n`.
    FirstTexture = skin::FIRST_TEXTURE as isize,
}

/// The poses of a flier, beside the glide that it has at rest. Number 2 is its flare, which only `Mesh::from_poses` sets.
#[derive(Clone, Copy)]
pub(crate) enum WingPose {
    Flexed = 0,
    Tucked = 1,
    Perched = 3,
}

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The texture coordinates, which also place a procedural skin's pattern.
    pub pattern: Vec2,
    /// The distance outward from the shoulder. It is above 0 only on a wing.
    pub wing: f32,
    /// The distance from the shoulder to the wrist.
    pub wrist: f32,
    /// The paint on each face, as `pack` gives it.
    pub front: [u8; 4],
    pub back: [u8; 4],
    pub bin: u8,
    /// 1 where both faces can be seen.
    pub is_sheet: u8,
    pub stroke: u8,
    pub skin: u8,
    /// Where its model's animation is, as shaders/render/model.wgsl reads it.
    pub keys: [u32; 2],
    /// These three are shares, as `share` gives them. How much light comes through it...
    pub thinness: u8,
    /// ...how boldly its skin's markings show...
    pub markings: u8,
    /// ...and how much of the body takes part in a swimming stroke, from the tail alone to all of it. In a walker it
    /// is how far down its limb the vertex is.
    pub suppleness: u8,
    /// Tells one feather from the next. In a walker it is the limb, as shaders/render/walk.wgsl numbers them.
    pub feather: u8,
    /// Four vectors, with a row for each axis. In a flier they are how far it moves in each `WingPose`. In a walker, they
    /// are the way from it to each joint of its limb.
    pub shifts: [[i16; 4]; 3],
}

/// Stores square roots, which give dark colors more of the 8 bits' precision.
pub(crate) fn pack(paint: Paint) -> [u8; 4] {
    paint.to_array().map(|part| share(part.max(0.0).sqrt()))
}

pub(crate) fn unpack(paint: [u8; 4]) -> Paint {
    paint.map(|root| (f32::from(root) / 255.0).powi(2)).into()
}

pub(crate) fn share(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

impl Vertex {
    pub(crate) fn shift(&self, index: usize) -> Vec3 {
        Vec3::from(self.shifts.map(|row| f32::from(row[index]))) * FARTHEST_SHIFT / f32::from(i16::MAX)
    }

    pub(crate) fn set_shift(&mut self, index: usize, shift: Vec3) {
        for (row, part) in self.shifts.iter_mut().zip(shift.to_array()) {
            row[index] = (part / FARTHEST_SHIFT * f32::from(i16::MAX)).round() as i16;
        }
    }

    pub(crate) fn position_in(&self, pose: WingPose) -> Vec3 {
        self.position + self.shift(pose as usize)
    }

    pub(crate) fn set_position_in(&mut self, pose: WingPose, position: Vec3) {
        self.set_shift(pose as usize, position - self.position);
    }

    /// Stretches it in every pose.
    pub(crate) fn stretch(&mut self, width: f32, height: f32) {
        let scale = Vec3::new(width, height, 1.0);
        (self.position, self.wing, self.wrist) = (self.position * scale, self.wing * width, self.wrist * width);
        (0..4).for_each(|index| self.set_shift(index, self.shift(index) * scale));
    }

    /// Gives poses to a wing that has none of its own.
    pub(crate) fn pose_wing(&mut self) {
        self.set_position_in(WingPose::Flexed, self.closed(0.5).0);
        self.set_position_in(WingPose::Tucked, self.closed(1.0).0);
        // What still stands out from the shoulder then hangs down the flank.
        let (position, out) = self.closed(1.4);
        self.set_position_in(WingPose::Perched, position - out * Vec3::new(0.7 * position.x.signum(), 0.8, 0.0));
    }

    /// Where it is as its wing closes by a share, and how far out from the shoulder. The arm shortens, and the hand
    /// swings back.
    fn closed(&self, closing: f32) -> (Vec3, f32) {
        let (arm, hand) = (self.wing.clamp(0.0, self.wrist), (self.wing - self.wrist).max(0.0));
        let (back, out) = (1.1 * closing).sin_cos();
        let inward = 0.5 * closing * arm + hand * (1.0 - out);
        (self.position - Vec3::new(inward * self.position.x.signum(), 0.0, hand * back), arm + hand - inward)
    }
}

/// Triangles wind counterclockwise seen from outside, and each triangle of a sheet is listed once for each face.
#[derive(Clone, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub(crate) fn with_stroke(mut self, stroke: Stroke) -> Self {
        // A body is built with joints or with poses, and neither must be read as the other.
        let has_legs = self.has_legs();
        if has_legs && stroke != Stroke::Walk {
            self.vertices.iter_mut().for_each(|vertex| (vertex.shifts, vertex.suppleness) = Default::default());
        }
        let stroke = if stroke == Stroke::Walk && !has_legs { Stroke::Rigid } else { stroke };
        let needs_poses = stroke == Stroke::Flap && self.vertices.iter().all(|vertex| vertex.shifts == [[0; 4]; 3]);
        for vertex in &mut self.vertices {
            vertex.stroke = stroke as u8;
            if needs_poses && vertex.wing > 0.0 {
                vertex.pose_wing();
            }
        }
        self
    }

    /// Whether it has joints for the shader to walk it by.
    pub(crate) fn has_legs(&self) -> bool {
        self.vertices.iter().any(|vertex| vertex.stroke == Stroke::Walk as u8)
    }

    /// The same mesh, with every vertex where `place` puts it.
    pub(crate) fn moved(&self, place: impl Fn(&Vertex) -> Vec3) -> Self {
        let vertices = self.vertices.iter().map(|vertex| Vertex { position: place(vertex), ..*vertex }).collect();
        Self { vertices, triangles: self.triangles.clone() }
    }

    /// How far its origin is above its lowest point.
    pub(crate) fn lift(&self) -> f32 {
        -self.vertices.iter().map(|vertex| vertex.position.y).reduce(f32::min).unwrap_or_default()
    }

    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [&Vertex; 3] {
        triangle.map(|corner| &self.vertices[corner as usize])
    }

    /// A triangle's normal, whose length is the triangle's area.
    pub(crate) fn normal(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = self.corners(triangle).map(|corner| corner.position);
        0.5 * (b - a).cross(c - a)
    }

    pub(crate) fn half_size(&self) -> Vec3 {
        self.vertices.iter().map(|vertex| vertex.position.abs()).fold(Vec3::ZERO, Vec3::max)
    }
}

// The shaders tell strokes apart by these numbers.
const _: () = {
    assert!(Stroke::Swim as u32 == bend::SWIMS && Stroke::Flap as u32 == bend::FLIES);
    assert!(Stroke::Walk as u32 == bend::WALKS);
};
