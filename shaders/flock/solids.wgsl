// The obstacles other than plain balls: boxes, cylinders, meshes and containers. Each answers two questions: how far is
// its surface from a point, and where does a line first come near it?

import package::common::math::{FLAT, Y_AXIS, flatten_if_2d, largest, unit_or};
import package::common::random::random_direction;
import package::flock::nearby::{Nearby, SOLIDS, obstacles_within, solid_among};
import package::flock::params::Solid;
import package::gpu::texels::texel_of;

// Whether any is a mesh.
override MESH_SOLIDS: bool = false;

// Values of `Solid.shape`.
const BALL: u32 = 0u;
const BOX: u32 = 1u;
const CYLINDER: u32 = 2u;
const MESH: u32 = 3u;

// A field's distances are in cells, and are stored in this many parts of one.
const FIELD_PARTS: f32 = 64.0;
// These three make a wall of no thickness impossible to cross. A field is at most sqrt(3) / 2 on the surface, and changes
// by at most its steepest slope. So if it is at least the wall's half-thickness at two points that are the shortest stride
// apart, there is no surface between them.
const STEEPEST_SLOPE: f32 = 1.77;
const SHORTEST_STRIDE: f32 = 0.5;
const WALL_CELLS: f32 = 1.35;
// A line that is not done after this many strides is taken to end there.
const MOST_STRIDES: u32 = 256u;

// Each mesh's distance field. A texel has the distances at the eight corners of one cell.
var solid_fields: texture_2d<u32>;

struct Surface {
    // It is below 0 where no animal may be.
    distance: f32,
    // Toward where they may.
    normal: vec3f,
}

struct Touch {
    distance: f32,
    // 0 if nothing was touched.
    normal: vec3f,
}

// `beyond` is how far the point is outside each pair of faces, and `ways` has the normal of the nearer of each pair.
fn surface_of_prism(beyond: vec3f, ways: mat3x3f) -> Surface {
    let outside = max(beyond, vec3f());
    let nearest = largest(beyond);
    let weights = select(vec3f(beyond == vec3f(nearest)), outside, nearest > 0.0);
    return Surface(length(outside) + min(nearest, 0.0), unit_or(ways * weights, Y_AXIS));
}

fn surface_of_field(solid: Solid, local: vec3f) -> Surface {
    let half_size = solid.half_size;
    let cells = solid.cells;
    let within = clamp(local, -half_size, half_size);
    let coords = (within + half_size) / solid.cell_size;
    let cell = min(vec3u(coords), cells - 1u);
    let share = coords - vec3f(cell);
    let bits = textureLoad(solid_fields, texel_of(solid.first_texel + cell.x + cells.x * (cell.y + cells.y * cell.z)), 0);
    let near = vec4f(unpack2x16snorm(bits.x), unpack2x16snorm(bits.y));
    let far = vec4f(unpack2x16snorm(bits.z), unpack2x16snorm(bits.w));
    let face = mix(near, far, share.z);
    let edge = mix(face.xy, face.zw, share.y);
    let deepening = mix(far.xy - near.xy, far.zw - near.zw, share.y);
    let slope = vec3f(
        edge.y - edge.x, mix(face.z - face.x, face.w - face.y, share.x), mix(deepening.x, deepening.y, share.x),
    );
    let distance = (mix(edge.x, edge.y, share.x) * 32767.0 / FIELD_PARTS - WALL_CELLS) * solid.cell_size;
    // Beyond the field, the way to it counts too.
    let beyond = local - within;
    let whole = sign(distance) * length(vec2f(distance, length(beyond)));
    return Surface(whole, unit_or(unit_or(slope, vec3f()) * abs(distance) + solid.side * beyond, unit_or(slope, vec3f())));
}

fn surface_of(solid: Solid, position: vec3f) -> Surface {
    let center = solid.center;
    let half_size = solid.half_size;
    let x_axis = solid.x_axis;
    let y_axis = solid.y_axis;
    let z_axis = solid.z_axis;
    let axes = mat3x3f(x_axis, y_axis, z_axis);
    let local = (position - center) * axes;
    if MESH_SOLIDS && solid.shape == MESH {
        let surface = surface_of_field(solid, local);
        return Surface(surface.distance, axes * surface.normal);
    }
    let signs = select(vec3f(-1.0), vec3f(1.0), local >= vec3f());
    var beyond = abs(local) - half_size;
    var ways = mat3x3f(signs.x * x_axis, signs.y * y_axis, signs.z * z_axis);
    if solid.shape == CYLINDER {
        beyond = vec3f(length(local.xz) - half_size.x, beyond.y, -1e18);
        ways[0] = unit_or(x_axis * local.x + z_axis * local.z, x_axis);
    } else if solid.shape == BALL {
        beyond = vec3f(length(local) - half_size.x, -1e18, -1e18);
        ways[0] = unit_or(position - center, x_axis);
    } else if FLAT {
        beyond.z = -1e18;
    }
    let surface = surface_of_prism(beyond, ways);
    return Surface(solid.side * surface.distance, solid.side * surface.normal);
}

// Wider than the rounding error of a point that is `span` meters from zero. An animal is stopped two margins from a
// surface, and counts as inside within one.
fn solid_margin(solid: Solid, span: f32) -> f32 {
    let center = solid.center;
    return 1e-5 * solid.reach + 2e-6 * (largest(abs(center)) + span) + 0.02 * solid.cell_size;
}

// Whether any of it can be within a distance.
fn is_near(solid: Solid, position: vec3f, within: f32) -> bool {
    let center = solid.center;
    return (solid.side < 0.0) | (distance(position, center) < solid.reach + within);
}

// A convex solid lies wholly behind the plane at its nearest point, so a line is free as far as that plane.
fn touch_convex(solid: Solid, start: vec3f, direction: vec3f, reach: f32, gap: f32) -> Touch {
    var touch = Touch();
    for (var stride = 0u; stride < 16u; stride++) {
        let surface = surface_of(solid, start + touch.distance * direction);
        let approach = -dot(surface.normal, direction);
        let room = max(surface.distance - gap, 0.0);
        if room >= approach * (reach - touch.distance) {
            return Touch(reach, vec3f());
        }
        touch = Touch(touch.distance + room / approach, surface.normal);
        if room < 0.1 * gap {
            break;
        }
    }
    return touch;
}

// The space within a convex container is convex, so a line leaves it only once.
fn touch_container(solid: Solid, start: vec3f, direction: vec3f, reach: f32, gap: f32) -> Touch {
    var touch = Touch(0.0, vec3f());
    var blocked = reach;
    var tried = reach;
    for (var halving = 0u; halving < 16u && touch.distance < reach; halving++) {
        let surface = surface_of(solid, start + tried * direction);
        if surface.distance >= gap {
            touch.distance = tried;
        } else {
            blocked = tried;
            touch.normal = surface.normal;
        }
        tried = 0.5 * (touch.distance + blocked);
    }
    return touch;
}

fn touch_field(solid: Solid, start: vec3f, direction: vec3f, reach: f32, gap: f32, at_start: Surface) -> Touch {
    var surface = at_start;
    var gone = 0.0;
    for (var stride = 0u; stride < MOST_STRIDES; stride++) {
        let free = surface.distance / STEEPEST_SLOPE;
        if gone + free - gap >= reach {
            return Touch(reach, vec3f());
        }
        let next = min(gone + max(free, SHORTEST_STRIDE * solid.cell_size), reach);
        surface = surface_of(solid, start + next * direction);
        if surface.distance < gap {
            break;
        }
        gone = next;
        if gone >= reach {
            return Touch(reach, vec3f());
        }
    }
    // On a ridge of the field there is no normal, and the way back will do.
    return Touch(gone, unit_or(surface.normal, -direction));
}

// Where a line first comes within `gap` of a solid, or if it starts nearer than that, comes nearer still. With no touch
// within `reach`, the distance is `reach`.
fn touch_of(solid: Solid, start: vec3f, direction: vec3f, reach: f32, gap: f32, at_start: Surface) -> Touch {
    let own_gap = min(gap, 0.999 * at_start.distance);
    if MESH_SOLIDS && solid.shape == MESH {
        return touch_field(solid, start, direction, reach, own_gap, at_start);
    } else if at_start.distance - gap > reach {
        return Touch(reach, vec3f());
    } else if solid.side < 0.0 {
        return touch_container(solid, start, direction, reach, own_gap);
    }
    return touch_convex(solid, start, direction, reach, gap);
}

// The nearer of a touch that is known already and the first of some solids.
fn touch_solids(nearby: Nearby, start: vec3f, direction: vec3f, known: Touch) -> Touch {
    var touch = known;
    for (var index = 0u; SOLIDS && index < nearby.solids; index++) {
        let solid = solid_among(nearby, index);
        let gap = 2.0 * solid_margin(solid, largest(abs(start)) + known.distance);
        if is_near(solid, start, touch.distance + gap) {
            let own = touch_of(solid, start, direction, touch.distance, gap, surface_of(solid, start));
            if own.distance < touch.distance {
                touch = own;
            }
        }
    }
    return touch;
}

// Moves a point out of the solids that it is in, and into any container.
fn outside_solids(start: vec3f, seed: u32) -> vec3f {
    var position = start;
    var has_moved = SOLIDS;
    for (var round = 0u; has_moved && round < 24u; round++) {
        has_moved = false;
        let nearby = obstacles_within(position, 0.0);
        for (var index = 0u; index < nearby.solids; index++) {
            let solid = solid_among(nearby, index);
            let margin = solid_margin(solid, largest(abs(position)));
            if is_near(solid, position, margin) {
                let surface = surface_of(solid, position);
                if surface.distance < 0.5 * margin {
                    // Two solids can pass it back and forth, so each round after the first few goes farther astray.
                    let depth = min(solid.cell_size + abs(surface.distance), solid.reach);
                    let astray = f32(round / 4u) * depth * random_direction(seed + round);
                    position = flatten_if_2d(position + surface.normal * (3.0 * margin - surface.distance) + astray);
                    has_moved = true;
                }
            }
        }
    }
    return position;
}
