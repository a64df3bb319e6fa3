//! Builds a body from a trunk, fins and eyes. A body is 1 long, with its nose toward +z and its back toward +y.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use glam::{Vec2, Vec3, Vec4};

use crate::scene::Stroke;

/// A linear RGB color, and in `w` the reflectivity, from 0 to 1.
pub(super) type Paint = Vec4;

/// The x coordinates of the joints in the built-in birds' wings.
const SHOULDER: f32 = 0.06;
const WRIST: f32 = 0.41;
/// How high a wing arches, as a share of its chord.
const CAMBER: f32 = 0.09;

/// The fine pattern on a surface, as in shaders/render/skin.wgsl.
#[derive(Clone, Copy)]
pub(super) enum Skin {
    Bare,
    Scales,
    Hide,
    Rays,
    Feathers,
    /// A model's texture number `n` has the skin `FirstTexture + n`.
    FirstTexture,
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
}

/// Stores square roots, which give dark colors more of the 8 bits' precision.
pub(super) fn pack(paint: Paint) -> [u8; 4] {
    paint.to_array().map(|part| (part.max(0.0).sqrt() * 255.0).round() as u8)
}

pub(super) fn unpack(paint: [u8; 4]) -> Paint {
    paint.map(|root| (f32::from(root) / 255.0).powi(2)).into()
}

/// Triangles wind counterclockwise seen from outside, and each triangle of a sheet is listed once for each face.
#[derive(Clone, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

/// A cross-section of a trunk: how far back from the nose, its height, its half-width and its half-height.
pub(super) type Section = [f32; 4];

/// A line across a fin, from its leading edge to its trailing edge. Points are (x, y, how far back from the nose).
pub(super) type Rib = [[f32; 3]; 2];

type FinPaint = fn(f32, f32) -> [Paint; 2];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fin {
    Single,
    Pair,
    Wings,
}

fn from_nose([x, y, back]: [f32; 3]) -> Vec3 {
    Vec3::new(x, y, 0.5 - back)
}

/// A Catmull-Rom curve through the points, with `subdivisions` pieces between each two.
fn spline<T>(points: &[T], subdivisions: usize) -> Vec<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let last = points.len() - 1;
    let at = |step: usize| {
        let (index, t) = (step / subdivisions, (step % subdivisions) as f32 / subdivisions as f32);
        let [a, b, c, d] = [index.saturating_sub(1), index, index + 1, index + 2].map(|index| points[index.min(last)]);
        b + ((c - a) + (a * 2.0 - b * 5.0 + c * 4.0 - d + ((b - c) * 3.0 + d - a) * t) * t) * (0.5 * t)
    };
    (0..=last * subdivisions).map(at).collect()
}

impl Vertex {
    fn new(position: Vec3, skin: Skin, pattern: Vec2, paint: Paint) -> Self {
        let (front, back) = (pack(paint), pack(paint));
        Self { position, pattern, wing: -1.0, front, back, skin: skin as u8, ..Self::default() }
    }
}

impl Mesh {
    /// Adds a tube through the sections. `paint` takes a point's distance from the nose, and its height within the
    /// section from -1 to 1.
    pub(super) fn trunk(
        &mut self,
        sections: &[Section],
        [subdivisions, sides]: [usize; 2],
        skin: Skin,
        paint: fn(f32, f32) -> Paint,
    ) {
        let sections = spline(&sections.iter().map(|&section| Vec4::from(section)).collect::<Vec<_>>(), subdivisions);
        self.surface(sections.len(), sides, true, |row, side| {
            let [back, height, half_width, half_height] = sections[row].into();
            let (across, up) = (-TAU * side as f32 / sides as f32).sin_cos();
            let position = from_nose([half_width * across, height + half_height * up, back]);
            Vertex::new(position, skin, Vec2::new(back, up), paint(back, up))
        });
    }

    pub(super) fn eyes(&mut self, center: [f32; 3], radius: f32, iris: Paint) {
        for side in [1.0, -1.0] {
            self.surface(6, 10, true, |row, column| {
                let (from_pupil, outward) = (0.3 * row as f32 + 0.01).sin_cos();
                let (along, up) = (side * TAU * column as f32 / 10.0).sin_cos();
                let offset = radius * Vec3::new(0.5 * outward, from_pupil * up, from_pupil * along);
                let paint = if row < 3 { Paint::new(0.002, 0.002, 0.002, 0.05) } else { iris };
                Vertex::new((from_nose(center) + offset) * Vec3::new(side, 1.0, 1.0), Skin::Bare, Vec2::ZERO, paint)
            });
        }
    }

    /// Adds a sheet through the ribs, which go from root to tip. `paint` takes a point's place along the span and
    /// along the chord, each from 0 to 1, and returns the paint of the upper and the lower face.
    pub(super) fn fin(&mut self, fin: Fin, ribs: &[Rib], subdivisions: usize, skin: Skin, paint: FinPaint) {
        let edge = |edge: usize| spline(&ribs.iter().map(|rib| from_nose(rib[edge])).collect::<Vec<_>>(), subdivisions);
        let (leading, trailing) = (edge(0), edge(1));
        let (rows, columns) = (leading.len(), 1 + subdivisions);
        for &side in if fin == Fin::Single { &[1.0][..] } else { &[1.0, -1.0] } {
            self.surface(rows, columns, false, |row, column| {
                // The mirrored fin runs the other way, so that its front still faces up.
                let column = if side < 0.0 { columns - 1 - column } else { column };
                let (out, across) = (row as f32 / (rows - 1) as f32, column as f32 / (columns - 1) as f32);
                let (position, [above, below]) = (leading[row].lerp(trailing[row], across), paint(out, across));
                let camber = if fin == Fin::Wings { CAMBER * across * (1.0 - across) } else { 0.0 };
                let position = position + Vec3::Y * 4.0 * camber * leading[row].distance(trailing[row]);
                Vertex {
                    wing: if fin == Fin::Wings { position.x - SHOULDER } else { -1.0 },
                    wrist: WRIST - SHOULDER,
                    back: pack(below),
                    is_sheet: 1,
                    ..Vertex::new(position * Vec3::new(side, 1.0, 1.0), skin, Vec2::new(out, across), above)
                }
            });
        }
    }

    /// Adds a grid of points with smooth normals: a tube if it is closed, and else a sheet.
    fn surface(&mut self, rows: usize, columns: usize, closed: bool, point: impl Fn(usize, usize) -> Vertex) {
        let first = self.vertices.len();
        self.vertices.extend((0..rows * columns).map(|index| point(index / columns, index % columns)));
        for row in 0..rows - 1 {
            for column in 0..columns - usize::from(!closed) {
                let at = |down: usize, along: usize| first + (row + down) * columns + (column + along) % columns;
                for corners in [[at(0, 0), at(1, 0), at(0, 1)], [at(0, 1), at(1, 0), at(1, 1)]] {
                    let [a, b, c] = corners.map(|corner| corner as u32);
                    let normal = self.normal([a, b, c]);
                    // Where a surface comes to a point, one triangle of each cell has no area.
                    if normal.length() > 1e-9 {
                        self.triangles.push([a, b, c]);
                        self.triangles.extend((!closed).then_some([a, c, b]));
                    }
                    corners.into_iter().for_each(|corner| self.vertices[corner].normal += normal);
                }
            }
        }
        for vertex in &mut self.vertices[first..] {
            vertex.normal = vertex.normal.normalize_or(Vec3::Y);
        }
    }

    pub(super) fn with_stroke(mut self, stroke: Stroke) -> Self {
        self.vertices.iter_mut().for_each(|vertex| vertex.stroke = stroke as u8);
        self
    }

    pub(super) fn corners(&self, triangle: [u32; 3]) -> [&Vertex; 3] {
        triangle.map(|corner| &self.vertices[corner as usize])
    }

    /// A triangle's normal, whose length is the triangle's area.
    pub(super) fn normal(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = self.corners(triangle).map(|corner| corner.position);
        0.5 * (b - a).cross(c - a)
    }

    pub(super) fn half_size(&self) -> Vec3 {
        self.vertices.iter().map(|vertex| vertex.position.abs()).fold(Vec3::ZERO, Vec3::max)
    }
}

/// 0 before `from`, 1 after `to`, and smooth between. `from` may be the larger.
pub(super) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

// The shaders tell strokes and skins apart by these numbers.
const _: () = {
    use crate::shaders::render::{bend, skin};
    assert!(Stroke::Swim as u32 == bend::SWIMS && Stroke::Flap as u32 == bend::FLIES);
    assert!(
        Skin::Scales as u32 == skin::SCALES
            && Skin::Hide as u32 == skin::SHARK_SKIN
            && Skin::Rays as u32 == skin::FIN_RAYS
    );
    assert!(Skin::Feathers as u32 == skin::FEATHERS && Skin::FirstTexture as u32 == skin::FIRST_TEXTURE);
};
