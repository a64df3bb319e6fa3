// Soft ellipses, and the cells of a grid that they cover. An ellipse is (width, shear, height): its axes are
// (width, shear) and (0, height).

// The ellipse around a body, given how far each of its half-axes reaches across and upward. It is a Cholesky factor of
// those reaches' covariance.
fn ellipse_of(across: vec3f, upward: vec3f, blur: f32) -> vec3f {
    let width = sqrt(dot(across, across) + blur * blur);
    let shear = dot(across, upward) / width;
    return vec3f(width, shear, sqrt(max(dot(upward, upward) - shear * shear, 0.0) + blur * blur));
}

// Half of the size of the box around it.
fn reach_of(ellipse: vec3f) -> vec2f {
    return vec2f(ellipse.x, length(ellipse.yz));
}

// 1 at its center, 0 on its rim, and less outside.
fn falloff_at(ellipse: vec3f, from_center: vec2f) -> f32 {
    let across = from_center.x / ellipse.x;
    let upward = (from_center.y - across * ellipse.y) / ellipse.z;
    return 1.0 - across * across - upward * upward;
}

// A box of cells, which stops short of `end`. Walk it from `first` by `next_cell`, for as long as it `has_cell`.
struct Cells {
    first: vec2u,
    end: vec2u,
}

fn cells_within(center: vec2f, reach: vec2f, grid_size: vec2f) -> Cells {
    let first = clamp(ceil(center - reach), vec2f(), grid_size);
    return Cells(vec2u(first), vec2u(clamp(floor(center + reach) + 1.0, vec2f(), grid_size)));
}

fn has_cell(cells: Cells, cell: vec2u) -> bool {
    return all(cell < cells.end);
}

fn next_cell(cells: Cells, cell: vec2u) -> vec2u {
    return select(vec2u(cell.x + 1u, cell.y), vec2u(cells.first.x, cell.y + 1u), cell.x + 1u >= cells.end.x);
}
