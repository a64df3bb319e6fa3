//! Settings, the search for them, and the pointer's tools.

use super::*;
use crate::scene::{ColorBy, MAX_OBSTACLES, MAX_PREDATORS, MAX_SPECIES};

#[test]
fn a_setting_acts_at_once_and_has_a_way_back() {
    let mut app = TestApp::open("two-species", 200);
    app.click(&["One step", "One step"]);
    let (boids, cohesions) = (app.boids(), |app: &TestApp| [0, 1].map(|index| app.scene().species[index].cohesion));
    assert!(app.says("paused at step 2") && !app.says("Reset Cohesion"));
    app.slide("Cohesion", 3.0);
    assert_eq!(cohesions(&app), [3.0, 3.0]);
    app.click(&["Settings", "Rule weights"]);
    app.0.get_by_role_and_label(Role::Button, "orange").click();
    app.settle();
    app.click(&["Reset Cohesion"]);
    assert_eq!(cohesions(&app), [3.0, 1.0]);

    app.click(&["Motion"]);
    app.slide("Fastest speed", 0.1);
    assert!(app.says("is above max_speed") && app.scene().species[1].max_speed > 1.0);
    app.click(&["Display"]);
    app.0.get_by_role_and_label(Role::ComboBox, "Color by").click();
    app.settle();
    app.click(&["Speed"]);
    assert!(app.scene().look.color_by == ColorBy::Speed && app.says("10 m/s") && !app.says("is above"));
    assert!(app.boids() == boids);
}

/// A click sets the highlight. The others are files, which only a scene file can name.
const WITHOUT_ROWS: [&str; 3] = ["picture", "highlight", "shape"];

fn labels<S: Section>() -> Vec<(&'static str, String)> {
    S::SETTINGS.iter().map(|setting| (setting.key, widgets::label(setting))).collect()
}

/// The keys and labels of all the settings that are not in a list of their own.
fn plain_settings() -> Vec<(&'static str, String)> {
    let of_animals = [labels::<scene::Species>(), labels::<scene::Predator>(), labels::<scene::Evolution>()];
    let of_world = [labels::<scene::World>(), labels::<scene::Flow>(), labels::<scene::Pheromone>()];
    let others = [labels::<scene::Run>(), labels::<scene::Grouping>(), labels::<scene::Look>()];
    [of_animals, of_world, others].concat().concat()
}

#[test]
fn every_setting_is_in_a_group_under_a_label_of_its_own() {
    let mut app = TestApp::open("fish", 10);
    app.click(&["Settings", "Fine tuning", "Evolution", "Leaders", "Pheromone", "Wind and current", "Add vortex"]);
    app.click(&["Vortex 0", "Goals", "Add goal", "Goal 0", "Ground and landing", "Display", "World", "Predators"]);
    app.click(&["Shark 0", "Species", "sardine", "Waves and mills", "Motion", "Neighbors", "Rule weights", "Measures"]);
    app.click(&["Your own rules"]);
    let mut all = [plain_settings(), labels::<scene::Goal>(), labels::<scene::Vortex>()].concat();
    let missing = all.iter().filter(|(_, label)| app.0.query_all_by_label(label).next().is_none());
    assert_eq!(missing.map(|(key, _)| *key).collect::<Vec<_>>(), WITHOUT_ROWS);
    all.sort_by(|one, other| one.1.cmp(&other.1));
    assert_eq!(all.windows(2).find(|pair| pair[0].1 == pair[1].1), None);
    app.click(&["Remove Goal 0", "Remove Vortex 0"]);
    assert!(app.scene() == &app.0.state().1.defaults, "showing a setting does not change it");

    app.slide("Dimensions", 2.0);
    assert!(app.boids().iter().all(|boid| boid.position[2] == 0.0) && app.workspace().tools.tool == Tool::Obstacle);
}

#[test]
fn a_newcomer_sees_three_weights_and_finds_every_other_setting_by_typing() {
    let mut app = TestApp::open("fish", 10);
    let sliders = app.0.get_all_by_role(Role::Slider).map(|slider| slider.accesskit_node().label().unwrap());
    let mut sliders: Vec<String> = sliders.collect();
    sliders.sort();
    assert_eq!(sliders, ["Alignment", "Cohesion", "Number of animals", "Separation", "Timeline"]);
    app.click(&["Only the 7 nearest", "Shark"]);
    assert!(app.scene().species[0].neighbors == Neighbors::Nearest && app.scene().has_predators());

    app.search("Wander");
    assert!(app.find("Find a setting").is_focused() && !app.says("Cohesion"));
    app.slide("Random wandering", 3.0);
    assert_eq!(app.scene().species[0].jitter, 3.0);
    for (typed, found) in [("species.min_speed", "Slowest speed"), ("blind", "Field of view"), ("vortex", "Add vortex")]
    {
        app.search(typed);
        assert!(app.says(found), "{typed}");
    }
    for (key, label) in plain_settings().into_iter().filter(|(key, _)| *key != "count" && !WITHOUT_ROWS.contains(key)) {
        app.0.state_mut().0.query.clone_from(&label);
        app.0.step();
        assert!(app.0.query_all_by_label(&label).next().is_some(), "{key}");
    }
    app.search("xylophone");
    assert!(app.says("No setting matches"));
}

#[test]
fn the_keyboard_alone_reaches_a_slider_and_moves_it() {
    let mut app = TestApp::open("fish", 10);
    app.act(Action::FocusPanel);
    let tabs = (0..30).find(|_| {
        app.0.key_press(egui::Key::Tab);
        app.settle();
        app.0.get_by_role_and_label(Role::Slider, "Cohesion").is_focused()
    });
    app.0.key_press(egui::Key::ArrowRight);
    app.settle();
    assert!(tabs.is_some() && app.scene().species[0].cohesion > 1.0);
}

#[test]
fn a_key_says_what_it_did_even_with_the_panel_hidden() {
    let mut app = TestApp::open("starlings", 10);
    app.act(Action::TogglePanel);
    for (action, words) in [
        (Action::TogglePredators, "The falcon is coming"),
        (Action::ToggleNearest, "Neighbors: view radius"),
        (Action::Undo, "Undone: neighbors chosen by"),
        (Action::NextView, "View: from the ground"),
        (Action::OpenScene(3), "Sandbox"),
        (Action::OpenScene(1), "Starlings, with your changes"),
    ] {
        app.act(action);
        assert!(app.says(words) && !app.says("Cohesion"), "{words}");
    }
}

#[test]
fn the_count_is_live_and_keeps_the_species_in_proportion() {
    let mut app = TestApp::open("two-species", 300);
    app.workspace().run.camera.as_mut().unwrap().zoom(2.0);
    app.click(&["One step"]);
    let (before, world) = (app.boids(), app.scene().world.clone());
    app.slide("Number of animals", 11.0);
    let few = app.boids();
    assert!(few.len() == 11 && few.iter().all(|boid| before.contains(boid)));
    app.slide("Number of animals", 12_800.0);
    let many = app.boids();
    assert!(few.iter().all(|boid| many.contains(boid)) && app.says("12,800 animals, paused at step 1"));
    assert_eq!((app.scene().species[1].count, app.scene().world.size[0]), (6400, 2.0 * world.size[0]));
    app.click(&["Reset Number of animals"]);
    assert!(app.boids().len() == 300 && app.boids().iter().all(|boid| many.contains(boid)));
    assert_eq!((app.scene().world.size[0], app.says("The world grew")), (2.0 * world.size[0], true));

    let left = app.workspace().kept_scenes().remove(0);
    assert!(left.scene.camera.distance > 0.0, "the user's zoom is kept");
    for (count, times) in [(None, 2.0), (Some(10), 1.0), (Some(7200), 3.0)] {
        let InitialScene { scene, .. } = InitialScene::restored(&left, Overrides { count, ..Default::default() });
        assert_eq!((scene.count(), scene.world.size[0]), (count.unwrap_or(300), times * world.size[0]));
    }
    app.click(&["Start again"]);
    assert!(app.scene().world == world && !app.says("The world grew"));
}

#[test]
fn species_and_predators_are_added_up_to_their_limits_and_removed() {
    let mut app = TestApp::open("sandbox", 60);
    app.click(&["Settings", "Species", "Predators"]);
    app.click(&["Add species"; MAX_SPECIES]);
    app.click(&["Add predator"; MAX_PREDATORS]);
    app.click(&["One step"]);
    assert_eq!((app.scene().species.len(), app.scene().predators.len()), (MAX_SPECIES, MAX_PREDATORS));
    assert!(["Add species", "Add predator"].iter().all(|label| app.find(label).accesskit_node().is_disabled()));
    assert_eq!(app.workspace().run.simulation.predators().unwrap().len(), MAX_PREDATORS - 1);

    let others: Vec<u32> = app.boids().iter().filter(|boid| boid.species != 0).map(|boid| boid.id).collect();
    app.click(&["Shark 15", "Remove Shark 15"]);
    app.0.get_all_by_role_and_label(Role::DisclosureTriangle, "boid").for_each(|header| header.click());
    app.settle();
    app.click(&["Remove boid", "One step"]);
    assert_eq!(app.boids().iter().map(|boid| boid.id).collect::<Vec<u32>>(), others);
    assert_eq!(app.workspace().run.simulation.predators().unwrap().len(), MAX_PREDATORS - 2);
}

#[test]
fn a_click_places_and_removes_an_obstacle_or_picks_a_boid() {
    for name in ["sandbox", "fish"] {
        let mut app = TestApp::open(name, 200);
        app.click(&["Tools", "Obstacle"]);
        app.slide("Obstacle size in the picture", 5.0);
        let (place, ray) =
            (Vec2::new(0.2, -0.1), |app: &mut TestApp, place| app.workspace().run.camera.as_ref().unwrap().ray(place));
        app.act(Action::Click(place));
        let (obstacle, sight) = (app.scene().obstacles[0].clone(), ray(&mut app, place));
        assert!((Vec3::from(obstacle.center) - sight.origin).reject_from(sight.direction).length() < 1e-3);
        let camera = app.workspace().run.camera.clone().unwrap();
        let depth = camera.in_view(obstacle.center.into()).z;
        assert!((obstacle.radius / (depth * camera.picture_height()) - 0.05).abs() < 1e-5, "as large as its preview");
        app.act(Action::Click(place + 0.01));
        assert!(app.scene().obstacles.is_empty());

        let nearly_full = Scene { obstacles: vec![obstacle; MAX_OBSTACLES - 1], ..app.scene().clone() };
        app.workspace().run.edit(&nearly_full, None).unwrap();
        app.click(&["Drop one"]);
        app.click(&["Drop one"]);
        assert!(app.scene().obstacles.len() == MAX_OBSTACLES && app.says("at most 2048 obstacles"));
        app.click(&["Clear all", "Inspect"]);
        assert!(app.scene().obstacles.is_empty());

        let (boid, camera) = (app.boids()[7].clone(), app.workspace().run.camera.clone().unwrap());
        app.act(Action::Click(camera.place_of(boid.position.into()).unwrap()));
        assert!(app.scene().look.highlight == Some(7) && app.says("Animal 7"), "{name}");
        app.click(&["Let go"]);
        assert_eq!(app.scene().look.highlight, None);
    }
}

#[test]
fn the_pointer_scares_and_attracts_along_its_ray() {
    for name in ["sandbox", "fish"] {
        let near = ["Inspect", "Scare", "Attract"].map(|tool| {
            let mut app = TestApp::open(name, 800);
            app.click(&["Tools", tool]);
            app.workspace().run.camera.as_mut().unwrap().framing = Framing::WHOLE;
            for _ in 0..if name == "fish" { 12 } else { 5 } {
                app.workspace().set_pointer(Some(Vec2::ZERO));
                app.workspace().run.take_steps(5).unwrap();
            }
            assert_eq!(app.workspace().run.follows_from_seed, tool == "Inspect");
            let camera = app.workspace().run.camera.clone().unwrap();
            let (ray, slack) = (camera.ray(Vec2::ZERO), 0.1 * camera.picture_height());
            let miss =
                |boid: &crate::Animal| (Vec3::from(boid.position) - ray.origin).normalize().distance(ray.direction);
            app.boids().iter().filter(|boid| miss(boid) < slack).count()
        });
        assert!(2 * near[1] < near[0] && 3 * near[0] < 2 * near[2], "{name}: {near:?}");
    }
}

#[test]
fn a_goal_is_moved_by_dragging_its_point() {
    let mut app = TestApp::open("sandbox", 20);
    app.click(&["Settings", "Goals", "Add goal"]);
    let from = app.find("Goal 0, point 0").rect().center();
    let to = from + egui::vec2(300.0, -600.0);
    app.0.drag_at(from);
    app.settle();
    app.0.hover_at(from.lerp(to, 0.5));
    app.settle();
    app.0.hover_at(to);
    app.settle();
    app.0.drop_at(to);
    app.settle();
    assert!(app.find("Goal 0, point 0").rect().center().distance(to) < 1.0);
    // The world's 36 m fill the window's height, but for the panel's framing.
    let meters_per_point = 36.0 / 12_000.0 / app.workspace().run.camera.as_ref().unwrap().framing.scale;
    let moved = Vec3::from(app.scene().goals[0].path[0]);
    assert!(moved.distance(meters_per_point * Vec3::new(300.0, 600.0, 0.0)) < 0.1, "{moved}");
    app.click(&["Undo"]);
    assert_eq!(app.scene().goals[0].path[0], [0.0; 3], "one undo takes back the whole drag");
}

#[test]
fn the_eaten_are_counted_and_stay_gone_through_edits() {
    let mut app = TestApp::open("evolution", 300);
    app.workspace().run.take_steps(200).unwrap();
    let before = app.boids();
    for _ in 0..2 {
        let run = &mut app.workspace().run;
        run.history.update(&mut run.simulation, true).and_then(|_| run.gpu.wait(None)).unwrap();
    }
    app.settle();
    assert!(app.says(" eaten") && app.says("Mean flee") && app.says(&format!("{} animals", before.len())));

    app.search("group limit");
    app.slide("Largest group before it splits", 50.0);
    app.click(&["Flock"]);
    assert!(app.boids() == before, "a new rule keeps the boids and their weights");
    app.slide("Number of animals", 400.0);
    let after = app.boids();
    assert!(
        after.len() == 400
            && after[..before.len()] == before
            && after.iter().all(|boid| boid.heritage.unwrap().energy > 0.0)
    );
    app.slide("Number of animals", 20.0);
    assert!(app.boids() == before[..20]);
}

#[test]
fn dragging_a_slider_takes_the_keys_from_the_search_field() {
    let mut app = TestApp::open("fish", 20);
    app.search("cohesion");
    assert!(app.0.ctx.text_edit_focused());
    let slider = app.0.get_by_role_and_label(Role::Slider, "Cohesion").rect();
    app.0.hover_at(slider.center());
    app.0.drag_at(slider.center());
    app.settle();
    app.0.hover_at(slider.right_center());
    app.settle();
    app.0.drop_at(slider.right_center());
    app.settle();
    assert!(app.scene().species[0].cohesion > 2.0 && !app.0.ctx.text_edit_focused());
}

#[test]
fn a_weight_of_zero_says_what_else_holds_the_flock_and_leads_to_its_experiment() {
    let mut app = TestApp::open("starlings", 50);
    assert!(!app.says("Other rules"));
    app.slide("Alignment", 0.0);
    app.click(&["See what alignment alone does"]);
    let species = &app.scene().species[0];
    assert!(species.alignment > 0.0 && species.cohesion == 0.0 && !app.says("Other rules"));
}
