//! The area of a body's silhouette. Every level of detail is scaled to match it, so that none looks larger.

use glam::{Mat3, Vec2, Vec3};

use crate::mesh::body::{Mesh, Paint, unpack};

/// Points along each side of the grid that areas are counted on.
const GRID: usize = 128;

/// For a body of length 1 at rest.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    /// The area without the wings, seen along each axis.
    pub area: Vec3,
    /// The area that the wings add, seen from above.
    pub wing_area: f32,
    pub half_size: Vec3,
    /// The area with the wings, seen from 45° above the side.
    pub slanted_area: f32,
    /// The mean paint, seen from the side and from above.
    pub paints: [Paint; 2],
}

impl Outline {
    pub(super) fn of(mesh: &Mesh) -> Self {
        let [(side, _), (top, wing_area), (front, _)] = [0, 1, 2].map(|axis| silhouette_areas(mesh, axis));
        let paints = [Vec3::X, Vec3::Y].map(|toward| paint_facing(mesh, toward));
        Self {
            area: Vec3::new(side, top, front),
            wing_area,
            half_size: mesh.half_size(),
            slanted_area: slanted_area(mesh),
            paints,
        }
    }

    /// Stretches a simpler mesh in height and width until it covers this outline's area from the side and from above.
    pub(super) fn stretch_to_match(&self, mesh: &mut Mesh) {
        let own = Self::of(mesh);
        let ratio = |wanted: f32, own: f32| ((wanted + 1e-6) / (own + 1e-6)).clamp(0.5, 2.0);
        let width = ratio(self.area.y + self.wing_area, own.area.y + own.wing_area);
        stretch(mesh, width, ratio(self.area.x, own.area.x));
        // A trunk with few sides is still too small seen diagonally. Thickening it spreads that error over all views.
        let girth = ratio(self.slanted_area, slanted_area(mesh)).powf(0.4);
        stretch(mesh, girth, girth);
    }
}

fn stretch(mesh: &mut Mesh, width: f32, height: f32) {
    mesh.vertices.iter_mut().for_each(|vertex| vertex.stretch(width, height));
}

fn slanted_area(mesh: &Mesh) -> f32 {
    let (mut rotated, rotation) = (mesh.clone(), Mat3::from_rotation_z(std::f32::consts::FRAC_PI_4));
    rotated.vertices.iter_mut().for_each(|vertex| vertex.position = rotation * vertex.position);
    let (trunk, wings) = silhouette_areas(&rotated, 0);
    trunk + wings
}

fn paint_facing(mesh: &Mesh, toward: Vec3) -> Paint {
    let (mut sum, mut area) = (Paint::ZERO, 1e-12);
    for &triangle in &mesh.triangles {
        let share = mesh.normal(triangle).dot(toward).max(0.0);
        sum += mesh.corners(triangle).iter().map(|corner| unpack(corner.front)).sum::<Paint>() * share;
        area += 3.0 * share;
    }
    sum / area
}

/// Seen along an axis: the area of all but the wings, and what the wings add.
fn silhouette_areas(mesh: &Mesh, axis: usize) -> (f32, f32) {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Cover {
        Nothing,
        Wing,
        Trunk,
    }
    let flatten = |point: Vec3| Vec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3]);
    let cell = flatten(mesh.half_size()).max(Vec2::splat(1e-6)) * 2.0 / GRID as f32;
    let mut grid = vec![Cover::Nothing; GRID * GRID];
    for &triangle in &mesh.triangles {
        let corners = mesh.corners(triangle);
        let [a, b, c] = corners.map(|corner| flatten(corner.position) / cell + 0.5 * (GRID - 1) as f32);
        let signed_area = (b - a).perp_dot(c - a);
        // Back faces can be skipped, because a front face covers every point of the silhouette.
        if signed_area <= 0.0 {
            continue;
        }
        let (low, high) = (a.min(b).min(c).ceil().as_usizevec2(), a.max(b).max(c).as_usizevec2());
        for y in low.y..=high.y.min(GRID - 1) {
            for x in low.x..=high.x.min(GRID - 1) {
                let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32, y as f32));
                let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                if weights.min_element() >= 0.0 {
                    let is_wing = weights.dot(corners.map(|corner| corner.wing).into()) > 0.0;
                    grid[y * GRID + x] = grid[y * GRID + x].max(if is_wing { Cover::Wing } else { Cover::Trunk });
                }
            }
        }
    }
    let area = |cover: Cover| grid.iter().filter(|point| **point == cover).count() as f32 * cell.element_product();
    (area(Cover::Trunk), area(Cover::Wing))
}

#[test]
fn an_ellipsoid_covers_an_ellipse_from_every_side() {
    use std::f32::consts::PI;
    let turns = (0..=32).map(|step| (PI * step as f32 / 32.0).sin_cos());
    let sections: Vec<_> = turns.map(|(sine, cosine)| [0.5 - 0.5 * cosine, 0.0, 0.1 * sine, 0.2 * sine]).collect();
    let mut mesh = Mesh::default();
    mesh.trunk(&sections, [1, 48], |_, _| crate::mesh::body::Vertex::default());
    let ratios = Outline::of(&mesh).area / (PI * Vec3::new(0.5 * 0.2, 0.5 * 0.1, 0.1 * 0.2));
    assert!(ratios.abs_diff_eq(Vec3::ONE, 0.02), "{ratios}");
}
