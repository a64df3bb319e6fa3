// The newest state of every boid.

import package::flock::boid::{Memory, Motion, Place, Pose};

var<storage> places: array<Place>;
var<storage> motions: array<Motion>;
var<storage> poses: array<Pose>;
var<storage> memories: array<Memory>;
// Read with `unpack_life`.
var<storage> lives: array<vec4u>;
