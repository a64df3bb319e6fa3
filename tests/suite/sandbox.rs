//! What the presets are there to teach.

use glam::DVec3;
use stormo::{Animal, Scene};

use crate::support::*;

const SEEDS: [u32; 2] = [1, 2];

fn sandbox(seed: u32, settings: &str, seconds: f64) -> (Scene, Vec<Animal>) {
    let scene = scene("sandbox", &format!("seed={seed} {settings}"));
    let boids = after(&mut start(&scene), scene.steps_in(seconds));
    assert!(boids.iter().all(|boid| boid.position[2] == 0.0 && boid.velocity[2] == 0.0));
    (scene, boids)
}

/// Each boid's nearest other, and how far it is.
fn nearest(scene: &Scene, boids: &[Animal]) -> Vec<(usize, f64)> {
    let rows = distances(boids, Settings::of(scene).wrap()).into_iter().enumerate();
    let others = |(own, row): (usize, Vec<f64>)| row.into_iter().enumerate().filter(move |(other, _)| *other != own);
    rows.map(|row| others(row).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()).collect()
}

fn spacing((scene, boids): &(Scene, Vec<Animal>)) -> f64 {
    mean(&nearest(scene, boids), |nearest| nearest.1)
}

/// From the middle of a group that is less than half the world across.
fn offsets(scene: &Scene, group: &[Animal]) -> Vec<DVec3> {
    let wrap = Settings::of(scene).wrap();
    let offsets: Vec<DVec3> = group.iter().map(|boid| short_way(position(boid) - position(&group[0]), wrap)).collect();
    let middle = offsets.iter().sum::<DVec3>() / group.len() as f64;
    offsets.into_iter().map(|offset| offset - middle).collect()
}

/// How many times as long as wide points lie.
fn elongation(points: &[DVec3]) -> f64 {
    let [x, y] = [0, 1].map(|axis| mean(points, |point| point[axis]));
    let [xx, yy, xy] =
        [(0, 0), (1, 1), (0, 1)].map(|(a, b)| mean(points, |point| (point[a] - [x, y][a]) * (point[b] - [x, y][b])));
    let split = (xx - yy).hypot(2.0 * xy);
    ((xx + yy + split) / (xx + yy - split).max(1e-9)).sqrt()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[test]
fn separation_alone_spreads_the_boids() {
    // One moment's spacing varies by 2%, which is more than this test's margin, so it takes the mean of many.
    let [without, with] = [0, 1].map(|weight| {
        let mut gaps = Vec::new();
        for seed in SEEDS {
            let scene = scene("sandbox", &format!("seed={seed} separation={weight} alignment=0 cohesion=0"));
            let mut simulation = start(&scene);
            simulation.step(scene.steps_in(2.0)).unwrap();
            for _ in 0..30 {
                let boids = after(&mut simulation, scene.steps_in(1.0));
                assert!(order(&boids) < 0.3);
                gaps.extend(nearest(&scene, &boids).into_iter().map(|nearest| nearest.1));
            }
        }
        gaps
    });
    let spacings = [&without, &with].map(|gaps| mean(gaps, |gap| *gap));
    let touching = [&without, &with].map(|gaps| gaps.iter().filter(|gap| **gap < 0.3).count());
    println!("without separation and with: spacings {spacings:.3?}, and {touching:?} touch");
    assert!(spacings[1] > 1.15 * spacings[0] && 2 * touching[1] < touching[0]);
}

#[test]
fn separation_alone_scatters_a_flock_that_would_stay_close() {
    let [without, with] =
        [0, 1].map(|weight| sandbox(1, &format!("separation={weight} alignment=0 cohesion=0 start=flock"), 1.5));
    println!("spacing {:.2} without separation, {:.2} with", spacing(&without), spacing(&with));
    assert!(spacing(&with) > 1.8 * spacing(&without));
}

#[test]
fn cohesion_alone_makes_tight_swirling_balls() {
    for seed in SEEDS {
        let run = sandbox(seed, "separation=0 alignment=0", 20.0);
        let (scene, ball) = (&run.0, &groups(&run.0, &run.1)[0]);
        let offsets = offsets(scene, ball);
        let size = mean(&offsets, |offset| offset.length());
        let round = |(boid, offset): (&Animal, &DVec3)| offset.normalize().cross(velocity(boid).normalize()).length();
        let circling = ball.iter().zip(&offsets).map(round).sum::<f64>() / ball.len() as f64;
        println!(
            "{} boids within {size:.2} m, spacing {:.2}, order {:.2}, circling {circling:.2}",
            ball.len(),
            spacing(&run),
            order(ball)
        );
        assert!(
            ball.len() > 80
                && size < 0.6 * Settings::of(scene).number("species.0.radius")
                && elongation(&offsets) < 1.6
        );
        assert!(spacing(&run) < 0.35 * spacing(&sandbox(seed, "", 0.0)));
        // Headings at random would give 2 / pi.
        assert!(order(ball) < 0.3 && circling > 0.75);
    }
}

#[test]
fn alignment_alone_brings_order() {
    for seed in SEEDS {
        let [before, later] = [0.0, 30.0].map(|seconds| order(&sandbox(seed, "separation=0 cohesion=0", seconds).1));
        println!("order from {before:.2} to {later:.3}");
        assert!(before < 0.1 && later > 0.9);
    }
}

#[test]
fn a_small_radius_gives_many_groups_and_a_large_one_a_single_flock() {
    let radius = Settings::of(&scene("sandbox", "")).number("species.0.radius");
    for seed in SEEDS {
        let [small, large] = [0.25, 4.0].map(|times| {
            let (scene, boids) = sandbox(seed, &format!("radius={}", times * radius), 30.0);
            groups(&scene, &boids).iter().map(Vec::len).collect::<Vec<usize>>()
        });
        println!("{} groups of up to {}, and {large:?}", small.len(), small[0]);
        assert!(small.len() >= 15 && small[0] < 400 && large.len() == 1 && large[0] > 790);
    }
}

#[test]
fn a_narrow_view_makes_stringier_flocks() {
    for seed in SEEDS {
        let [narrow, full] = [90, 360].map(|fov| {
            let (scene, boids) = sandbox(seed, &format!("fov={fov}"), 25.0);
            let wrap = Settings::of(&scene).wrap();
            let patches = boids.iter().map(|boid| {
                let mut others: Vec<DVec3> =
                    boids.iter().map(|other| short_way(position(other) - position(boid), wrap)).collect();
                others.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
                elongation(&others[..20])
            });
            median(patches.collect())
        });
        println!("a boid and its 19 nearest lie {narrow:.2} times as long as wide, and {full:.2} with a full view");
        assert!(narrow > 1.4 * full);
    }
}

#[test]
fn two_species_born_mixed_sort_themselves() {
    for seed in SEEDS {
        let scene = scene("two-species", &format!("seed={seed}"));
        let mut simulation = start(&scene);
        let [born, later] = [0, scene.steps_in(25.0)].map(|steps| {
            let boids = after(&mut simulation, steps);
            let own = |(boid, row): (&Animal, Vec<f64>)| {
                let mut others: Vec<(f64, &Animal)> = row.into_iter().zip(&boids).collect();
                others.sort_by(|a, b| a.0.total_cmp(&b.0));
                mean(&others[1..=7], |other| f64::from(other.1.species == boid.species))
            };
            boids.iter().zip(distances(&boids, Settings::of(&scene).wrap())).map(own).sum::<f64>() / boids.len() as f64
        });
        println!("{born:.2} of the 7 nearest are its own kind at first, and {later:.2} after 25 s");
        assert!((born - 0.5).abs() < 0.05 && later > 0.8);
    }
}

#[test]
fn soft_edges_hold_a_flat_flock_and_its_predator_in_the_plane() {
    for (name, settings) in
        [("sandbox", "world.edges=steer"), ("starlings", "world.dimensions=2"), ("fish", "world.dimensions=2")]
    {
        let scene = scene(name, &format!("{settings} count=200 predator.enabled=true"));
        let mut simulation = start(&scene);
        for _ in 0..10 {
            let (boids, predators) = (after(&mut simulation, 120), simulation.predators().unwrap());
            assert!(
                predators.len() == 1
                    && boids.iter().chain(&predators).all(|one| one.position[2] == 0.0 && one.velocity[2] == 0.0)
            );
            let half = 0.5 * Settings::of(&scene).world_size();
            assert!(boids.iter().all(|boid| position(boid).abs().cmplt(1.25 * half).all()), "{name}");
        }
    }
}

#[test]
fn gnats_keep_together_with_no_common_heading() {
    let scene = scene("gnats", "count=1000");
    let boids = after(&mut start(&scene), scene.steps_in(8.0));
    assert!(order(&boids) < 0.3 && groups(&scene, &boids)[0].len() > 950);
}
