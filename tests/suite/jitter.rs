//! Jitter is as strong at any rate.

use crate::support::*;

#[test]
fn headings_spread_as_fast_at_every_rate_whatever_the_period() {
    for (period, jitter) in [(0.0, 2.0), (0.004, 4.0), (0.025, 1.5)] {
        let spreads = [30, 60, 240].map(|rate| {
            let settings =
                format!("rate={rate} jitter={jitter} jitter_period={period} jitter_gain=0.3 max_force=99 radius=0");
            let boids: Vec<_> =
                (0..2000).map(|index| ([0.1 * index as f32 - 100.0, 0.0, 0.0], [1.0, 0.0, 0.0])).collect();
            let mut simulation = start_with(&still("fish", &settings), &boids);
            mean(&after(&mut simulation, rate), |boid| velocity(boid).y.powi(2))
        });
        // A random walk for a second: the variance of one push, which is a third of its square, times the period.
        let expected = (0.3_f64 * jitter).powi(2) / 3.0 * if period == 0.0 { 1.0 / 60.0 } else { period };
        assert_close(&spreads, &[expected; 3], 0.12 * expected);
    }
}

#[test]
fn with_no_period_a_flock_is_as_ordered_at_every_rate() {
    let orders = [30, 60, 240].map(|rate| {
        let world = "world.size=[20,20,1] count=300 cohesion=0 start=flock start_density=1";
        let mut simulation = start(&scene("sandbox", &format!("{world} rate={rate} jitter=18 jitter_period=0")));
        simulation.step(4 * rate).unwrap();
        mean(&[0; 12].map(|_| order(&after(&mut simulation, rate / 2))), |order| *order)
    });
    assert!((0.3..0.95).contains(&orders[1]), "{orders:?}");
    assert_close(&orders, &[orders[1]; 3], 0.03);
}
