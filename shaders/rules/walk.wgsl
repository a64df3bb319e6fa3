// A boid that walks slows down uphill. This rule has no force.

//! group = "ordinary"
//! order = 2

import package::flock::walk::{pace_on, walks};
import package::law::boid::Boid;

fn prepare(me: ptr<function, Boid>) {
    let own = &(*me).settings;
    if walks((*own).legs) {
        let pace = pace_on((*me).heading);
        (*own).cruise_speed = max(pace * (*own).cruise_speed, (*own).min_speed);
        (*own).max_speed = max(pace * (*own).max_speed, (*own).min_speed);
    }
}
