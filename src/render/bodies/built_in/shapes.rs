//! The parts that bodies are built from: trunks, fins, limbs and eyes. Each takes its look from a vertex that the caller
//! makes, and gives that its place.

use std::f32::consts::{PI, TAU};
use std::ops::{Add, Mul, Sub};

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::mesh::body::{Mesh, Paint, Skin, Vertex, pack};

/// A cross-section of a trunk: how far back from the nose, its height, its half-width and its half-height.
pub type Section = [f32; 4];

/// A line across a fin, from its leading edge to its trailing edge. Points are (x, y, how far back from the nose).
pub type Rib = [[f32; 3]; 2];

#[derive(Clone, Copy, PartialEq)]
pub enum Fin {
    Single,
    Pair,
}

/// A tube is closed round its columns, and seen only from outside.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Tube,
    Sheet,
}

pub struct Eye {
    /// How far back from the nose, and the height within the trunk from -1 to 1.
    pub place: [f32; 2],
    pub radius: f32,
    /// From the middle outward: each ring's outer edge as a share of the radius, and its paint.
    pub rings: &'static [(f32, Paint)],
    pub sides: usize,
}

pub fn from_nose([x, y, back]: [f32; 3]) -> Vec3 {
    Vec3::new(x, y, 0.5 - back)
}

pub fn painted(skin: Skin, paint: Paint) -> Vertex {
    two_sided(skin, [paint; 2])
}

/// The paints of the upper face and the lower.
pub fn two_sided(skin: Skin, [above, below]: [Paint; 2]) -> Vertex {
    Vertex { wing: -1.0, front: pack(above), back: pack(below), skin: skin as u8, ..Vertex::default() }
}

/// 0 before `from`, 1 after `to`, and smooth between. `from` may be the larger.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A Catmull-Rom curve through the points, with `subdivisions` pieces between each two.
pub fn spline<T>(points: &[T], subdivisions: usize) -> Vec<T>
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

fn smooth(rows: &[[f32; 4]], subdivisions: usize) -> Vec<Vec4> {
    spline(&rows.iter().copied().map(Vec4::from).collect::<Vec<_>>(), subdivisions)
}

/// A trunk's section at a distance from the nose.
pub fn section_at(sections: &[Section], back: f32) -> Section {
    let sections = smooth(sections, 16);
    let after = sections.iter().position(|section| section.x > back).expect("the place is on the trunk");
    let [first, second] = [sections[after - 1], sections[after]];
    first.lerp(second, (back - first.x) / (second.x - first.x)).into()
}

/// The point on a trunk's left side that is this far back, and this high within its section.
fn on_trunk(sections: &[Section], [back, up]: [f32; 2]) -> Vec3 {
    let [_, height, half_width, half_height] = section_at(sections, back);
    from_nose([half_width * (1.0 - up * up).sqrt(), height + half_height * up, back])
}

/// From 0 at an airfoil's edges to 1 where it is thickest, a third of the way back.
pub fn airfoil_thickness(along_chord: f32) -> f32 {
    2.6 * along_chord.max(0.0).sqrt() * (1.0 - along_chord)
}

/// For a point on a loop round an airfoil: how far along the chord it is, and 1 on the upper face or -1 on the lower.
/// The loop starts and ends at the trailing edge, so that the edge stays sharp.
pub fn round_airfoil(point: usize, points: usize) -> (f32, f32) {
    let from_front = 1.0 - 2.0 * point as f32 / (points - 1) as f32;
    (from_front * from_front, from_front.signum())
}

impl Mesh {
    /// Joins the same mesh as it glides, flexes its wings, tucks them, flares and, if it is given, perches.
    pub(super) fn from_poses(poses: &[Self]) -> Self {
        let mut mesh = poses[0].clone();
        for (index, pose) in poses[1..].iter().enumerate() {
            for (vertex, posed) in mesh.vertices.iter_mut().zip(&pose.vertices) {
                vertex.set_shift(index, posed.position - vertex.position);
            }
        }
        mesh
    }

    /// Adds a tube through the sections. `look` takes a point's distance from the nose, and its height within the
    /// section from -1 to 1. The pattern's place is that distance, and the angle from -1 at the belly to 1 on the back.
    pub(in crate::render::bodies) fn trunk(
        &mut self,
        sections: &[Section],
        [subdivisions, sides]: [usize; 2],
        look: impl Fn(f32, f32) -> Vertex,
    ) {
        let sections = smooth(sections, subdivisions);
        self.surface(sections.len(), sides, Form::Tube, |row, side| {
            let [back, height, half_width, half_height] = sections[row].into();
            let (across, up) = (-TAU * side as f32 / sides as f32).sin_cos();
            let position = from_nose([half_width * across, height + half_height * up, back]);
            Vertex { position, pattern: Vec2::new(back, 2.0 * up.asin() / PI), ..look(back, up) }
        });
    }

    /// Adds a round tube along a path in any direction but sideways. Each point is (x, y, how far back, radius), and
    /// `look` takes the share of the way along.
    pub(super) fn limb(&mut self, path: &[[f32; 4]], look: impl Fn(f32) -> Vertex) {
        const SIDES: usize = 12;
        let path = smooth(path, 4);
        let (last, center) = (path.len() - 1, |row: usize| from_nose(path[row].xyz().into()));
        self.surface(path.len(), SIDES, Form::Tube, |row, side| {
            let along = (center((row + 1).min(last)) - center(row.saturating_sub(1))).normalize();
            let up = Vec3::X.cross(along).normalize();
            let (sine, cosine) = (-TAU * side as f32 / SIDES as f32).sin_cos();
            let position = center(row) + path[row].w * (along.cross(up) * sine + up * cosine);
            Vertex { position, pattern: Vec2::new(0.5 - position.z, 0.2 * sine), ..look(row as f32 / last as f32) }
        });
    }

    /// Adds a shallow dome to each side of a trunk.
    pub(super) fn eyes(&mut self, sections: &[Section], eye: &Eye) {
        let ([back, up], center) = (eye.place, on_trunk(sections, eye.place));
        let forward =
            (on_trunk(sections, [back - eye.radius, up]) - on_trunk(sections, [back + eye.radius, up])).normalize();
        let upward = on_trunk(sections, [back, up + 0.05]) - on_trunk(sections, [back, up - 0.05]);
        let outward = upward.cross(forward).normalize();
        // Each ring has two rows, so that its color ends sharply. One more row sinks into the head.
        let (mut rows, mut inner) = (Vec::new(), 0.0);
        for &(outer, paint) in eye.rings {
            rows.extend([(inner + 0.03, paint), (outer - 0.03, paint)]);
            inner = outer;
        }
        rows[0].0 = 0.0;
        rows.push((1.2, rows[rows.len() - 1].1));
        self.mirrored(|mesh| {
            mesh.surface(rows.len(), eye.sides, Form::Tube, |row, side| {
                let ((reach, paint), (sine, cosine)) = (rows[row], (TAU * side as f32 / eye.sides as f32).sin_cos());
                let bulge = 0.2 - 0.19 * reach * reach - 1.5 * (reach - 1.0).max(0.0);
                let offset = (forward * sine + forward.cross(outward) * cosine) * reach + outward * bulge;
                Vertex { position: center + eye.radius * offset, ..painted(Skin::Bare, paint) }
            });
        });
    }

    /// Adds a sheet through the ribs, which go from root to tip. `look` takes a point's place along the span and along
    /// the chord, each from 0 to 1.
    pub(super) fn fin(&mut self, fin: Fin, ribs: &[Rib], subdivisions: usize, look: impl Fn(f32, f32) -> Vertex) {
        let (edges, columns) = (edges(ribs, subdivisions), 1 + subdivisions);
        self.once_or_mirrored(fin, |mesh| {
            mesh.surface(edges.len(), columns, Form::Sheet, |row, column| {
                let (out, across) = (row as f32 / (edges.len() - 1) as f32, column as f32 / (columns - 1) as f32);
                let [leading, trailing] = edges[row];
                Vertex {
                    position: leading.lerp(trailing, across),
                    pattern: Vec2::new(out, across),
                    ..look(out, across)
                }
            });
        });
    }

    /// A fish's fin, whose rays fan out from the first rib to the second. Its outer edge is hollow by this share of their
    /// length, and its leading edge is bowed.
    pub(super) fn rayed_fin(&mut self, fin: Fin, ribs: [Rib; 2], hollow: f32, look: impl Fn(f32, f32) -> Vertex) {
        const COLUMNS: usize = 4;
        let [root, rim] = ribs.map(|rib| rib.map(from_nose));
        self.once_or_mirrored(fin, |mesh| {
            mesh.surface(3, COLUMNS, Form::Sheet, |row, column| {
                let (out, across) = (0.5 * row as f32, column as f32 / (COLUMNS - 1) as f32);
                let (start, end) = (root[0].lerp(root[1], across), rim[0].lerp(rim[1], across));
                let reach = out * (1.0 - hollow * 4.0 * across * (1.0 - across));
                let bow = 0.3 * out * (1.0 - out) * (1.0 - across) * (rim[0] - rim[1]);
                Vertex { position: start.lerp(end, reach) + bow, pattern: Vec2::new(out, across), ..look(out, across) }
            });
        });
    }

    /// As `fin`, but with the section of an airfoil, whose half-thickness is this share of its chord.
    pub(super) fn thick_fin(
        &mut self,
        fin: Fin,
        ribs: &[Rib],
        [subdivisions, points]: [usize; 2],
        thickness: f32,
        look: impl Fn(f32, f32) -> Vertex,
    ) {
        let edges = edges(ribs, subdivisions);
        let ([leading, trailing], tip) = (edges[0], edges[edges.len() - 1][0]);
        let upward = (tip - leading).cross(trailing - leading).normalize();
        self.once_or_mirrored(fin, |mesh| {
            let first = mesh.vertices.len();
            mesh.surface(edges.len(), points, Form::Tube, |row, point| {
                let (out, (across, face)) = (row as f32 / (edges.len() - 1) as f32, round_airfoil(point, points));
                let [leading, trailing] = edges[row];
                // It swells at the root, and so blends into the trunk.
                let swelling = 1.0 + 1.6 * (1.0 - out).powi(5);
                let half_thickness = thickness * swelling * leading.distance(trailing) * airfoil_thickness(across);
                let (position, look) =
                    (leading.lerp(trailing, across) - upward * face * half_thickness, look(out, across));
                let paint = if face < 0.0 { look.front } else { look.back };
                // Behind the head, where the skin has only its grain.
                Vertex { position, pattern: Vec2::new(1.0 - position.z, out), front: paint, back: paint, ..look }
            });
            // Near the root it is lit as the trunk is, which hides the seam.
            for vertex in &mut mesh.vertices[first..] {
                let from_spine = (vertex.position * Vec3::new(1.0, 1.0, 0.0)).normalize_or(vertex.normal);
                vertex.normal =
                    vertex.normal.lerp(from_spine, 0.7 * smoothstep(0.3, 0.05, vertex.pattern.y)).normalize();
            }
        });
    }

    fn once_or_mirrored(&mut self, fin: Fin, add: impl Fn(&mut Self)) {
        if fin == Fin::Pair { self.mirrored(add) } else { add(self) }
    }

    /// Adds what `add` does, and its mirror image.
    pub(super) fn mirrored(&mut self, add: impl Fn(&mut Self)) {
        let (first_vertex, first_triangle) = (self.vertices.len(), self.triangles.len());
        add(self);
        let (added, flip) = ((self.vertices.len() - first_vertex) as u32, Vec3::new(-1.0, 1.0, 1.0));
        let image =
            |vertex: &Vertex| Vertex { position: vertex.position * flip, normal: vertex.normal * flip, ..*vertex };
        let vertices: Vec<_> = self.vertices[first_vertex..].iter().map(image).collect();
        let triangles: Vec<_> = self.triangles[first_triangle..].iter().map(|&[a, b, c]| [a, c, b]).collect();
        self.vertices.extend(vertices);
        self.triangles.extend(triangles.into_iter().map(|corners| corners.map(|corner| corner + added)));
    }

    /// Adds a grid of points with smooth normals.
    pub(super) fn surface(&mut self, rows: usize, columns: usize, form: Form, point: impl Fn(usize, usize) -> Vertex) {
        let (first, is_sheet) = (self.vertices.len(), form == Form::Sheet);
        let vertex = |index: usize| Vertex { is_sheet: is_sheet.into(), ..point(index / columns, index % columns) };
        self.vertices.extend((0..rows * columns).map(vertex));
        for row in 0..rows - 1 {
            for column in 0..columns - usize::from(is_sheet) {
                let at = |down: usize, along: usize| first + (row + down) * columns + (column + along) % columns;
                for corners in [[at(0, 0), at(1, 0), at(0, 1)], [at(0, 1), at(1, 0), at(1, 1)]] {
                    let [a, b, c] = corners.map(|corner| corner as u32);
                    let normal = self.normal([a, b, c]);
                    // Where a surface comes to a point, one triangle of each cell has no area.
                    if normal.length() > 1e-10 {
                        self.triangles.push([a, b, c]);
                        self.triangles.extend(is_sheet.then_some([a, c, b]));
                    }
                    corners.into_iter().for_each(|corner| self.vertices[corner].normal += normal);
                }
            }
        }
        for vertex in &mut self.vertices[first..] {
            vertex.normal = vertex.normal.normalize_or(Vec3::Y);
        }
    }
}

/// The leading and the trailing point of each row of a fin.
fn edges(ribs: &[Rib], subdivisions: usize) -> Vec<[Vec3; 2]> {
    let edge = |edge: usize| spline(&ribs.iter().map(|rib| from_nose(rib[edge])).collect::<Vec<_>>(), subdivisions);
    edge(0).into_iter().zip(edge(1)).map(Into::into).collect()
}
