//! Keys in time, and a predator's cue.

use glam::DVec3;
use stormo::Scene;

use crate::support::*;

/// Its keys turn on features that need other kernels, buffers and columns, and move the camera and an obstacle.
const KEYED: &str = "base = 'fish'
species.count = 150
look.backdrop = 'plain'
obstacle = [{ shape = 'box', center = [0, 3, -2] }]
camera = { follow = false, distance = 8 }

[[key]]
time = 0.1
ease = 'step'
set = { 'species.leadership' = 1, 'predator.enabled' = true }

[[key]]
time = 0.3
set = { 'species.cohesion' = 3.3, 'flow.current' = [1, 0, 0.5], 'camera.yaw' = 40, 'obstacle.center' = [1, 2, -2] }
";

fn folder_with_keys() -> Folder {
    let folder = Folder::new();
    folder.write("keyed.toml", KEYED);
    folder
}

#[test]
fn a_run_has_each_keyed_value_at_its_time_however_its_steps_are_asked_for() {
    let scene = Scene::from_toml(KEYED).unwrap();
    let (mut by_one, mut at_once, mut by_hand) = (start(&scene), start(&scene), start(start(&scene).settings()));
    for step in 1..=24 {
        by_one.step(1).and_then(|()| by_hand.step(1)).unwrap();
        by_hand.set_scene(by_one.settings()).unwrap();
        let now = Settings::of(by_one.settings());
        assert_eq!(now.number("species.0.cohesion") == 3.3, step >= 18, "step {step}");
        assert_eq!(by_one.predators().unwrap().len(), usize::from(step > 6), "step {step}");
    }
    let boids = after(&mut at_once, 24);
    assert!(boids == by_one.boids().unwrap() && boids == by_hand.boids().unwrap() && at_once.scene() == &scene);
    assert!(at_once.set("species.cohesion", "1").unwrap_err().to_string().contains("keys in time"));
}

#[test]
fn keys_wait_for_the_warm_up_and_go_on_from_a_checkpoint_and_have_their_columns() {
    let folder = folder_with_keys();
    folder.run("run keyed.toml --warmup 0.5 --steps 24 --every 12 --out whole.csv --measures measures.csv");
    folder.run("run keyed.toml --warmup 0.5 --steps 12 --save half.stormo");
    folder.run("run --resume half.stormo --steps 12 --every 12 --out rest.csv");
    let (whole, rest) = (folder.read("whole.csv"), folder.read("rest.csv"));
    assert!(whole.ends_with(rest.split_once('\n').unwrap().1));
    let flows = numbers(&whole, "flow_x");
    assert_close(&[flows[0], flows[flows.len() - 1]], &[0.0, 1.0], 1e-5);
    assert_eq!(column(&whole, "leader").len(), flows.len());

    folder.run("run keyed.toml --seconds 0.5 --fps 10 --out keyed.usdc");
    assert_eq!(folder.read_with_python("obstacle keyed.usdc 0 3"), "0.00 3.00 -2.00\n1.00 2.00 -2.00\n");
}

#[test]
fn any_range_of_frames_equals_those_of_the_whole_and_a_keyed_camera_is_exact_between_steps() {
    let folder = folder_with_keys();
    let film = "render keyed.toml --size 120x80 --seconds 0.4 --fps 24000/1001 --motion-blur --samples 2";
    folder.run(&format!("{film} --out whole-%04d.png"));
    folder.run(&format!("{film} --frames 5..8 --out part-%04d.png"));
    for frame in 5..=8 {
        let [whole, part] = ["whole", "part"].map(|name| folder.image(&format!("{name}-000{frame}.png")));
        assert_eq!(whole.differences(&part, 0), 0, "frame {frame}");
    }

    let still =
        "base = 'fish'\nspecies.count = 30\nlook.backdrop = 'plain'\ncamera = { follow = false, distance = 5 }\n";
    folder.write("still.toml", still);
    folder.write("turn.toml", format!("{still}[[key]]\ntime = 0.125\nset.camera.yaw = 70"));
    let [keyed, set] = ["turn.toml", "still.toml --set camera.yaw=70"]
        .map(|scene| folder.render(&format!("{scene} --fps 24 --frames 3")));
    assert!(keyed.drawn_pixels() > 100 && keyed.differences(&set, 0) == 0);
}

#[test]
fn a_key_on_what_cannot_change_is_refused_with_its_name_and_line() {
    let folder = Folder::new();
    folder.write("bad.toml", "base = 'fish'\n\n[[key]]\ntime = 1\nset = { \"species.count\" = 5 }");
    folder.refuses("run bad.toml", &["bad.toml", "line 5", "species.count", "cannot change"]);
}

#[test]
fn a_cued_predator_comes_from_far_off_and_is_at_its_aim_on_time() {
    for (name, aim, speed) in
        [("starlings", Some([5.0, 3.0, 40.0]), 35.0), ("starlings", None, 35.0), ("fish", None, 2.5)]
    {
        let cue = aim.map_or(String::new(), |[x, y, z]| format!("predator.strike_at=[{x},{y},{z}]"));
        let mut simulation =
            start(&scene(name, &format!("count=200 flee=0 predator.enabled=true predator.strike=4 {cue}")));
        let first = position(&simulation.predators().unwrap()[0]);
        let boids = after(&mut simulation, 240);
        let middle = boids.iter().map(position).sum::<DVec3>() / boids.len() as f64;
        let last = position(&simulation.predators().unwrap()[0]);
        let miss = last.distance(aim.map_or(middle, DVec3::from));
        println!("{name}: from {:.1} m, it missed by {miss:.3} m", first.distance(last));
        assert!(first.distance(last) > 2.5 * speed && miss < speed * if aim.is_some() { 0.001 } else { 0.15 });
    }
}
