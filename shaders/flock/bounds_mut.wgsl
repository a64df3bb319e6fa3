// The flock's bounds, for the kernels that change them.

import package::flock::bounds::FlockBounds;

var<storage, read_write> bounds: FlockBounds;
