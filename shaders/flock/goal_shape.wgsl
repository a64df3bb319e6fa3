// The shape that a goal has the flock fill. Stations are spread evenly through it, and each boid has one by its id.
// An animal cannot stand still, so it circles its station, in the plane in which the shape leaves it most room.

import package::common::math::FLAT;
import package::common::random::random_in_cube;
import package::flock::params::GoalShape;
import package::gpu::texels::texel_of;

// Whether any goal has a shape.
override GOAL_SHAPES: bool = false;

// In each shape.
const STATIONS: u32 = 32768u;
// A circle is no wider than it must be or than this, as a share of the shape's width, so that corners are filled too.
const WIDEST_RADIUS: f32 = 0.02;

// Two texels for each station, as src/flock/solids/goal_shapes.rs packs them.
var goal_stations: texture_2d<u32>;

struct Circle {
    // From the goal.
    center: vec3f,
    radius: f32,
    // Two directions in its plane, square to each other.
    first: vec3f,
    second: vec3f,
}

fn unpack_four(bits: vec2u) -> vec4f {
    return vec4f(unpack2x16snorm(bits.x), unpack2x16snorm(bits.y));
}

// How far to move a circle along a line, so that it fits in the room behind and ahead, or sticks out equally at both ends.
fn shift_to_fit(room: vec2f, radius: f32) -> f32 {
    let middle = 0.5 * (room.y - room.x);
    return clamp(0.0, min(radius - room.x, middle), max(room.y - radius, middle));
}

// `tightest` is the radius of the smallest circle that the boid can keep to.
fn circle_of(shape: GoalShape, id: u32, tightest: f32) -> Circle {
    let station = shape.first_station + id % STATIONS;
    let place_and_room = textureLoad(goal_stations, texel_of(2u * station), 0);
    let directions = textureLoad(goal_stations, texel_of(2u * station + 1u), 0);
    let half_size = shape.half_size;
    var place = unpack_four(place_and_room.xy).xyz * half_size;
    var room = unpack_four(place_and_room.zw) * shape.width;
    let first = normalize(unpack_four(directions.xy).xyz);
    let second = normalize(unpack_four(directions.zw).xyz);
    if FLAT {
        // It has no depth to circle in, and so takes the tightest circle in the plane.
        return Circle(vec3f(place.xy, 0.0), tightest, vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0));
    } else if shape.is_flat != 0u {
        room = vec4f(room.xy, half_size.z + vec2f(place.z, -place.z));
    }
    let radius = max(tightest, min(WIDEST_RADIUS * shape.width, 0.5 * min(room.x + room.y, room.z + room.w)));
    // Boids that share a station keep a little apart.
    place += select(0.0, 0.5 * shape.spacing, id >= STATIONS) * random_in_cube(id);
    let center = place + first * shift_to_fit(room.xy, radius) + second * shift_to_fit(room.zw, radius);
    return Circle(center, radius, first, second);
}
