// The flock round a point, with each boid weighted by a Gaussian of its distance. Lengths are in the Gaussian's widths,
// its standard deviations.

// It is cut off at this many widths. That is the grid's radius of sight, and two of its cells.
const WIDTHS_IN_SIGHT: f32 = 2.5;

struct Surroundings {
    // The sum of the weights.
    count: f32,
    // From the point to the weighted middle.
    offset: vec3f,
    // Of the positions.
    covariance: mat3x3f,
    // The mean, as a share of `max_speed`.
    velocity: vec3f,
}

// What is seen from the middle of a cell's boids.
struct CellView {
    // That middle, in cells from the cell's corner.
    middle: vec3f,
    surroundings: Surroundings,
}

fn weight_at(offset: vec3f) -> f32 {
    return max(exp(-0.5 * dot(offset, offset)) - exp(-0.5 * WIDTHS_IN_SIGHT * WIDTHS_IN_SIGHT), 0.0);
}

// The surroundings of a point a short way off, to first order. With Gaussian weights the middle moves by the covariance
// times the way, and the offset is the gradient of the count's logarithm.
fn moved(here: Surroundings, way: vec3f) -> Surroundings {
    var there = here;
    there.offset += here.covariance * way - way;
    there.count *= exp(0.5 * dot(here.offset + there.offset, way));
    return there;
}

fn pack_halves(first: vec4f, second: vec4f) -> vec4u {
    return vec4u(pack2x16float(first.xy), pack2x16float(first.zw), pack2x16float(second.xy), pack2x16float(second.zw));
}

fn unpack_halves(bits: vec2u) -> vec4f {
    return vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y));
}

// Two texels of 16-bit floats.
fn pack_view(view: CellView) -> array<vec4u, 2> {
    let middle = view.middle;
    let offset = view.surroundings.offset;
    let velocity = view.surroundings.velocity;
    let c = view.surroundings.covariance;
    return array(
        pack_halves(vec4f(middle, log2(view.surroundings.count)), vec4f(offset, c[0].x)),
        pack_halves(vec4f(velocity, c[0].y), vec4f(c[0].z, c[1].y, c[1].z, c[2].z)),
    );
}

fn unpack_view(first: vec4u, second: vec4u) -> CellView {
    let a = unpack_halves(first.xy);
    let b = unpack_halves(first.zw);
    let c = unpack_halves(second.xy);
    let d = unpack_halves(second.zw);
    let covariance = mat3x3f(b.w, c.w, d.x, c.w, d.y, d.z, d.x, d.z, d.w);
    return CellView(a.xyz, Surroundings(exp2(a.w), b.xyz, covariance, c.xyz));
}
