//! A run that is saved, and goes on in another process.

use std::process::Stdio;

use stormo::Simulation;

use crate::support::*;

const HUNT: &str = "starlings --count 100 --set predator.enabled=true";

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

#[test]
fn every_built_in_scene_goes_on_bit_for_bit_in_a_new_process() {
    let folder = Folder::new();
    let listing = folder.run("scenes");
    for name in listing.lines().filter_map(|line| line.split(' ').next()) {
        let mut scene = scene(name, "");
        // The gnats have no predator of their own.
        if scene.set("predator.enabled", "true").is_err() {
            scene = stormo::Scene::from_toml(&format!("base = '{name}'\n[[predator]]\nenabled = true")).unwrap();
        }
        scene.set_count(150).unwrap();
        let mut simulation = start(&scene);
        simulation.step(100).and_then(|()| simulation.save(folder.path("half.stormo"))).unwrap();
        simulation.step(100).unwrap();

        folder.run("run --resume half.stormo --steps 100 --save resumed.stormo");
        let mut resumed = Simulation::load(gpu(), folder.path("resumed.stormo")).unwrap();
        let mut unbroken = start(&scene);
        unbroken.step(200).unwrap();
        // The further steps would show any difference in what tracks do not hold.
        for steps in [0, 20] {
            let [resumed, saved, unbroken] = [&mut resumed, &mut simulation, &mut unbroken]
                .map(|run| (after(run, steps), run.predators().unwrap(), run.steps()));
            assert!(resumed == unbroken && saved == unbroken && !unbroken.1.is_empty(), "{name}");
        }
    }
}

#[test]
fn step_and_time_go_on_and_an_override_branches() {
    let folder = Folder::new();
    let whole = folder.run(&format!("run {HUNT} --warmup 0.5 --steps 60 --every 30 --out -"));
    folder.run(&format!("run {HUNT} --warmup 0.5 --steps 30 --save a.stormo"));
    let rest = folder.run("run --resume a.stormo --steps 30 --every 30 --out -");
    assert!(column(&rest, "step")[0] == "30" && whole.ends_with(rest.split_once('\n').unwrap().1));

    let at_step = |tracks: &str, step: &str| tracks.lines().filter(|row| row.starts_with(step)).collect::<String>();
    for branch in ["--seed 2", "--set species.cohesion=2"] {
        let other = folder.run(&format!("run a.stormo {branch} --steps 30 --every 30 --out -"));
        assert!(at_step(&other, "30,") == at_step(&rest, "30,") && at_step(&other, "60,") != at_step(&rest, "60,"));
    }
    let slower = folder.run("run --resume a.stormo --set rate=10 --count 130 --seconds 1 --every 10 --measures -");
    assert_eq!((numbers(&slower, "step"), numbers(&slower, "time")), (vec![30.0, 40.0], vec![0.5, 1.5]));
    assert_eq!(numbers(&slower, "count"), [130.0; 2]);
    assert!(folder.run("scenes a.stormo").contains("count = 100"));

    for (options, words) in [
        ("--warmup 1", "--warmup has no effect"),
        ("--set species.start=mill", "species.start has no effect"),
        ("--set world.dimensions=2", "world.dimensions"),
        ("fish", "cannot be used with"),
        ("--out t.csv --save t.csv", "another output"),
    ] {
        folder.refuses(&format!("run --resume a.stormo {options}"), &[words]);
    }
    folder.refuses("sweep a.stormo --out s.csv", &["is a checkpoint"]);
}

#[test]
fn a_film_goes_on_from_a_checkpoint_with_its_trails() {
    let folder = Folder::new();
    let scene = "escape --count 200 --set camera.follow=false --set camera.distance=120";
    folder.run(&format!("run {scene} --seconds 1.5 --save a.stormo"));
    let whole = folder.render(&format!("{scene} --seconds 2"));
    assert_eq!(folder.render("--resume a.stormo --seconds 0.5").differences(&whole, 0), 0);
    assert!(folder.render("--resume a.stormo").differences(&whole, 0) > 100);
}

#[test]
fn a_cut_or_altered_checkpoint_is_refused() {
    let folder = Folder::new();
    start(&scene("fish", "count=5")).save(folder.path("a.stormo")).unwrap();
    let whole = bytes(&folder, "a.stormo");
    let refusal = |bytes: &[u8]| {
        folder.write("bad.stormo", bytes);
        match Simulation::load(gpu(), folder.path("bad.stormo")) {
            Err(stormo::Error::Input(why)) => why.to_string(),
            other => panic!("{:?}", other.map(drop)),
        }
    };
    for place in (0..40).chain((40..whole.len()).step_by(97)).chain([whole.len() - 1]) {
        assert!(refusal(&whole[..place]).contains("cut short"), "{place}");
        let mut altered = whole.clone();
        altered[place] ^= 1;
        let expected = ["not a checkpoint", "not a checkpoint", "a newer one"].get(place / 4).unwrap_or(&"altered");
        assert!(refusal(&altered).contains(expected), "{place}");
    }
    assert!(refusal(&[&whole[..], b"\n"].concat()).contains("altered"));
    folder.refuses("run --resume bad.stormo", &["bad.stormo", "altered"]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_saves_the_run_and_a_kill_during_a_save_leaves_the_last_one_whole() {
    let folder = Folder::new();
    let begin = |options: &str| {
        let mut command = folder.command(&format!("run {options} --seconds 99999 --save a.stormo"));
        command.stderr(Stdio::piped()).spawn().unwrap()
    };
    let signal =
        |name: &str, id: u32| std::process::Command::new("kill").args([name, &id.to_string()]).status().unwrap();
    let has_draft = |ending: &str| folder.files().iter().any(|name| name.ends_with(ending));

    let run = begin(&format!("{HUNT} --every 60 --out t.csv"));
    let is_writing = |name: &String| folder.path(name).metadata().is_ok_and(|about| about.len() > 50_000);
    eventually("some tracks", || folder.files().iter().any(is_writing).then_some(()));
    signal("-INT", run.id());
    let message = String::from_utf8(run.wait_with_output().unwrap().stderr).unwrap();
    let saved = Simulation::load(gpu(), folder.path("a.stormo")).unwrap();
    assert!(message.contains(&format!("step {} is saved", saved.steps())), "{message}");
    let mut unbroken = start(&scene("starlings", "count=100 predator.enabled=true"));
    assert!(after(&mut unbroken, saved.steps()) == saved.boids().unwrap());

    let (before, mut run) = (bytes(&folder, "a.stormo"), begin("--resume a.stormo --save-every 0"));
    eventually("a later checkpoint", || (bytes(&folder, "a.stormo") != before).then_some(()));
    // It is frozen once a draft is seen, and killed if the draft is then still there.
    while !(has_draft(".part") && signal("-STOP", run.id()).success() && has_draft(".part")) {
        if !has_draft(".part") {
            assert!(run.try_wait().unwrap().is_none());
            signal("-CONT", run.id());
        }
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(Simulation::load(gpu(), folder.path("a.stormo")).unwrap().steps() > saved.steps());
}

/// The fixture has every kind of state. Its tracks were written by the run that saved it.
#[test]
fn format_1_still_opens() {
    let folder = Folder::new();
    folder.write("old.stormo", include_bytes!("../fixtures/checkpoint-1.stormo"));
    assert_eq!(folder.run("run --resume old.stormo --steps 0 --out -"), include_str!("../fixtures/checkpoint-1.csv"));
    let measures = folder.run("run --resume old.stormo --steps 5 --every 5 --measures -");
    assert_eq!(numbers(&measures, "step"), [40.0, 45.0]);
}
