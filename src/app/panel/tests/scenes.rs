//! Opening scenes, keeping their edits, undoing them, and saving.

use super::*;
use crate::app::experiments::EXPERIMENTS;

fn edit_fish(app: &mut TestApp) -> Scene {
    app.slide("Cohesion", 2.5);
    (0..3).for_each(|_| app.act(Action::DropObstacle));
    app.scene().clone()
}

/// A scene keeps its view too, and so comes back with other settings for its camera.
fn has_settings_of(app: &TestApp, scene: &Scene) -> bool {
    *app.scene() == Scene { camera: app.scene().camera.clone(), ..scene.clone() }
}

#[test]
fn each_scene_keeps_its_edits_across_launches_and_has_a_way_back() {
    let mut app = TestApp::open("fish", 50);
    assert!(!app.says("Restore this scene"));
    let edited = edit_fish(&mut app);
    app.click(&["One step", "Fish"]);
    assert!(has_settings_of(&app, &edited) && app.says("paused at step 1"), "the lit button changes nothing");
    let moment = app.boids();
    app.click(&["Starlings"]);
    assert!(app.scene().obstacles.is_empty() && !app.says("Restore this scene"));
    let kept = app.workspace().kept_scenes();
    app.click(&["Fish"]);
    assert!(has_settings_of(&app, &edited) && app.boids() == moment && app.says("paused at step 1"));
    app.click(&["Undo"]);
    assert_eq!(app.scene().obstacles.len(), 2, "it keeps its undo history too");

    let mut app = TestApp::launch(InitialScene::restored(&kept[0], Overrides::default()), &kept, [1280.0, 720.0]);
    assert_eq!(app.workspace().source.name, "starlings");
    app.click(&["Fish"]);
    assert!(has_settings_of(&app, &edited));
    app.click(&["Restore this scene's defaults"]);
    assert!(app.scene().obstacles.is_empty() && app.scene().species[0].cohesion == 1.0 && !app.says("Restore this"));
    app.click(&["Undo"]);
    assert!(has_settings_of(&app, &edited));
    app.click(&["Redo"]);
    assert!(!app.workspace().is_edited());
}

#[test]
fn every_scene_opens_from_the_gallery_with_its_own_hunter_and_says_what_to_watch() {
    let mut app = TestApp::open("fish", 50);
    for (built_in, exhibit) in BUILT_IN.iter().zip(&gallery::EXHIBITS).rev() {
        app.click(&["Scenes", &capitalized(built_in.name), "One step"]);
        assert!(app.workspace().source.name == built_in.name && app.says("50 animals, paused at step 1"));
        assert_eq!(app.scene().predators, Scene::built_in(built_in.name).unwrap().predators);
        assert!(app.says(exhibit.what_to_watch));
    }
}

#[test]
fn an_experiment_sets_itself_up_and_leaves_the_users_edits_alone() {
    for experiment in EXPERIMENTS {
        InitialScene::of(experiment.source()).unwrap_or_else(|error| panic!("{}: {error}", experiment.name));
        assert!(experiment.base().count() > 0);
    }
    let mut app = TestApp::open("sandbox", 50);
    app.slide("Cohesion", 2.5);
    app.click(&["Help", "Keys"]);
    assert!(app.says("drop an obstacle"));
    app.act(Action::Back);
    assert!(!app.says("drop an obstacle"));
    app.click(&["Help", "Experiments", "Try Alignment"]);
    let weights = |app: &TestApp| app.scene().species[0].evolving_weights().truncate();
    assert!(weights(&app) == Vec3::Y && app.says("With alignment alone"));
    app.act(Action::OpenScene(3));
    assert_eq!(weights(&app), Vec3::new(1.0, 1.0, 2.5));
}

#[test]
fn an_experiment_shows_the_setting_that_it_changed_with_a_way_to_the_usual_value() {
    let mut app = TestApp::open("sandbox", 50);
    app.click(&["Scenes", "Experiments, one rule at a time", "Try View radius"]);
    assert_eq!(app.scene().species[0].radius, 0.8);
    let slider = app.0.get_by_role_and_label(Role::Slider, "View radius");
    assert_eq!(slider.accesskit_node().max_numeric_value(), Some(12.0), "as far as its text asks for");
    app.click(&["Reset View radius", "Next experiment"]);
    assert!(app.says("Reset Field of view") && !app.says("Reset View radius"));
}

#[test]
fn one_attack_leaves_more_groups_by_radius_than_by_the_seven_nearest() {
    let mut app = TestApp::open("fish", 10);
    app.click(&["Help", "Try Why seven"]);
    while !app.workspace().comparison.as_ref().unwrap().is_done() {
        app.take_steps(60);
        app.workspace().run.measure(false).unwrap();
    }
    let comparison = app.0.state().1.comparison.as_ref().unwrap();
    let [radius, nearest] = [Neighbors::Radius, Neighbors::Nearest].map(|rule| comparison.groups(rule).unwrap());
    assert!(2 * radius >= 3 * nearest && nearest > 0, "{radius} and {nearest}");
    assert!(app.says(&format!("{radius} groups")) && app.says("fewer pieces"));
}

#[test]
fn a_moment_is_saved_under_a_typed_name_and_reopens_as_it_was() {
    let (mut app, folder) = (TestApp::open("starlings", 60), tempfile::tempdir().unwrap());
    app.click(&["Falcon"]);
    app.take_steps(20);
    app.slide("Cohesion", 2.0);
    app.take_steps(20);
    let save_as = |app: &mut TestApp, name: &str| {
        app.act(Action::AskForName(SaveKind::Moment));
        app.find("Name").type_text(folder.path().join(name).to_str().unwrap());
        app.0.key_press(egui::Key::Enter);
        app.settle();
    };
    save_as(&mut app, "strike");
    let (path, state) = (folder.path().join("strike.stormo"), app.animals());
    let (bytes, view) = (std::fs::read(&path).unwrap(), app.workspace().run.camera.as_ref().unwrap().shot());
    app.click(&["To film it from a terminal"]);
    assert!(app.says("stormo render --resume") && state.1.len() == 1);

    app.take_steps(5);
    save_as(&mut app, "strike");
    assert!(app.says("exists already") && std::fs::read(&path).unwrap() == bytes, "Enter replaces no file");
    app.click(&["File"]);
    app.find("File").type_text(path.with_extension("").to_str().unwrap());
    app.0.key_press(egui::Key::Enter);
    app.settle();
    assert!(app.animals() == state && app.scene().species[0].cohesion == 2.0 && app.workspace().run.position() == 40);
    assert!(app.workspace().run.camera.as_ref().unwrap().shot().eye.distance(view.eye) < 1e-3);
}

#[test]
fn a_pause_for_saving_ends_with_the_save_or_the_scene_and_the_users_own_does_not() {
    let (mut app, folder) = (TestApp::open("sandbox", 20), tempfile::tempdir().unwrap());
    app.workspace().run.resize(Size { width: 64, height: 36 });
    for is_paused in [false, true] {
        let path = folder.path().join(format!("{is_paused}.png"));
        for next in [Action::Save(SaveKind::Picture, path.clone()), Action::OpenScene(usize::from(is_paused))] {
            app.act(Action::AskForName(SaveKind::Picture));
            assert!(app.workspace().paused);
            app.act(next);
            assert_eq!(app.workspace().paused, is_paused);
        }
        assert_eq!(image::image_dimensions(path).unwrap(), (64, 36));
        app.act(Action::TogglePause);
    }
}

#[test]
fn an_open_file_reloads_when_saved_and_an_error_leaves_the_run_going() {
    let (mut app, folder) = (TestApp::open("fish", 50), tempfile::tempdir().unwrap());
    let path = folder.path().join("my flock.toml");
    app.act(Action::OpenFile(folder.path().into()));
    assert!(app.says("a folder or a device"));
    app.act(Action::OpenFile(path.clone()));
    assert!(app.says("my flock.toml") && app.workspace().source.name == "fish");
    std::fs::write(&path, "base = 'sandbox'\nspecies.count = 40").unwrap();
    app.click(&["Files", "File"]);
    app.find("File").type_text(path.to_str().unwrap());
    app.0.key_press(egui::Key::Enter);
    app.settle();
    app.click(&["One step"]);
    let boids = app.boids();
    assert!(boids.len() == 40 && !app.workspace().reload_if_saved().unwrap());

    app.save_file(&path, "base = 'sandbox'\nspecies.count = 40\nspecies.cohesion = 2");
    assert!(app.scene().species[0].cohesion == 2.0 && app.boids() == boids && !app.says("Reset Cohesion"));
    app.save_file(&path, "base = 'sandbox'\nspecies.cohesian = 3");
    app.click(&["One step"]);
    assert!(app.says("line 2: species.0.cohesian") && app.says("40 animals, paused at step 2"));
    app.save_file(&path, "base = 'sandbox'\nspecies.count = 30\nseed = 9");
    assert!(!app.says("cohesian") && app.says("30 animals, paused at step 0"));
}

#[test]
fn edits_that_a_saved_file_replaces_are_one_undo_away() {
    let (mut app, folder) = (TestApp::open("fish", 10), tempfile::tempdir().unwrap());
    let path = folder.path().join("mine.toml");
    std::fs::write(&path, "base = 'sandbox'\nspecies.count = 40").unwrap();
    app.act(Action::OpenFile(path.clone()));
    app.slide("Cohesion", 3.0);
    app.click(&["Fish"]);
    std::fs::write(&path, "base = 'sandbox'\nspecies.count = 40\nspecies.cohesion = 2").unwrap();
    app.act(Action::OpenFile(path.clone()));
    app.save_file(&path, "base = 'sandbox'\nspecies.count = 40\nspecies.cohesion = 0.5");
    let cohesions = [0; 2].map(|_| {
        app.click(&["Undo"]);
        app.scene().species[0].cohesion
    });
    assert_eq!(cohesions, [2.0, 3.0]);
}

#[test]
fn a_dropped_track_file_is_played_and_the_panel_names_the_options_for_what_was_assumed() {
    let (mut app, rows) = (TestApp::open("fish", 50), "time,id,x,y\n0,1,0,0\n0,2,0,1\n1,1,1,0\n1,2,1,1\n");
    app.act(Action::OpenTracks(crate::io::TrackFile::in_memory("film.csv", rows.as_bytes().into())));
    assert_eq!(app.boids().len(), 2);
    assert!(app.says("taken for meters (--scale)"));
}
