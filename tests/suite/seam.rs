//! Nothing depends on where the walls of a wrapped world are.

use glam::DVec3;

use crate::support::*;

const WRAPPED: &str = "--set world.edges=wrap --set world.size=[20,20,20]";
const CENTERS: [&str; 3] = ["[0,0,0]", "[10,0,0]", "[-9.5,10,10]"];

#[test]
fn a_mill_across_the_walls_measures_as_in_the_middle() {
    let folder = Folder::new();
    let [middle, others @ ..] = CENTERS.map(|center| {
        let run = format!("run bait-ball --count 500 {WRAPPED} --set species.start_center={center}");
        [folder.run(&format!("{run} --steps 1 --measures - --out t.csv")), folder.run("analyze t.csv --measures -")]
    });
    assert_close(&numbers(&middle[0], "milling"), &[0.85; 2], 0.02);
    for (measures, name) in
        others.as_flattened().iter().flat_map(|all| ["milling", "order", "groups"].map(|name| (all, name)))
    {
        assert_close(&numbers(measures, name), &numbers(&middle[0], name), 1e-4);
    }
}

#[test]
fn a_predator_comes_at_a_flock_across_the_walls_as_in_the_middle() {
    for (name, size) in [("bait-ball", 20.0), ("starlings", 200.0)] {
        let [middle, across] = [0.0, 0.5 * size].map(|at| {
            let world = format!("world.edges=wrap world.size=[{size},{size},{size}] start_center=[{at},{at},{at}]");
            // Gusts and far sight's cells differ from place to place, and the flocking rules would magnify rounding.
            let common = "count=100 flow.gusts=0 far_sight=0 separation=0 cohesion=0 turn=0 flee=0 \
                          predator.enabled=true predator.attack=0.1";
            let mut simulation = start(&scene(name, &format!("{world} {common}")));
            let places = [0, 60, 120].map(|steps| {
                simulation.step(steps).unwrap();
                short_way(position(&simulation.predators().unwrap()[0]) - at, Some(DVec3::splat(size))).to_array()
            });
            places.concat()
        });
        assert_close(&across, &middle, 0.002 * size);
    }
}

#[test]
fn a_camera_shows_a_flock_across_the_walls_whole() {
    let folder = Folder::new();
    let film = format!("bait-ball --count 100 {WRAPPED} --set look.backdrop=plain --set look.trails=0.3 --seconds 0.5");
    for view in ["free", "boid"] {
        let [middle, others @ ..] = CENTERS.map(|center| {
            folder.render(&format!("{film} --set camera.view={view} --set species.start_center={center}"))
        });
        let empty = folder.render(&format!("{film} --count 0").replace("--count 100", ""));
        for across in others {
            assert!(across.distance(&middle) < 0.1 * empty.distance(&middle), "{view}: {}", across.distance(&middle));
        }
    }
}
