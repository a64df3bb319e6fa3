// The two ways in which the ordinary rules share a limited force. Each lists them all.

fn by_sum() -> vec3f {
    let sum = noted(SEPARATION, separation()) + noted(ALIGNMENT, alignment()) + noted(COHESION, cohesion())
        + noted(SHELTER, shelter()) + noted(LEVEL, level()) + noted(CRUISE, cruise()) + noted(JITTER, jitter());
    return limit_length(sum, kind.max_force);
}

var<private> force_left: f32;

fn granted(rule: u32, wanted: vec3f) -> vec3f {
    let size = length(wanted);
    let taken = select(wanted, wanted * (force_left / size), size > force_left);
    force_left = max(force_left - size, 0.0);
    return noted(rule, taken);
}

// Reynolds's order: each rule takes what it wants of the force that is left.
fn by_precedence(force: f32) -> vec3f {
    force_left = max(force, 0.0);
    var sum = granted(SEPARATION, separation());
    sum += granted(ALIGNMENT, alignment());
    sum += granted(COHESION, cohesion());
    sum += granted(SHELTER, shelter());
    sum += granted(LEVEL, level());
    sum += granted(CRUISE, cruise());
    return sum + granted(JITTER, jitter());
}
