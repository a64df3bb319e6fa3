// The newest state of every boid, for the kernels that change it.

import package::flock::boid::{Memory, Motion, Place, Pose};

var<storage, read_write> places: array<Place>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> poses: array<Pose>;
var<storage, read_write> memories: array<Memory>;
var<storage, read_write> lives: array<vec4u>;
