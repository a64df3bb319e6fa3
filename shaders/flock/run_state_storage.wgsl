// The run's state as a storage buffer, for a kernel that branches on it. Mesa 22 would compile such a kernel again for
// each value of a uniform.

import package::flock::run_state::RunState;

var<storage> run_state: RunState;
