// Works out a body's vertices in each of some poses, for a cache that other programs draw. Each vertex is drawn as a
// point, whose color is its position or its normal.

import package::render::animals::{Vertex, bent};
import package::render::bend::{Surface, WALKS};
import package::render::instance::Instance;
import package::render::maneuver::stride_at;
import package::render::model::play;

// The poses in one beat. One more follows them, in which the body is perched.
const PHASES: u32 = 16u;

struct Posing {
    // Of the target.
    texels: vec2u,
    // Of the body's mesh.
    first_vertex: u32,
    vertex_count: u32,
    effort: f32,
    // These three give a walker's stride.
    speed: f32,
    beat_rate_per_speed: f32,
    length: f32,
}

var<uniform> posing: Posing;

struct Posed {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) vector: vec3f,
}

// There are two instances for each pose: one for the positions, and one for the normals.
@vertex
fn pose_vertex(vertex: Vertex, @builtin(vertex_index) index: u32, @builtin(instance_index) instance_index: u32) -> Posed {
    var instance = Instance();
    instance.beat = f32(instance_index / 2u % PHASES) / f32(PHASES);
    instance.is_perched = instance_index / 2u == PHASES;
    instance.effort = select(posing.effort, 0.0, instance.is_perched);
    if vertex.flags.z == WALKS {
        instance.maneuver = stride_at(posing.speed, posing.beat_rate_per_speed, posing.length);
    }
    let surface = bent(play(Surface(vertex.position, vertex.normal), vertex.keys, instance), vertex, instance);
    let position = surface.position;
    let normal = surface.normal;

    let item = instance_index * posing.vertex_count + index - posing.first_vertex;
    let texel = vec2f(vec2u(item % posing.texels.x, item / posing.texels.x)) + 0.5;
    let clip = (2.0 * texel / vec2f(posing.texels) - 1.0) * vec2f(1.0, -1.0);
    return Posed(vec4f(clip, 0.0, 1.0), select(position, normal, instance_index % 2u == 1u));
}

@fragment
fn pose_fragment(posed: Posed) -> @location(0) vec4f {
    let vector = posed.vector;
    return vec4f(vector, 0.0);
}
