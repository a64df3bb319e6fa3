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
    /// A model's texture number `n` has the skin `FirstTexture + n`.
    FirstTexture = skin::FIRST_TEXTURE as isize,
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
    /// ...and how much of the body takes part in a swimming stroke, from the tail alone to all of it.
    pub suppleness: u8,
    /// Tells one feather from the next.
    pub feather: u8,
    /// How far it moves as a bird flexes its wings, tucks them and flares, as `pack_shift` gives it.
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

pub(crate) fn pack_shift(shift: Vec3) -> [i16; 4] {
    (shift / FARTHEST_SHIFT * f32::from(i16::MAX)).extend(0.0).round().as_i16vec4().into()
}

impl Vertex {
    /// Stretches it in every pose.
    pub(crate) fn stretch(&mut self, width: f32, height: f32) {
        let scale = Vec3::new(width, height, 1.0);
        (self.position, self.wing, self.wrist) = (self.position * scale, self.wing * width, self.wrist * width);
        let stretched = |shift: [i16; 4]| (Vec4::from(shift.map(f32::from)) * scale.extend(0.0)).as_i16vec4().into();
        self.shifts = self.shifts.map(stretched);
    }

    /// How far a wing with no poses of its own moves as it closes by a share: the arm shortens, and the hand swings back.
    fn shift_to_close(&self, closing: f32) -> Vec3 {
        let (arm, hand) = (self.wing.clamp(0.0, self.wrist), (self.wing - self.wrist).max(0.0));
        let (back, out) = (1.1 * closing).sin_cos();
        let inward = 0.5 * closing * arm + hand * (1.0 - out);
        Vec3::new(-inward * self.position.x.signum(), 0.0, -hand * back)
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
        let needs_poses = stroke == Stroke::Flap && self.vertices.iter().all(|vertex| vertex.shifts == [[0; 4]; 3]);
        for vertex in &mut self.vertices {
            vertex.stroke = stroke as u8;
            if needs_poses && vertex.wing > 0.0 {
                vertex.shifts = [0.5, 1.0, 0.0].map(|closing| pack_shift(vertex.shift_to_close(closing)));
            }
        }
        self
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
const _: () = assert!(Stroke::Swim as u32 == bend::SWIMS && Stroke::Flap as u32 == bend::FLIES);
