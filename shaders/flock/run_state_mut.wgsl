// The run's state, for the kernels that change it.

import package::flock::run_state::RunState;

var<storage, read_write> run_state: RunState;
var<storage, read_write> previous_run_state: RunState;
