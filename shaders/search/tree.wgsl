// A binary tree of boxes over the sorted boids, as a heap: the root is 1, and node n has 2n and 2n + 1.
// The second half of the array is the leaves.

const LEAF_BOIDS: u32 = 16u;

// Empty when `low` is above `high`.
struct Box {
    low: vec3f,
    high: vec3f,
}

var<storage> tree: array<Box>;
