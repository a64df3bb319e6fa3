// Each boid takes up the mean velocity of its neighbors.

struct Sum { velocity: vec3f, count: f32 }

fn see(me: Boid, other: Neighbor, sum: Sum) -> Sum {
    return Sum(sum.velocity + other.velocity, sum.count + 1.0);
}

fn steer(me: Boid, sum: Sum) -> vec3f {
    if sum.count == 0.0 { return vec3f(0.0); }
    return settings.gain * (sum.velocity / sum.count - me.velocity);
}
