//! A mesh's distance field. It needs nothing of the mesh but its triangles, which may be open, flipped or of no thickness.
//!
//! It is baked on the CPU, where the start of a run also needs it, and gives the same bits on every adapter.

use glam::{IVec3, UVec3, Vec3};

use crate::mesh::Geometry;
use crate::shaders::flock::solids::{FIELD_PARTS, WALL_CELLS};

const MOST_CELLS: f32 = (1 << 20) as f32;
/// Along the mesh's longest side.
const MOST_CELLS_ACROSS: f32 = 480.0;
/// Cells beyond the mesh on every side, so that the field's edge is clear of its walls.
const PADDING: f32 = 3.0;
/// A triangle is measured in pieces that are at most this many cells across.
const PIECE: f32 = 3.0;
/// The sum of the triangles' lengths and areas, in cells, which is what baking costs.
const MOST_WORK: f32 = 4e7;
/// One end of any cell's edge that crosses the surface is within half a cell of it, so a flood that keeps farther off
/// cannot cross.
const FLOOD_CLEARANCE: f32 = 0.51;

pub(super) struct Field {
    /// These two are in the mesh's own units.
    low: Vec3,
    pub cell_size: f32,
    /// The number of cells' corners along each axis.
    nodes: UVec3,
    /// At each of those, in cells. It is below 0 on the side where no animal may be.
    distances: Vec<f32>,
}

impl Field {
    pub fn bake(geometry: &Geometry, is_container: bool) -> Result<Self, String> {
        let [low, high] = geometry.bounds();
        let cells_at = |cell_size: f32| ((high - low) / cell_size).ceil() + 2.0 * PADDING;
        let mut cell_size = (high - low).max_element() / MOST_CELLS_ACROSS;
        while cells_at(cell_size).element_product() > MOST_CELLS {
            cell_size *= 1.02;
        }
        let (cells, middle) = (cells_at(cell_size), low.midpoint(high));
        let mut field = Self {
            low: middle - 0.5 * cells * cell_size,
            cell_size,
            nodes: cells.as_uvec3() + 1,
            distances: Vec::new(),
        };
        let in_cells =
            |triangle: &[u32; 3]| geometry.points(*triangle).map(|point| (point - middle) / cell_size + 0.5 * cells);
        let work =
            |[a, b, c]: [Vec3; 3]| f64::from(a.distance(b).max(a.distance(c)) + 0.5 * (b - a).cross(c - a).length());
        if geometry.triangles.iter().map(in_cells).map(work).sum::<f64>() > f64::from(MOST_WORK) {
            return Err("it has too many long or overlapping triangles to be measured; remesh or decimate it".into());
        }
        field.measure(geometry.triangles.iter().map(in_cells));
        field.give_signs(is_container);
        if !field.distances.iter().any(|distance| *distance > WALL_CELLS) {
            return Err(
                "it encloses no space, so it cannot be a container; close its holes, or set `inside = false`, \
                        since no animal passes its walls either way"
                    .into(),
            );
        }
        Ok(field)
    }

    pub fn cells(&self) -> UVec3 {
        self.nodes - 1
    }

    pub fn cell_count(&self) -> u32 {
        self.cells().element_product()
    }

    pub fn center(&self) -> Vec3 {
        self.low + 0.5 * self.cell_size * self.cells().as_vec3()
    }

    fn index(&self, node: UVec3) -> usize {
        (node.x + self.nodes.x * (node.y + self.nodes.y * node.z)) as usize
    }

    /// At a cell's corners, with x changing fastest.
    fn corners(&self, cell: UVec3) -> [f32; 8] {
        std::array::from_fn(|bits| {
            self.distances[self.index(cell + ((UVec3::splat(bits as u32) >> UVec3::new(0, 1, 2)) & 1))]
        })
    }

    /// Both the place and the result are in cells.
    pub fn at(&self, coords: Vec3) -> f32 {
        let cell = coords.as_uvec3().min(self.cells() - 1);
        let (share, corners) = ((coords - cell.as_vec3()).clamp(Vec3::ZERO, Vec3::ONE), self.corners(cell));
        let weight = |bits: usize| {
            (0..3).map(|axis| if bits >> axis & 1 == 1 { share[axis] } else { 1.0 - share[axis] }).product::<f32>()
        };
        (0..8).map(|bits| weight(bits) * corners[bits]).sum()
    }

    /// `at`, for a point in the mesh's own units.
    pub fn room_at(&self, point: Vec3) -> f32 {
        self.at((point - self.low) / self.cell_size)
    }

    /// As shaders/flock/solids.wgsl reads them. Rounding down never makes a wall thinner.
    pub fn texels(&self) -> impl Iterator<Item = [i16; 8]> {
        let stored = |distance: f32| (distance * FIELD_PARTS).floor() as i16;
        every_point(UVec3::ZERO, self.cells() - 1).map(move |cell| self.corners(cell).map(stored))
    }

    /// The corners of each cell that the surface passes through get their exact distances. The rest take the nearest of
    /// their neighbors' nearest points.
    fn measure(&mut self, triangles: impl Iterator<Item = [Vec3; 3]>) {
        let mut nearest = vec![Vec3::splat(1e9); self.nodes.element_product() as usize];
        for triangle in triangles {
            for_each_piece(&triangle, &mut |low, high| {
                for node in every_point(low.floor().as_uvec3(), (high.floor().as_uvec3() + 1).min(self.nodes - 1)) {
                    let (point, known) = (node.as_vec3(), &mut nearest[self.index(node)]);
                    if point.distance_squared(point.clamp(low, high)) < point.distance_squared(*known) {
                        *known = nearer(point, *known, nearest_on_triangle(point, triangle));
                    }
                }
            });
        }
        let earlier: Vec<IVec3> =
            every_point(UVec3::ZERO, UVec3::splat(2)).map(|step| step.as_ivec3() - 1).take(13).collect();
        self.sweep(&earlier, |point, own, other| nearest[own] = nearer(point, nearest[own], nearest[other]));

        let nodes = every_point(UVec3::ZERO, self.nodes - 1);
        let mut distances: Vec<f32> = nodes.zip(nearest).map(|(node, point)| node.as_vec3().distance(point)).collect();
        // The shader relies on a node being at most one cell farther off than the next.
        self.sweep(&IVec3::AXES.map(|axis| -axis), |_, own, other| {
            distances[own] = distances[own].min(distances[other] + 1.0)
        });
        self.distances = distances;
    }

    /// Goes through the nodes forward and then backward. `visit` gets a node's place and index, and the index of each of
    /// its neighbors that has been passed already. `earlier` are the steps to those, going forward.
    fn sweep(&self, earlier: &[IVec3], mut visit: impl FnMut(Vec3, usize, usize)) {
        for is_backward in [false, true] {
            for node in every_point(UVec3::ZERO, self.nodes - 1) {
                let (node, way) = if is_backward { (self.nodes - 1 - node, -1) } else { (node, 1) };
                let (point, own) = (node.as_vec3(), self.index(node));
                for step in earlier {
                    let other = node.wrapping_add_signed(*step * way);
                    if other.cmplt(self.nodes).all() {
                        visit(point, own, self.index(other));
                    }
                }
            }
        }
    }

    /// What a flood from outside cannot reach is enclosed. That is solid, or for a container, all the rest is.
    fn give_signs(&mut self, is_container: bool) {
        let (mut is_outside, mut front) = (vec![false; self.distances.len()], vec![UVec3::ZERO]);
        is_outside[0] = true;
        while let Some(node) = front.pop() {
            for step in [IVec3::AXES, IVec3::AXES.map(|axis| -axis)].as_flattened() {
                let next = node.wrapping_add_signed(*step);
                let is_open = next.cmplt(self.nodes).all() && self.distances[self.index(next)] > FLOOD_CLEARANCE;
                if is_open && !std::mem::replace(&mut is_outside[self.index(next)], true) {
                    front.push(next);
                }
            }
        }
        for (distance, is_outside) in self.distances.iter_mut().zip(is_outside) {
            if is_outside == is_container && *distance > FLOOD_CLEARANCE {
                *distance = -*distance;
            }
        }
    }
}

/// From `low` to `high`, both included, with x changing fastest.
fn every_point(low: UVec3, high: UVec3) -> impl Iterator<Item = UVec3> {
    let next = move |point: &UVec3| match <[bool; 3]>::from(point.cmplt(high)) {
        [true, _, _] => Some(point + UVec3::X),
        [_, true, _] => Some(UVec3::new(low.x, point.y + 1, point.z)),
        [_, _, true] => Some(low.with_z(point.z + 1)),
        _ => None,
    };
    std::iter::successors(Some(low), next)
}

/// Halves a convex polygon until each piece is small, and gives the least and the greatest corner of each piece's box.
fn for_each_piece(polygon: &[Vec3], visit: &mut impl FnMut(Vec3, Vec3)) {
    let (low, high) =
        polygon.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(*point), high.max(*point)));
    let axis = (high - low).max_position();
    if (high - low)[axis] <= PIECE {
        return visit(low, high);
    }
    let (cut, mut halves) = (low[axis].midpoint(high[axis]), [Vec::new(), Vec::new()]);
    for (point, next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        halves[usize::from(point[axis] > cut)].push(*point);
        if (point[axis] > cut) != (next[axis] > cut) {
            let crossing = point.lerp(*next, (cut - point[axis]) / (next[axis] - point[axis]));
            halves.iter_mut().for_each(|half| half.push(crossing));
        }
    }
    halves.iter().for_each(|half| for_each_piece(half, visit));
}

fn nearer(point: Vec3, one: Vec3, other: Vec3) -> Vec3 {
    if point.distance_squared(other) < point.distance_squared(one) { other } else { one }
}

fn nearest_on_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> Vec3 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|(from, to)| (to - from).cross(point - from).dot(normal) > 0.0)
        && normal.length_squared() > 1e-20
    {
        return point - (point - a).project_onto(normal);
    }
    let on_edge = |(from, to): (Vec3, Vec3)| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to).max(1e-20)).clamp(0.0, 1.0))
    };
    let [first, second, third] = edges.map(on_edge);
    nearer(point, nearer(point, first, second), third)
}
