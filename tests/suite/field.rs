//! A quick form of the comparison with field data in benches/field. It uses the same code, on fewer seeds and for less time.

#[allow(dead_code, reason = "the benchmark uses the rest")]
#[path = "../../benches/field"]
mod analysis {
    pub mod silhouette;
    pub mod snapshot;
    pub mod trial;
    pub mod waves;
}

use std::ops::RangeBounds;

use glam::{DVec3, Vec3, Vec3Swizzles};
use stormo::field::{self, Snapshot, Space};
use stormo::{Animal, Simulation};

use self::analysis::silhouette::Silhouette;
use self::analysis::snapshot::{correlation_length, individuals, snapshot_of};
use self::analysis::trial::Trial;
use self::analysis::waves::Tracks;
use crate::support::*;

#[track_caller]
fn assert_in(name: &str, value: f64, range: impl RangeBounds<f64>) {
    println!("{name}: {value:.3}");
    assert!(range.contains(&value), "{name} is {value}");
}

fn assert_level_and_inside_the_world(name: &str, tracks: &Tracks) {
    let half = Settings::of(&scene(name, "")).world_size() / 2.0;
    let boids: Vec<&Animal> = tracks.frames.iter().step_by(30).flatten().collect();
    assert_in("pitch", mean(&boids, |boid| velocity(boid).normalize().y.asin().abs().to_degrees()), ..15.0);
    assert_in(
        "farthest",
        boids.iter().map(|boid| (position(boid) / half).abs().max_element()).fold(0.0, f64::max),
        ..1.1,
    );
}

fn assert_no_wave_without_alarm(trial: Trial, calm: &Tracks) {
    let alarm = trial.with("species.alarm", 0).unwrap().hunt(3, 0, Some(calm)).unwrap().alarm.unwrap();
    println!("with no alarm: {alarm:?}");
    assert!(alarm.scared >= 20, "the predator scared too few to start a wave in any case: {alarm:?}");
    assert!(alarm.speed.is_none(), "a wave with no alarm: {alarm:?}");
}

#[test]
fn starlings_fly_as_measured() {
    let trial = Trial::new(gpu(), "starlings", 2000, 1, 5.0).unwrap();
    let (tracks, snapshots) = trial.record(25).unwrap();
    assert_level_and_inside_the_world("starlings", &tracks);
    assert_in("speed", mean(&snapshots, Snapshot::speed), 9.0..12.0);
    assert_in("order", mean(&snapshots, Snapshot::order), 0.85..0.995);
    assert_in("nearest", mean(&snapshots, Snapshot::nearest_distance), 0.7..1.5);
    assert_in("close", mean(&snapshots, |now| now.share_closer_than(0.2)), ..0.01);
    assert_in("core", mean(&snapshots, |now| now.share_closer_than(0.38)), ..0.02);
    assert_in("uneven spacing", mean(&snapshots, Snapshot::nearest_variation), 0.25..0.36);
    assert_in("uneven speeds", mean(&snapshots, Snapshot::speed_variation), 0.08..0.2);
    assert_in("kept for 1 s", tracks.nearest_kept(1.0), 0.65..0.85);
    assert_in("kept for 3.5 s", tracks.nearest_kept(3.5), 0.35..0.6);
    assert_in("edge", mean(&snapshots, Snapshot::edge_over_center), ..1.0);
    assert_in("beside", mean(&snapshots, Snapshot::share_with_nearest_beside), 0.55..);
    assert_in("correlation", mean(&snapshots, correlation_length), 0.28..0.42);
    assert_in("group", mean(&snapshots, Snapshot::largest_group), 0.9..);
    assert_in("turn", field::mean(tracks.turn_speeds().into_iter().filter(|speed| speed.is_finite())), 20.0..40.0);
    assert_in("alarm", trial.hunt(3, 0, Some(&tracks)).unwrap().alarm_speed(), 5.0..25.0);
    assert_no_wave_without_alarm(trial, &tracks);
}

/// A flock can stay tilted for much of a minute, so this takes several.
#[test]
fn starlings_keep_their_thin_axis_nearly_upright() {
    let watch = |seed: u32| {
        let trial = Trial::new(gpu(), "starlings", 2000, seed, 6.0).unwrap().with("rate", 20).unwrap();
        trial.watch(30).unwrap().map(Result::unwrap).collect::<Vec<Snapshot>>()
    };
    let snapshots: Vec<Snapshot> = (1..=6).flat_map(watch).collect();
    assert_in("thin axis", mean(&snapshots, |now| now.shape().axes[0][1].abs()), 0.85..0.98);
}

#[test]
fn the_falcon_stoops_at_a_real_speed_and_no_bird_dodges_harder_than_it_can_bear() {
    let hunt = Trial::new(gpu(), "starlings", 500, 1, 2.0).unwrap().hunt(15, 0, None).unwrap();
    assert_in("stoop", hunt.stoop_speed, 31.0..39.0);
    assert_in("dodge", hunt.hardest_dodge / 9.81, 3.0..4.0);
}

#[test]
fn two_flocks_find_each_other_by_far_sight() {
    for (name, count, gap) in [("starlings", 500, 60.0), ("fish", 200, 8.0)] {
        let joined = |far_sight: u32| {
            let trial = Trial::new(gpu(), name, count, 1, 2.0).unwrap().with("rate", 30).unwrap();
            // With no turns, the two cannot meet by chance.
            let trial = trial.with("species.turn", far_sight).unwrap();
            trial.with("species.far_sight", far_sight).unwrap().beside_its_copy(gap, 30).unwrap().largest_group()
        };
        assert_in(name, joined(1), 0.9..);
        assert_in("with no far sight", joined(0), ..0.6);
    }
}

#[test]
fn fish_school_as_measured() {
    let trial = Trial::new(gpu(), "fish", 2000, 1, 5.0).unwrap();
    let (tracks, snapshots) = trial.record(25).unwrap();
    assert_level_and_inside_the_world("fish", &tracks);
    assert_in("speed", mean(&snapshots, Snapshot::speed) / 0.2, 1.0..2.0);
    assert_in("nearest", mean(&snapshots, Snapshot::nearest_distance) / 0.2, 0.7..1.0);
    assert_in("order", mean(&snapshots, Snapshot::order), 0.8..);
    assert_in("group", mean(&snapshots, Snapshot::largest_group), 0.9..);
    assert_in(
        "alarm",
        trial.hunt(3, 0, Some(&tracks)).unwrap().alarm_speed() / trial.number("species", "cruise_speed"),
        3.0..,
    );
    assert_no_wave_without_alarm(trial, &tracks);
}

#[test]
fn a_school_that_takes_shelter_begins_to_mill() {
    let last = |shelter: &str| {
        let trial = Trial::new(gpu(), "bait-ball", 2000, 1, 50.0).unwrap().with("species.start", "flock").unwrap();
        let trial = trial.with("rate", 20).unwrap();
        let trial = if shelter == "on" { trial } else { trial.with("species.shelter", 0).unwrap() };
        trial.watch(10).unwrap().map(Result::unwrap).collect::<Vec<Snapshot>>()
    };
    let (milling, schooling) = (last("on"), last("off"));
    assert_in("milling", mean(&milling, Snapshot::milling), 0.65..);
    assert_in("order", mean(&milling, Snapshot::order), ..0.35);
    assert_in("milling with no shelter", mean(&schooling, Snapshot::milling), ..0.35);
}

/// As Ballerini and others found in 2008. The world is open, so that only the neighbors can hold the flock together.
/// The flock is spread to five times its spacing, so its room and the distance that makes a group are five times the
/// usual too.
#[test]
fn spread_thin_a_flock_holds_by_its_nearest_but_not_by_a_radius() {
    let mut boids = after(&mut start(&scene("starlings", "count=400 world.edges=open turn=0 flow.gusts=0")), 180);
    boids.iter_mut().for_each(|boid| boid.position = (5.0 * Vec3::from(boid.position)).into());
    let [nearest, radius] = ["nearest", "radius"].map(|neighbors| {
        let scene = scene(
            "starlings",
            &format!("world.edges=open far_sight=0 flow.gusts=0 room=26 jitter=1.5 neighbors={neighbors}"),
        );
        snapshot_of(&after(&mut Simulation::with_boids(gpu(), &scene, &boids).unwrap(), 1800), 20.0)
    });
    assert_in("group, by the nearest", nearest.largest_group(), 0.9..);
    assert_in("order, by the nearest", nearest.order(), 0.9..);
    assert_in("group, by a radius", radius.largest_group(), ..0.3);
    assert_in("order, by a radius", radius.order(), ..0.7);
}

fn in_ellipsoid(half_axes: Vec3, count: u32) -> Vec<Vec3> {
    let mut random = fastrand::Rng::with_seed(3);
    let points = std::iter::repeat_with(|| in_cube(&mut random)).filter(|point| point.length() < 1.0);
    points.map(|point| point * half_axes).take(count as usize).collect()
}

#[test]
fn the_analysis_recovers_a_known_shape() {
    let tilt = glam::Quat::from_rotation_z(0.4);
    let points = in_ellipsoid(Vec3::new(24.0, 4.0, 12.0), 6000).into_iter().map(|point| tilt * point);
    let strays = (0..2000).map(|index| Vec3::new(100.0 + 9.0 * index as f32, 0.0, 0.0));
    let boids = points.chain(strays).map(|point| Animal::new(0, point.into(), [10.0, 0.0, 0.0]));
    let snapshot = snapshot_of(&Vec::from_iter(boids), 4.0);
    let shape = snapshot.shape();
    assert_eq!(snapshot.largest_group(), 0.75);
    assert_in("middle", shape.spreads[1] / shape.spreads[0], 2.9..3.1);
    assert_in("longest", shape.spreads[2] / shape.spreads[0], 5.8..6.2);
    assert_in("tilt", shape.axes[0][1].abs().acos(), 0.39..0.41);
}

#[test]
fn the_analysis_tells_an_even_oval_from_a_folded_sheet() {
    let at = |point: Vec3| field::Individual { id: 0, position: point.as_dvec3().into(), velocity: None };
    for count in [1000, 50_000] {
        let points = in_ellipsoid(Vec3::new(40.0, 12.0, 25.0), count);
        let oval = Silhouette::new(&Vec::from_iter(points.iter().copied().map(at)), 14.0);
        let bend = |point: &Vec3| at(point.with_y(0.2 * point.y + 15.0 * (point.x / 12.0).cos()));
        assert!(oval.is_oval() && !Silhouette::new(&Vec::from_iter(points.iter().map(bend)), 14.0).is_oval());
        if count == 50_000 {
            assert_in("darkness", oval.range_of_darkness(), 2.5..4.8);
        }
    }
}

#[test]
fn the_analysis_counts_the_neighbors_that_stay() {
    let frame = |points: &[Vec3]| {
        individuals(&Vec::from_iter(
            points.iter().zip(0..).map(|(point, id)| Animal::new(id, (*point).into(), [0.0; 3])),
        ))
    };
    let mut points = in_ellipsoid(Vec3::splat(10.0), 1001);
    let before = frame(&points);
    let moved = frame(&Vec::from_iter(points.iter().map(|point| 2.0 * point.zyx())));
    assert_in("moved as a whole", field::share_of_nearest_kept(&before, &moved, Space::default(), 10), 0.999..);
    fastrand::Rng::with_seed(1).shuffle(&mut points);
    assert_in("shuffled", field::share_of_nearest_kept(&before, &frame(&points), Space::default(), 10), 0.005..0.015);
}

#[test]
fn the_analysis_recovers_a_known_wave() {
    let points = in_ellipsoid(Vec3::new(20.0, 4.0, 10.0), 300);
    for speed in [15.0, 45.0] {
        let due = |point: Vec3| 4.0 + f64::from(point.distance(Vec3::new(20.0, 0.0, 0.0))) / speed;
        let frame = |step: u32| -> Vec<Animal> {
            let boid = |(point, id): (&Vec3, u32)| {
                let turned = 0.8 * (f64::from(step) / 60.0 - due(*point)).max(0.0);
                Animal::new(id, (*point).into(), (10.0 * DVec3::X.rotate_y(turned)).as_vec3().into())
            };
            points.iter().zip(0..).map(boid).collect()
        };
        let tracks = Tracks { rate: 60.0, frames: (0..600).map(frame).collect() };
        assert_in("turn", tracks.turn_speeds()[0] / speed, 0.9..1.1);

        let jolts = tracks.jolts(&Tracks { rate: 60.0, frames: vec![frame(0); 600] }, 4.0);
        let scares: Vec<_> = points.iter().zip(&jolts).map(|(point, jolt)| jolt.filter(|_| point.x > 15.0)).collect();
        assert_in("alarm", tracks.alarm(&scares, &jolts).speed.unwrap() / speed, 0.9..1.1);
    }
}
