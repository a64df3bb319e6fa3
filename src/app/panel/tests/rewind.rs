//! The timeline, and the video of what has just happened.

use super::*;

#[test]
fn rewinding_and_playing_on_gives_the_same_bits_as_never_having_stopped() {
    for name in ["starlings", "evolution", "panic"] {
        let mut app = TestApp::open(name, 150);
        if !app.scene().has_predators() {
            app.act(Action::TogglePredators);
        }
        let mut states = Vec::new();
        let mut play = |app: &mut TestApp| {
            app.take_steps(20);
            states.push(app.animals());
            app.take_steps(5);
        };
        play(&mut app);
        app.slide("Cohesion", 2.0);
        play(&mut app);
        app.workspace().tools.tool = Tool::Scare;
        app.workspace().set_pointer(Some(Vec2::new(0.01, 0.0)));
        play(&mut app);
        app.workspace().set_pointer(None);
        app.slide("Number of animals", 220.0);
        play(&mut app);
        play(&mut app);
        let end = app.animals();

        for (index, step) in [(2, 70.0), (4, 120.0), (1, 45.0), (3, 95.0), (0, 20.0)] {
            app.slide("Timeline", step);
            assert!(app.animals() == states[index] && app.says(&format!("paused at step {step}")), "{name} at {step}");
        }
        assert_eq!(app.scene().count(), 220, "the panel keeps the latest settings");
        assert!(app.says("from before you changed number of animals"));
        // Looking changes nothing, even where it reorders the boids.
        app.slide("Timeline", 0.0);
        let mut scene = app.scene().clone();
        scene.look.highlight = Some(3);
        app.workspace().edit(scene).and_then(|()| app.workspace().run.measure(true)).unwrap();
        app.click(&["Play"]);
        app.take_steps(125);
        assert!(app.animals() == end && app.says("now") && app.says("Pause"), "{name}");
        assert!(!app.says("from before you changed"));
    }
}

#[test]
fn an_edit_in_the_past_starts_a_new_future() {
    let mut app = TestApp::open("fish", 100);
    app.take_steps(90);
    let first_future = app.boids();
    app.act(Action::Skip(-1.0));
    assert!(app.says("Rewound by 1.0 s") && app.says("paused at step 30"));
    app.slide("Alignment", 0.0);
    assert_eq!(app.workspace().run.reachable_steps(), 0..=30);
    app.take_steps(60);
    let second_future = app.boids();
    app.slide("Timeline", 10.0);
    app.take_steps(80);
    assert!(app.boids() == second_future && second_future != first_future);
}

#[test]
fn the_video_of_the_recent_past_is_written_over_many_frames_and_leaves_the_run_as_it_was() {
    let (mut app, folder) = (TestApp::open("sandbox", 40), tempfile::tempdir().unwrap());
    let path = folder.path().join("clip.mp4");
    app.workspace().run.resize(Size { width: 65, height: 36 });
    app.act(Action::Save(SaveKind::Video, path.clone()));
    assert!(app.says("no past"));
    app.take_steps(700);
    let before = app.boids();

    app.act(Action::Save(SaveKind::Video, path.clone()));
    for action in [Action::Reset, Action::Zoom(0.1)] {
        app.act(action);
        assert!(app.says("Saving the video") && app.says("a video is being saved"));
    }
    app.click(&["Cancel"]);
    assert!(app.boids() == before && folder.path().read_dir().unwrap().count() == 0);

    app.click(&["Save the last 10 seconds"]);
    app.find("Name").type_text(path.to_str().unwrap());
    app.0.get_by_role_and_label(Role::Button, "Save").click();
    app.settle();
    while app.workspace().video.is_some() {
        app.0.step();
    }
    app.settle();
    assert!(app.says("clip.mp4") && app.boids() == before && !app.workspace().paused);
    let mut probe = std::process::Command::new("ffprobe");
    let probed = probe.args("-v error -show_entries stream=width,nb_frames -of csv=p=0".split(' ')).arg(path).output();
    assert_eq!(String::from_utf8(probed.unwrap().stdout).unwrap().trim(), "64,300");
}
