// With evolution, a boid's genes multiply its species' weights. This rule has no force of its own.

//! group = "ordinary"
//! order = 0
//! when = ["evolution"]

import package::flock::params::params;
import package::law::boid::Boid;

fn prepare(me: ptr<function, Boid>) {
    if params.evolution.limit > 0u {
        let genes = (*me).life.genes;
        (*me).settings.separation *= genes.x;
        (*me).settings.alignment *= genes.y;
        (*me).settings.cohesion *= genes.z;
        (*me).settings.flee *= genes.w;
        (*me).settings.regroup *= genes.w;
    }
}
