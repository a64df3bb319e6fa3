//! Runs that start far from zero, as on a map.

use glam::DVec3;
use stormo::{Error, Simulation};

use crate::support::*;

const MAP: [f64; 3] = [500_000.0, 0.0, 5_400_000.0];
/// Far sight is off, since its cells fall otherwise round another origin.
const OPEN: &str = "fish --set species.far_sight=0 --set world.edges=open --set predator.enabled=true";

/// A folder with a school at the origin, `near.csv`, and the same on a map, `far.csv`.
fn schools() -> Folder {
    let (folder, boids) = (Folder::new(), start(&scene("fish", "count=100")).boids().unwrap());
    for (name, shift) in [("near.csv", DVec3::ZERO), ("far.csv", MAP.into())] {
        let row = |boid| {
            let ([x, y, z], [vx, vy, vz]) = ((position(boid) + shift).to_array(), velocity(boid).to_array());
            format!("{x},{y},{z},{vx},{vy},{vz}\n")
        };
        folder.write(name, "x,y,z,vx,vy,vz\n".to_owned() + &boids.iter().map(row).collect::<String>());
    }
    folder
}

#[test]
fn a_school_on_a_map_moves_and_measures_as_at_the_origin() {
    let folder = schools();
    for name in ["near", "far"] {
        folder.run(&format!(
            "run {OPEN} --init {name}.csv --steps 30 --every 10 --out {name}-t.csv --measures {name}-m.csv"
        ));
    }
    for (axis, shift) in ["x", "y", "z"].into_iter().zip(MAP) {
        let near: Vec<f64> = numbers(&folder.read("near-t.csv"), axis).iter().map(|near| near + shift).collect();
        assert_close(&numbers(&folder.read("far-t.csv"), axis), &near, 1e-4);
    }
    for measures in [folder.read("far-m.csv"), folder.run("analyze far-t.csv --measures -")] {
        for name in ["order", "milling", "speed", "nearest_distance"] {
            assert_close(&numbers(&measures, name), &numbers(&folder.read("near-m.csv"), name), 1e-4);
        }
    }
}

#[test]
fn every_format_and_a_picture_have_the_place_on_the_map() {
    let folder = schools();
    for out in ["t.csv", "t.parquet", "t.usda", "t-%04d.ply"] {
        folder.run(&format!("run {OPEN} --init far.csv --steps 2 --out {out}"));
    }
    assert!(folder.read_with_python("parquet t.parquet t.csv").contains("x:double y:double z:double vx:float"));
    folder.read_with_python("on_map t.usda t-0002.ply t.csv");
    let [near, far] = ["near", "far"]
        .map(|name| folder.render(&format!("{OPEN} --init {name}.csv --seconds 0.3 --set look.backdrop=plain")));
    let drawn = [&near, &far].map(|image| image.drawn_pixels() as f64);
    assert!(drawn[0] > 200.0 && (drawn[1] / drawn[0] - 1.0).abs() < 0.1, "{drawn:?} pixels show the school");
    assert!(near.distance(&far) < 0.3, "{}", near.distance(&far));
}

#[test]
fn obstacles_goals_and_vortices_keep_their_places_about_a_far_start() {
    let run_at = |at: f64| {
        let text = format!(
            "rate = 1000\nworld = {{ edges = 'open' }}\n[[species]]\ncount = 50\nstart_center = [{at}, 0, {at}]\n\
             [[obstacle]]\nradius = 0.25\ncenter = [{0}, 0, {at}]\n[[goal]]\npath = [[{at}, 2, {at}]]\n\
             [[vortex]]\ncenter = [{at}, 0, {0}]\n",
            at + 1.0
        );
        let boids = after(&mut start(&stormo::Scene::from_toml(&text).unwrap()), 300);
        boids.iter().flat_map(|boid| (position(boid) - DVec3::new(at, 0.0, at)).to_array()).collect::<Vec<f64>>()
    };
    assert_close(&run_at(20_000.0), &run_at(0.0), 1e-5);
}

#[test]
fn far_outside_a_world_with_edges_a_school_turns_back() {
    let mut simulation = start(&scene("fish", "count=20 rate=1000 start_center=[20000,0,20000]"));
    let [before, later] = [0, 1500].map(|steps| mean(&after(&mut simulation, steps), |boid| position(boid).length()));
    assert!((1.0..3.1).contains(&(before - later)), "{before} and then {later}");
}

#[test]
fn a_run_that_cannot_be_resolved_stops_and_says_so() {
    let folder = Folder::new();
    folder.write("apart.csv", "x,y\n0,0\n500000,0\n");
    folder.refuses(&format!("run {OPEN} --init apart.csv --steps 5 --out t.csv"), &["32 bits", "`rate`"]);
    assert!(!folder.path("t.csv").exists());
    folder.run(&format!("run {OPEN} --init apart.csv --steps 0 --links - --measures m.csv"));

    // At this rate the limit is 29 m, which the current takes it past.
    let drifting = scene("fish", "count=1 world.edges=open rate=10000 flow.current=[4000,0,0]");
    let mut simulation = Simulation::new(gpu(), &drifting).unwrap();
    assert!(position(&after(&mut simulation, 50)[0]).x > 19.0);
    simulation.step(50).unwrap();
    assert!(matches!(simulation.boids(), Err(Error::Input(why)) if why.contains("32 bits")));
}
