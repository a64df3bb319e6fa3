//! In a flow, a velocity in any output is what the position does.

use crate::support::*;

const RUN: &str = "run current --count 100 --set world.edges=open --set flow.turbulence=1 --set predator.enabled=true";

#[test]
fn velocities_in_tracks_measures_and_usd_are_how_positions_change() {
    let folder = Folder::new();
    let tracks = folder.run(&format!("{RUN} --steps 20 --out - --measures m.csv"));
    let animals = column(&tracks, "step").iter().filter(|step| **step == "0").count();
    for axis in ["x", "y", "z"] {
        let (places, velocities) = (numbers(&tracks, axis), numbers(&tracks, &format!("v{axis}")));
        let moves: Vec<f64> = places.iter().zip(&places[animals..]).map(|(from, to)| 60.0 * (to - from)).collect();
        assert_close(&velocities[animals..], &moves, 0.01);
    }
    assert!(mean(&numbers(&tracks, "flow_x"), |flow| flow.abs()) > 1.0);

    for out in ["t.csv", "t.usda"] {
        folder.run(&format!("{RUN} --set world.dimensions=3 --steps 20 --fps 24 --out {out}"));
    }
    folder.read_with_python("usd t.usda t.csv");
    folder.run(&format!("{RUN} --steps 20 --out t.csv"));
    assert_eq!(folder.run("analyze t.csv --measures -"), folder.read("m.csv"));
}

#[test]
fn tracks_start_the_same_run_with_the_flow_in_their_velocities_or_without() {
    let folder = Folder::new();
    let run = "run current --set species.jitter=0";
    folder.write("without.csv", "x,y,vx,vy\n1,2,0,1.5\n2,2,1.5,0\n");
    folder.run(&format!("{run} --init without.csv --steps 0 --out with.csv"));
    let first = folder.read("with.csv");
    folder.write("with.csv", first.replace("flow_", "Flow "));
    let own: Vec<f64> =
        numbers(&first, "vx").iter().zip(numbers(&first, "flow_x")).map(|(all, flow)| all - flow).collect();
    assert_close(&own, &[0.0, 1.5], 1e-5);
    let [with, without] =
        ["with", "without"].map(|name| folder.run(&format!("{run} --init {name}.csv --steps 9 --out -")));
    assert_close(&numbers(&with, "x"), &numbers(&without, "x"), 1e-5);
}
