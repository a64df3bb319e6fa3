//! Models that walk on the ground, or perch.

use super::animation::{flapping_wing, wedge_with_clips};
use super::builder::*;
use super::{folder_with, mismatches, picture_of, usd_vectors};
use crate::bodies::{CAN_REST, ON_GROUND, covered, heights, side_view, size};
use crate::support::*;

#[test]
fn a_model_on_the_ground_stands_on_its_position_in_a_picture_and_in_usd() {
    // At a length of 0.4 m, the wedge is 0.25 m high.
    let model = Model::of_triangles(&wedge());
    let image = picture_of(&model, 0.0, 1.0, &format!("{ON_GROUND} {}", side_view(400.0)));
    assert_close(&heights(&image), &[0.0, 100.0], 2.0);

    let folder = folder_with(&model);
    let bodies = "--set species.body=model.glb --set species.length=0.4 --set predator.body=lion";
    folder.run(&format!("run fish --count 1 --steps 1 {bodies} --set predator.enabled=true {ON_GROUND} --out a.usda"));
    let usd = folder.read("a.usda");
    let (boid, lion) = usd.split_once("def Mesh \"lion\"").unwrap();
    for (mesh, height) in [(boid, 0.25), (lion, 0.98)] {
        let heights = || usd_vectors(mesh, "point3f[] points").into_iter().map(|point| f64::from(point.y));
        assert_close(&[heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max)], &[0.0, height], 0.005);
    }
}

#[test]
fn a_model_on_the_ground_plays_its_run_and_with_no_animation_is_rigid() {
    let seen = |model: &Model, options: &str| {
        picture_of(model, 0.5, 1.0, &format!("{ON_GROUND} {} {options}", side_view(300.0)))
    };
    let model = wedge_with_clips(&[("Swim", 1.0), ("Walk", 2.0), ("Run", 3.0)]);
    let [chosen, run, walk] =
        ["auto", "Run", "Walk"].map(|clip| seen(&model, &format!("--set species.animation={clip}")));
    assert!(mismatches(&chosen, &run) == 0 && mismatches(&chosen, &walk) > 100);
    let still = wedge_with_clips(&[]);
    assert_eq!(mismatches(&seen(&still, ""), &seen(&still, "--set species.stroke=rigid")), 0);
}

#[test]
fn a_resting_model_closes_its_wings_whether_or_not_it_is_animated() {
    let folder = folder_with(&flapping_wing());
    for stroke in ["auto", "flap"] {
        let [resting, gliding] = [1e-9, 10.0].map(|speed| {
            folder.write("one.csv", format!("x,y,vx,vy,effort\n0,0,{speed},0,0\n"));
            let model = format!("--set species.body=model.glb --set species.stroke={stroke} {CAN_REST}");
            let view = format!("{FIXED_CAMERA} --set camera.pitch=89 --set camera.distance=0.8");
            size(&covered(&folder.render(&format!("starlings --init one.csv --transparent {model} {view}"))), 1)
        });
        assert!(resting < 0.3 * gliding, "{stroke}: {resting} {gliding}");
    }
}
