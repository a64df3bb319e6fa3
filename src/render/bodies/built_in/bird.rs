//! A bird's wings and tail, feather by feather. They are built once in each pose, and a vertex keeps how far it moves.
//! Places on a wing are (how far out from the middle, how far back from the nose).

use std::f32::consts::PI;

use glam::{FloatExt, Mat3, Vec2, Vec3};

use super::shapes::{Form, Section, airfoil_thickness, from_nose, round_airfoil, section_at, smoothstep};
use crate::mesh::body::{Mesh, Vertex, WingPose, share};
use crate::render::bodies::Detail;
use crate::shaders::render::stand::PERCH_TILT;

/// The flight feathers of the arm, and of the hand.
const SECONDARIES: usize = 10;
const PRIMARIES: usize = 10;
const TAIL_FEATHERS: usize = 11;
/// The share of the chord that the coverts hide.
const COVERED: f32 = 0.46;
/// The share of the chord at which the greater coverts end. They are one row of feathers over the flight feathers' roots.
const GREATER_COVERTS: f32 = 0.62;
/// How high a wing arches, as a share of its chord.
const CAMBER: f32 = 0.065;
/// The slope across a feather, which lets it lie over the next like a tile.
const OVERLAP_SLOPE: f32 = 0.045;

pub struct Pose {
    pub wrist: Vec2,
    /// In degrees outward from straight back: the hand, and the innermost and the outermost primary.
    pub hand: f32,
    pub primaries: [f32; 2],
    /// In degrees: the outermost tail feather from the middle, and the whole tail below level.
    pub tail_fan: f32,
    pub tail_drop: f32,
}

pub struct Bird {
    pub shoulder: Vec2,
    /// Of the wing's leading edge.
    pub height: f32,
    pub hand_length: f32,
    /// From the leading edge to a feather's tip: at the shoulder, at the wrist, and to the wing's tip.
    pub chords: [f32; 3],
    /// Half of the wing's thickness at the shoulder.
    pub thickness: f32,
    pub feather_width: f32,
    /// Where the tail's feathers start, and how far back the middle one and the outermost end when it is closed.
    pub tail: [f32; 3],
    /// Gliding, flexed, tucked and flaring.
    pub poses: [Pose; 4],
    /// Each takes how far out on the wing a point is, and how far along its chord, from 0 to 1.
    pub coverts: fn(f32, f32) -> Vertex,
    pub flight_feathers: fn(f32, f32) -> Vertex,
    /// It takes how far along the feather a point is.
    pub tail_feathers: fn(f32) -> Vertex,
}

/// A line from a wing's leading edge or the tail's root to the tip of one feather.
#[derive(Clone, Copy)]
struct Quill {
    root: Vec3,
    tip: Vec3,
    /// How high it arches, as a share of its length.
    camber: f32,
}

impl Quill {
    fn new(root: Vec3, degrees_outward: f32, length: f32, camber: f32) -> Self {
        let (out, back) = degrees_outward.to_radians().sin_cos();
        Self { root, tip: root + length * Vec3::new(out, 0.0, -back), camber }
    }

    fn at(self, along: f32) -> Vec3 {
        let arch = self.camber * self.root.distance(self.tip) * (4.0 * along * (1.0 - along) - 1.2 * along);
        self.root.lerp(self.tip, along) + arch * Vec3::Y
    }

    /// Level, and away from the body.
    fn outward(self) -> Vec3 {
        (self.tip - self.root).cross(Vec3::Y).normalize()
    }
}

impl Bird {
    /// Adds the wings and the tail.
    pub fn add_to(&self, mesh: &mut Mesh, detail: Detail) {
        let poses = self.poses.each_ref().map(|pose| {
            let mut posed = mesh.clone();
            posed.mirrored(|posed| self.wing(posed, pose, detail));
            self.tail(&mut posed, pose, detail);
            posed
        });
        *mesh = Mesh::from_poses(&poses);
    }

    /// Gives a whole bird its perched pose. The tucked wings wrap round the trunk, and the head bows to stay level.
    pub fn perch(&self, mesh: &mut Mesh, trunk: &[Section]) {
        let neck = from_nose([0.0, 0.02, self.shoulder.y - 0.04]);
        for vertex in &mut mesh.vertices {
            let tucked = vertex.position_in(WingPose::Tucked);
            let perched = if vertex.wrist > 0.0 {
                let back = self.shoulder.y.lerp(0.5 - tucked.z, 0.9);
                // Behind the rump the wings' tips lie on the tail.
                let [_, height, half_width, half_height] = section_at(trunk, back.min(self.tail[0] + 0.08));
                let bedded = smoothstep(self.shoulder.y + 0.08, self.shoulder.y, back);
                let clearance = 0.013 - 0.016 * bedded + 0.35 * (tucked.y - self.height);
                let (out, up) = (tucked.x * 1.5 / self.poses[2].wrist.x).sin_cos();
                from_nose([(half_width + clearance) * out, height + (half_height + clearance) * up, back])
            } else {
                let bow = 0.8 * PERCH_TILT * smoothstep(neck.z - 0.08, neck.z + 0.06, tucked.z);
                neck + Mat3::from_rotation_x(bow) * (tucked - neck)
            };
            vertex.set_position_in(WingPose::Perched, perched);
        }
    }

    /// From the body outward.
    fn quills(&self, pose: &Pose) -> Vec<Quill> {
        let on_edge = |place: Vec2| from_nose([place.x, self.height, place.y]);
        let secondaries = (0..SECONDARIES).map(|number| {
            let out = number as f32 / SECONDARIES as f32;
            // The skin between the shoulder and the wrist curves back a little.
            let root = self.shoulder.lerp(pose.wrist, out) + Vec2::Y * 0.016 * (PI * out).sin();
            let length = self.chords[0].lerp(self.chords[1], out) + (self.poses[0].wrist.y - pose.wrist.y) * out * 0.5;
            // The innermost lie low, and so start within the trunk.
            let root = on_edge(root) - Vec3::Y * 0.7 * self.height * smoothstep(0.3, 0.0, out);
            Quill::new(root, (-4.0).lerp(pose.primaries[0], out), length, CAMBER)
        });
        let primaries = (0..PRIMARIES).map(|number| {
            let out = number as f32 / (PRIMARIES - 1) as f32;
            let bearing = pose.hand + 14.0 * (1.0 - out);
            let root = pose.wrist + self.hand_length * out * Vec2::from(bearing.to_radians().sin_cos());
            // The next to last is the longest.
            let length = self.chords[1].lerp(self.chords[2], (out / 0.89).powf(2.6).min(0.72 + 2.6 * (1.0 - out)));
            Quill::new(
                on_edge(root),
                pose.primaries[0].lerp(pose.primaries[1], out * (1.45 - 0.45 * out)),
                length,
                CAMBER * (1.0 - 0.85 * out),
            )
        });
        let mut quills: Vec<Quill> = secondaries.chain(primaries).collect();
        // Averaging the roots with their neighbors rounds the wrist.
        for _ in 0..3 {
            let roots: Vec<Vec3> =
                quills.windows(3).map(|three| three[1].root.midpoint(three[0].root.midpoint(three[2].root))).collect();
            quills[1..].iter_mut().zip(roots).for_each(|(quill, root)| quill.root = root);
        }
        quills
    }

    fn wing(&self, mesh: &mut Mesh, pose: &Pose, detail: Detail) {
        let (quills, first) = (self.quills(pose), mesh.vertices.len());
        let last = quills.len() - 1;
        let out = |number: usize| number as f32 / last as f32;
        let sheet = |mesh: &mut Mesh, numbers: &[usize]| {
            mesh.surface(numbers.len(), 2, Form::Sheet, |row, edge| {
                let look = [self.coverts, self.flight_feathers][edge](out(numbers[row]), 0.3 + 0.5 * edge as f32);
                Vertex { position: quills[numbers[row]].at(edge as f32) + 0.01 * Vec3::Y, ..look }
            });
        };
        match detail {
            Detail::Coarse => sheet(mesh, &[0, SECONDARIES + 1, last]),
            Detail::Medium => sheet(mesh, &[0, SECONDARIES, SECONDARIES + 5, last]),
            Detail::Fine => {
                self.coverts(mesh, &quills);
                for (number, quill) in quills.iter().enumerate() {
                    // The outer primaries are narrow and pointed.
                    let outer = smoothstep(0.5, 0.9, out(number));
                    let width = self.feather_width * (1.0 + 0.45 * smoothstep(0.35, 0.55, out(number)) - 0.5 * outer);
                    let look = |along: f32| (self.flight_feathers)(out(number), along);
                    feather(mesh, *quill, Vane { start: 0.4, width, pointedness: outer, number }, look);
                    self.greater_coverts(mesh, *quill, number, out(number));
                }
            }
        }
        for vertex in &mut mesh.vertices[first..] {
            (vertex.wing, vertex.wrist) = (vertex.position.x - self.shoulder.x, pose.wrist.x - self.shoulder.x);
        }
    }

    /// One lies on each face of a flight feather, and is seen only from that side.
    fn greater_coverts(&self, mesh: &mut Mesh, quill: Quill, number: usize, out: f32) {
        const OUTLINE: [[f32; 2]; 4] = [[0.0, 1.0], [0.7, 0.95], [0.92, 0.62], [1.0, 0.15]];
        let (own, half_width) = (own_number(number + 1), 0.42 * self.feather_width * (1.0 - 0.4 * out * out));
        for face in [1.0, -1.0] {
            let first = mesh.triangles.len();
            mesh.surface(OUTLINE.len(), 2, Form::Sheet, |row, edge| {
                let ([share_along, width], across) = (OUTLINE[row], face * (1.0 - 2.0 * edge as f32));
                let along = (0.6 * COVERED).lerp(GREATER_COVERTS - 0.04 * own, share_along);
                let height = self.feather_width * OVERLAP_SLOPE * (0.8 * face + 0.25 * across * width);
                let position = quill.at(along)
                    + quill.outward() * half_width * (width * across - 0.6 * out * out)
                    + height * Vec3::Y;
                let look = (self.coverts)(out, along);
                let paint = if face > 0.0 { look.front } else { look.back };
                let (pattern, skin) = (Vec2::new(along, across), (self.flight_feathers)(out, along).skin);
                Vertex { position, pattern, skin, front: paint, back: paint, feather: share(own), ..look }
            });
            let outer_faces: Vec<_> = mesh.triangles.drain(first..).step_by(2).collect();
            mesh.triangles.extend(outer_faces);
        }
    }

    /// The thick front of the wing.
    fn coverts(&self, mesh: &mut Mesh, quills: &[Quill]) {
        const POINTS: usize = 11;
        let last = quills.len() - 1;
        // One more row closes it beyond the outermost primary.
        mesh.surface(quills.len() + 1, POINTS, Form::Tube, |row, point| {
            let (quill, out) = (quills[row.min(last)], row.min(last) as f32 / last as f32);
            let (along, face) = round_airfoil(point, POINTS);
            let swelling =
                self.thickness * (1.0 - 0.85 * out + 0.9 * smoothstep(0.25, 0.0, out)) * airfoil_thickness(along);
            let clearance = 1.2 * OVERLAP_SLOPE * self.feather_width * along.sqrt();
            let beside = match row > last {
                true => quill.outward() * 0.3 * self.feather_width * (along * (1.7 - along)),
                false => -Vec3::Y * face * (swelling + clearance),
            };
            let look = (self.coverts)(out, COVERED * along);
            let paint = if face < 0.0 { look.front } else { look.back };
            // The pattern's rows grow longer toward the back, as the coverts do.
            let pattern = Vec2::new(0.17 * along.powf(0.7), 0.26 * row as f32);
            Vertex { position: quill.at(COVERED * along) + beside, pattern, front: paint, back: paint, ..look }
        });
    }

    fn tail(&self, mesh: &mut Mesh, pose: &Pose, detail: Detail) {
        let [start, middle_end, outer_end] = self.tail;
        let quill = |aside: f32| {
            let root = from_nose([0.028 * aside, 0.014 - 0.012 * aside.abs(), start]);
            let mut quill =
                Quill::new(root, pose.tail_fan * aside, middle_end.lerp(outer_end, aside * aside) - start, 0.0);
            quill.tip.y -= (middle_end - start) * pose.tail_drop.to_radians().sin() + 0.008 * aside * aside;
            quill
        };
        if detail != Detail::Fine {
            return mesh.surface(2, 2, Form::Sheet, |side, end| {
                let position = quill(3.0 * side as f32 - 1.5).at(end as f32);
                Vertex { position, ..(self.tail_feathers)(0.3 + 0.5 * end as f32) }
            });
        }
        for number in 0..TAIL_FEATHERS {
            let aside = 2.0 * number as f32 / (TAIL_FEATHERS - 1) as f32 - 1.0;
            let vane = Vane { start: 0.0, width: 0.9 * self.feather_width, pointedness: 0.0, number };
            let first = mesh.vertices.len();
            feather(mesh, quill(aside), vane, self.tail_feathers);
            // The middle feathers lie on top, so those of each side slope down away from them.
            for vertex in &mut mesh.vertices[first..] {
                vertex.position.y +=
                    (aside.signum() * f32::from(aside != 0.0) - 1.0) * vane_height(vane, vertex.pattern.y);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Vane {
    /// The share of the quill that is left out at its root.
    start: f32,
    width: f32,
    /// From 0 for a round tip to 1 for a long point.
    pointedness: f32,
    number: usize,
}

/// From 0 to 1, and far from those of the feathers beside it.
fn own_number(number: usize) -> f32 {
    (number as f32 * 0.618).fract()
}

/// `across` is from -1 at the inner edge to 1 at the outer.
fn vane_height(vane: Vane, across: f32) -> f32 {
    0.5 * vane.width * OVERLAP_SLOPE * across
}

/// The pattern's place is the share of the way along the quill, and from -1 to 1 across the vane.
fn feather(mesh: &mut Mesh, quill: Quill, vane: Vane, look: impl Fn(f32) -> Vertex) {
    // For each row: the share of the way along, and of the full width for a round tip and for a pointed one.
    const OUTLINE: [[f32; 3]; 7] = [
        [0.0, 0.5, 0.6],
        [0.3, 0.95, 1.0],
        [0.6, 1.0, 0.92],
        [0.9, 1.0, 0.5],
        [0.962, 0.84, 0.27],
        [0.99, 0.52, 0.12],
        [1.0, 0.2, 0.04],
    ];
    // No two are quite the same length.
    let own = own_number(vane.number);
    mesh.surface(OUTLINE.len(), 2, Form::Sheet, |row, edge| {
        let [share_along, round, pointed] = OUTLINE[row];
        let (along, across) = (vane.start.lerp(1.0 - 0.014 * own, share_along), 1.0 - 2.0 * edge as f32);
        let width = round.lerp(pointed, vane.pointedness);
        // A primary's shaft runs near its outer edge.
        let aside = 0.5 * vane.width * width * (across - 0.5 * vane.pointedness);
        let position = quill.at(along) + quill.outward() * aside + Vec3::Y * vane_height(vane, across * width);
        Vertex { position, pattern: Vec2::new(along, across), feather: share(own), ..look(along) }
    });
}
