//! Spreads places evenly through each goal's shape, and finds the plane in which there is most room to circle each.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use super::region::Region;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::mesh::mesh_error;
use crate::scene::{Goal, Scene, ShapeFile};
use crate::shaders::flock::goal_shape::{self, STATIONS};
use crate::shaders::flock::params::GoalShape;
use crate::shaders::{Array, BindingSet};

/// The room round a place is measured this far, as a share of the shape's width.
const REACH: f32 = 0.07;
/// The lines that are tried through each place, in half a turn.
const LINES: u32 = 12;
/// A picture's depth unless the goal gives one, as a share of its width.
const PICTURE_DEPTH: f32 = 0.1;

/// As `circle_of` in shaders/flock/goal_shape.wgsl unpacks it. Each number is from -1 to 1.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Texel([i16; 8]);

struct Baked {
    file: ShapeFile,
    /// The box that its places are within, and the shape's own depth, as shares of the shape's width.
    extent: Vec3,
    depth: f32,
    /// The usual distance from one place to the next, in the same terms.
    spacing: f32,
    /// Two for each place.
    texels: Vec<Texel>,
}

/// A line through a place, and the room along it: behind, and ahead.
#[derive(Clone, Copy)]
struct Chord {
    direction: Vec3,
    room: Vec2,
}

/// Of several lines through a place, the one with most room, and best of all on both sides.
fn widest(region: &Region, place: Vec3, directions: impl Iterator<Item = Vec3>) -> Chord {
    let chord = |direction: Vec3| {
        let room = [-direction, direction].map(|way| region.room(place, way, REACH * region.width));
        Chord { direction, room: room.into() }
    };
    let score = |chord: &Chord| chord.room.min_element() + 0.5 * chord.room.element_sum();
    directions.map(chord).max_by(|one, other| score(one).total_cmp(&score(other))).expect("there are lines to try")
}

/// Lines square to `axis`. They start at a random angle, so that no direction is favored where all have room.
fn lines_round(axis: Vec3, random: &mut fastrand::Rng) -> impl Iterator<Item = Vec3> + use<> {
    let first = random.f32() * 2.0 * PI;
    let angle = move |line: u32| first + PI * line as f32 / LINES as f32;
    (0..LINES).map(move |line| Quat::from_axis_angle(axis, angle(line)) * axis.any_orthonormal_vector())
}

impl Baked {
    fn new(file: &ShapeFile) -> std::result::Result<Self, String> {
        let (region, mut random) = (Region::read(file)?, fastrand::Rng::with_seed(1));
        let (mut filled, extent) = (region.filled(), region.cells.as_vec3());
        if filled.is_empty() {
            return Err("it has no part that is thick enough to fill; draw it bolder".into());
        }
        // Any number of boids with the lowest ids then have places all over it.
        random.shuffle(&mut filled);
        let mut texels = Vec::new();
        for cell in filled.iter().cycle().take(STATIONS as usize) {
            let place = cell + Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5;
            let (first, second) = if region.is_flat() {
                (
                    widest(&region, place, lines_round(Vec3::Z, &mut random)),
                    Chord { direction: Vec3::Z, room: Vec2::ZERO },
                )
            } else {
                let lines: Vec<Vec3> = Vec3::AXES.into_iter().flat_map(|axis| lines_round(axis, &mut random)).collect();
                let first = widest(&region, place, lines.into_iter());
                (first, widest(&region, place, lines_round(first.direction, &mut random)))
            };
            let [place, u, v] = [2.0 * place / extent, first.direction, second.direction];
            let [a, b] = [first.room, second.room].map(|room| room / region.width);
            let numbers =
                [[place.x, place.y, place.z, 0.0, a.x, a.y, b.x, b.y], [u.x, u.y, u.z, 0.0, v.x, v.y, v.z, 0.0]];
            texels
                .extend(numbers.map(|eight| Texel(eight.map(|number| (number * f32::from(i16::MAX)).round() as i16))));
        }
        let cells_each = filled.len() as f32 / STATIONS as f32;
        let spacing = if region.is_flat() { cells_each.sqrt() } else { cells_each.cbrt() } / region.width;
        Ok(Self {
            file: file.clone(),
            extent: extent / region.width,
            depth: region.depth / region.width,
            spacing,
            texels,
        })
    }
}

#[derive(Clone)]
pub(in crate::flock) struct GoalShapes {
    /// One for each of `Scene::goal_shapes`.
    baked: Vec<Arc<Baked>>,
    stations: Array,
}

impl GoalShapes {
    pub fn unused(none: &Array) -> Self {
        Self { baked: Vec::new(), stations: none.clone() }
    }

    /// It reads only the files that are new.
    pub fn for_scene(&self, gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let files = scene.goal_shapes();
        if self.baked.iter().map(|baked| &baked.file).eq(files.iter().copied()) {
            return Ok(self.clone());
        }
        let bake = |file: &ShapeFile| match self.baked.iter().find(|baked| baked.file == *file) {
            Some(known) => Ok(Arc::clone(known)),
            None => Baked::new(file).map(Arc::new).map_err(|why| mesh_error(&file.0, &why)),
        };
        let baked: Vec<Arc<Baked>> = files.into_iter().map(bake).collect::<Result<_>>()?;
        let texels = baked.iter().flat_map(|baked| baked.texels.iter().copied()).collect();
        Ok(Self { baked, stations: gpu.filled_array("goals' shapes", texels) })
    }

    pub fn bindings(&self) -> BindingSet<'_> {
        goal_shape::Bindings { goal_stations: &self.stations }.into()
    }

    /// What the kernels need to know of a goal's shape. It is all 0 for a goal with none.
    pub fn settings(&self, goal: &Goal) -> GoalShape {
        let Some(index) = self.baked.iter().position(|baked| Some(&baked.file) == goal.shape.as_ref()) else {
            return Default::default();
        };
        let Baked { extent, depth, spacing, .. } = *self.baked[index];
        let is_flat = depth == 0.0;
        let half_depth = match goal.depth {
            _ if is_flat => 0.5 * goal.depth.unwrap_or(PICTURE_DEPTH * goal.width),
            Some(given) => 0.5 * given * extent.z / depth,
            None => 0.5 * goal.width * extent.z,
        };
        GoalShape {
            half_size: (0.5 * goal.width * extent).with_z(half_depth),
            width: goal.width,
            spacing: spacing * goal.width,
            first_station: index as u32 * STATIONS,
            is_flat: is_flat.into(),
            ..Default::default()
        }
    }
}
