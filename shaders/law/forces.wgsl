// Adds up the rules' accelerations, and keeps each for the arrows on a highlighted boid.

const MAX_ARROWS: u32 = 32u;

// A kernel that never reads these does not pay for them.
alias Arrows = array<vec3f, MAX_ARROWS>;

struct Total {
    acceleration: vec3f,
    // Whether each rule gets only what is left of a budget, which is Reynolds's order of precedence.
    has_budget: bool,
    budget: f32,
}

fn add_force(total: ptr<function, Total>, arrows: ptr<function, Arrows>, arrow: u32, wanted: vec3f) {
    var granted = wanted;
    if (*total).has_budget {
        let size = length(wanted);
        granted = select(wanted, wanted * ((*total).budget / size), size > (*total).budget);
        (*total).budget = max((*total).budget - size, 0.0);
    }
    (*total).acceleration += granted;
    (*arrows)[arrow] = granted;
}
