//! Builds a body from a trunk, fins and eyes. A body is 1 long, with its nose toward +z and its back toward +y.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use glam::{Vec3, Vec4};

/// A linear color, and how much the surface mirrors, from 0 to 1.
pub(super) type Paint = Vec4;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The square roots of the paint on each face, which spends the 8 bits on the dark end.
    pub front: [u8; 4],
    pub back: [u8; 4],
    /// The bin that it is drawn in, then 1 on a wing, then its body's way of moving.
    pub tags: [u8; 4],
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
    /// The area that all but the wings cover, seen along each axis.
    pub area: Vec3,
    pub wing_area: f32,
}

/// A cross-section of a trunk: how far back from the nose, its height, its half-width and its half-height.
pub(super) type Section = [f32; 4];

/// A line across a fin, from its leading edge to its trailing edge. Points are (x, y, how far back from the nose).
pub(super) type Rib = [[f32; 3]; 2];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fin {
    Single,
    Pair,
    Wings,
}

fn from_nose([x, y, back]: [f32; 3]) -> Vec3 {
    Vec3::new(x, y, 0.5 - back)
}

/// A Catmull-Rom curve through the points, with `smoothness` pieces between each two.
fn smooth<T>(points: &[T], smoothness: usize) -> Vec<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let last = points.len() - 1;
    let at = |step: usize| {
        let (index, t) = (step / smoothness, (step % smoothness) as f32 / smoothness as f32);
        let [a, b, c, d] = [index.saturating_sub(1), index, index + 1, index + 2].map(|index| points[index.min(last)]);
        b + ((c - a) + (a * 2.0 - b * 5.0 + c * 4.0 - d + ((b - c) * 3.0 + d - a) * t) * t) * (0.5 * t)
    };
    (0..=last * smoothness).map(at).collect()
}

impl Mesh {
    /// `paint` is given how far back a point is, and how far up the section from -1 to 1.
    pub(super) fn trunk(
        &mut self,
        sections: &[Section],
        smoothness: usize,
        sides: usize,
        paint: fn(f32, f32) -> Paint,
    ) {
        let sections = smooth(&sections.iter().map(|&section| Vec4::from(section)).collect::<Vec<_>>(), smoothness);
        let point = |row: usize, side: usize| {
            let [back, height, half_width, half_height] = sections[row].into();
            let (across, up) = (TAU * side as f32 / sides as f32).sin_cos();
            let paint = paint(back, up);
            (from_nose([half_width * across, height + half_height * up, back]), [paint, paint])
        };
        let both_sides = self.surface(sections.len(), sides, true, false, point);
        self.area += 0.5 * both_sides;
    }

    pub(super) fn eyes(&mut self, center: [f32; 3], radius: f32, iris: Paint) {
        for side in [1.0, -1.0] {
            let point = |row: usize, column: usize| {
                let (from_pupil, outward) = (0.3 * row as f32 + 0.01).sin_cos();
                let (along, up) = (TAU * column as f32 / 8.0).sin_cos();
                let offset = radius * Vec3::new(0.5 * outward, from_pupil * up, from_pupil * along);
                let paint = if row < 3 { Paint::new(0.002, 0.002, 0.002, 0.05) } else { iris };
                ((from_nose(center) + offset) * Vec3::new(side, 1.0, 1.0), [paint, paint])
            };
            self.surface(6, 8, true, false, point);
        }
    }

    /// Ribs go from root to tip. `paint` is given how far out and how far back across the fin a point is, each from
    /// 0 to 1, and returns the paint above and below.
    pub(super) fn fin(&mut self, fin: Fin, ribs: &[Rib], smoothness: usize, paint: fn(f32, f32) -> [Paint; 2]) {
        let edge = |edge: usize| smooth(&ribs.iter().map(|rib| from_nose(rib[edge])).collect::<Vec<_>>(), smoothness);
        let (leading, trailing) = (edge(0), edge(1));
        let (rows, columns) = (leading.len(), 1 + smoothness);
        for &side in if fin == Fin::Single { &[1.0][..] } else { &[1.0, -1.0] } {
            let point = |row: usize, column: usize| {
                // The mirrored fin runs the other way, so that its front still faces up.
                let column = if side < 0.0 { columns - 1 - column } else { column };
                let (out, across) = (row as f32 / (rows - 1) as f32, column as f32 / (columns - 1) as f32);
                (leading[row].lerp(trailing[row], across) * Vec3::new(side, 1.0, 1.0), paint(out, across))
            };
            let area = self.surface(rows, columns, false, fin == Fin::Wings, point);
            if fin == Fin::Wings {
                self.wing_area += area.y;
            } else {
                self.area += area;
            }
        }
    }

    /// Adds a grid of points with smooth normals, and returns its area as seen along each axis.
    fn surface(
        &mut self,
        rows: usize,
        columns: usize,
        closed: bool,
        wing: bool,
        point: impl Fn(usize, usize) -> (Vec3, [Paint; 2]),
    ) -> Vec3 {
        let first = self.vertices.len();
        self.vertices.extend((0..rows * columns).map(|index| {
            let (position, paints) = point(index / columns, index % columns);
            let [front, back] = paints.map(|paint| paint.to_array().map(|part| (part.sqrt() * 255.0).round() as u8));
            Vertex { position, normal: Vec3::ZERO, front, back, tags: [0, wing.into(), 0, 0] }
        }));
        let mut area = Vec3::ZERO;
        for row in 0..rows - 1 {
            for column in 0..columns - usize::from(!closed) {
                let at = |down: usize, along: usize| first + (row + down) * columns + (column + along) % columns;
                for corners in [[at(0, 0), at(1, 0), at(0, 1)], [at(0, 1), at(1, 0), at(1, 1)]] {
                    let [a, b, c] = corners.map(|corner| self.vertices[corner].position);
                    let normal = 0.5 * (b - a).cross(c - a);
                    // Where a surface comes to a point, half of each cell is empty.
                    if normal.length() > 1e-9 {
                        self.indices.extend(corners.map(|corner| corner as u16));
                        area += normal.abs();
                    }
                    corners.into_iter().for_each(|corner| self.vertices[corner].normal += normal);
                }
            }
        }
        for vertex in &mut self.vertices[first..] {
            vertex.normal = vertex.normal.normalize_or(Vec3::Y);
        }
        area
    }
}

/// 0 before `from`, 1 after `to`, and smooth between. `from` may be the larger.
pub(super) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
