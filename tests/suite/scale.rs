//! Millions of boids, and `stormo bench`, which times them.

use serde_json::Value;

use crate::support::*;

/// The second count is just past what one dimension of a dispatch holds.
#[test]
fn millions_step_and_every_one_moves() {
    for (name, count, settings) in [("starlings", 5_000_000, ""), ("fish", 65_535 * 128 + 100, "far_sight=0")] {
        let mut scene = scene(name, settings);
        scene.set_count(count).unwrap();
        let step = 1.0 / Settings::of(&scene).number("rate");
        let mut simulation = start(&scene);
        let (before, after) = (simulation.boids().unwrap(), after(&mut simulation, 1));
        assert_eq!([before.len(), after.len()], [count as usize; 2]);
        for ((before, after), id) in before.iter().zip(&after).zip(0..) {
            let moved = position(after) - position(before);
            let is_by_its_velocity = moved.distance(velocity(after) * step) < 0.02 * moved.length();
            assert!((before.id, after.id) == (id, id) && is_by_its_velocity, "{name}: {before:?} became {after:?}");
        }
        assert!(mean(&after, |boid| boid.neighbors.into()) > 6.99, "{name}");
    }
}

#[test]
fn a_flock_past_the_stated_capacity_is_refused() {
    let folder = Folder::new();
    let adapters = folder.run("adapters");
    let (_, holds) =
        adapters.lines().find(|line| line.starts_with(&gpu().name())).unwrap().split_once("up to ").unwrap();
    let most: u32 = holds.split(' ').next().unwrap().parse().unwrap();
    folder.refuses(&format!("run sandbox --steps 1 --count {}", most + 1), &[&most.to_string()]);
}

#[test]
fn every_form_of_the_search_finds_the_same_neighbors_and_steers_alike() {
    let folder = Folder::new();
    for name in ["fish", "starlings"] {
        let arguments = format!("run {name} --count 9000 --steps 1 --every 1 --out tracks.csv");
        let forms = [("Textures", "two-phase"), ("buffers", "one-phase"), ("buffers", "subgroups")];
        let [first, others @ ..] = forms.map(|(store, walk)| {
            let form = [("STORMO_SEARCH", store), ("STORMO_WALK", walk)];
            let output = folder.command(&arguments).envs(form).output().unwrap();
            if walk == "subgroups" && !output.status.success() {
                // They are optional. `.ci/run` checks this form on a driver that has them.
                assert_fails(&output, 2, &["STORMO_WALK", "has none"]);
                return None;
            }
            assert!(output.status.success(), "{output:?}");
            Some(folder.read("tracks.csv"))
        });
        let first = first.unwrap();
        for tracks in others.into_iter().flatten() {
            assert!(first.lines().count() > 18_000 && first.lines().count() == tracks.lines().count());
            for (one, other) in first.split([',', '\n']).zip(tracks.split([',', '\n'])) {
                let gap = || (one.parse::<f64>().unwrap() - other.parse::<f64>().unwrap()).abs();
                assert!(one == other || gap() < 1e-3, "{name}: {one} and {other}");
            }
        }
    }
    let output = folder.command("run fish --steps 1").env("STORMO_SEARCH", "tiles").output().unwrap();
    assert_fails(&output, 2, &["STORMO_SEARCH", "`tiles`", "buffers or textures"]);
}

fn bench(arguments: &str) -> Vec<Value> {
    let output = Folder::new().run(&format!("bench {arguments} --json"));
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_even_flock_is_searched_with_little_waste_in_little_memory() {
    let [radius, nearest] = &bench("even --count 200k --steps 1")[..] else { panic!("one report for each rule") };
    let figure = |report: &Value, key: &str| report[key].as_f64().unwrap();
    // Fewer than 32, by those at the faces of the cube.
    assert!((30.0..32.0).contains(&figure(radius, "mean_neighbors")), "{radius}");
    assert!((1.0..=5.0).contains(&figure(radius, "candidates_per_neighbor")), "{radius}");
    assert_eq!(figure(nearest, "mean_neighbors"), 7.0);
    assert!([radius, nearest].iter().all(|report| (128.0..=160.0).contains(&figure(report, "bytes_per_boid"))));
    // Steering alone reads and writes a whole state, and so does the sort.
    assert!([radius, nearest].iter().all(|report| (256.0..450.0).contains(&figure(report, "bytes_moved_per_boid"))));
    // Only the nearest rule needs the tree.
    assert!(radius["stages"]["tree"]["dispatches"] == 0 && nearest["stages"]["tree"]["dispatches"] != 0);
}

#[test]
fn every_workload_reports_every_stage() {
    let reports = bench("--all --count 600 --steps 3 --warmup 0.1 --size 32x32");
    let names = ["even-radius", "even-nearest", "clumps-radius", "clumps-nearest", "fish-hunted", "starlings-hunted"];
    assert_eq!(reports.iter().map(|report| &report["scene"]).collect::<Vec<_>>(), names);
    for (report, name) in reports.iter().zip(names) {
        assert_eq!((report["count"].as_u64(), report["draw_ms"].is_f64()), (Some(600), name.ends_with("hunted")));
        assert_eq!(report["hunters"], u32::from(name.ends_with("hunted")), "{name}");
        let stages = ["grid", "sort", "tree", "steer", "hunt"].map(|stage| &report["stages"][stage]);
        // Far sight has its own state to sort.
        let sorting = if name.ends_with("hunted") { 8 } else { 7 };
        assert_eq!([0, 1, 3, 4].map(|stage| stages[stage]["dispatches"].as_u64().unwrap()), [3, sorting, 1, 1]);
        assert_eq!(report["stages"]["sight"]["dispatches"] != 0, name.ends_with("hunted"), "{report}");
        let [least, median, most] = ["min_ms", "median_ms", "max_ms"].map(|key| stages[3][key].as_f64().unwrap());
        assert!(0.0 < least && least <= median && median <= most, "{report}");
    }
    let text = Folder::new().run("bench Even-Radius --count 100 --steps 1");
    assert!(["candidates", "bytes a boid", "steer", &gpu().name()].iter().all(|word| text.contains(word)), "{text}");
}
