//! The panel, driven by its labels, on a real simulation.

use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::{Harness, Node};
use glam::{Vec2, Vec3};

use super::*;
use crate::app::canvas::Canvas;
use crate::app::{InitialScene, Source};
use crate::render::Size;
use crate::scene::{self, ColorBy, MAX_OBSTACLES, MAX_PREDATORS, MAX_SPECIES, Overrides, Section};

struct TestApp(Harness<'static, (Panel, Workspace)>);

impl TestApp {
    fn open(name: &str, count: u32) -> Self {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        let mut source = Source::named(name, Overrides { count: Some(count), ..Default::default() });
        let canvas = Canvas { size: Size { width: 1280, height: 720 }, is_first_adapter: true, takes_drops: true };
        let scene::LoadedScene { scene, is_count_chosen } = source.read().unwrap();
        let initial = InitialScene { scene, source, boids: None, is_count_chosen, world_sized_for: None };
        let workspace = Workspace::open(&gpu, canvas, initial).unwrap();
        let frame = |ui: &mut Ui, (panel, workspace): &mut (Panel, Workspace)| {
            workspace.run.gpu.wait(None).and_then(|()| workspace.run.poll()).unwrap();
            let mut draft = panel.draft(workspace);
            panel.show(ui, workspace, &mut draft);
            workspace.edit(draft.scene).unwrap();
            draft.actions.into_iter().for_each(|action| panel.act(action, workspace).unwrap());
        };
        let harness =
            Harness::builder().with_size([1280.0, 6000.0]).build_ui_state(frame, (Panel::new(&gpu), workspace));
        let mut app = Self(harness);
        app.settle();
        app
    }

    fn settle(&mut self) {
        self.0.run_steps(4);
    }

    fn workspace(&mut self) -> &mut Workspace {
        &mut self.0.state_mut().1
    }

    fn scene(&self) -> &Scene {
        self.0.state().1.scene()
    }

    fn boids(&self) -> Vec<crate::Animal> {
        self.0.state().1.run.simulation.boids().unwrap()
    }

    fn act(&mut self, action: Action) {
        self.workspace().act(action).unwrap();
        self.settle();
    }

    /// Finds the last widget with this label, since the button that picks a species comes before the species' entry.
    fn find<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.0.get_all_by_label(label).next_back().unwrap()
    }

    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.find(label).click();
            self.settle();
        }
    }

    fn slide(&mut self, label: &str, value: f64) {
        self.0.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
        self.settle();
    }

    fn says(&self, words: &str) -> bool {
        self.0.query_all(by().label_contains(words).include_labels()).next().is_some()
    }

    fn save_file(&mut self, path: &std::path::Path, text: &str) {
        std::fs::write(path, text).unwrap();
        assert_eq!([0; 3].map(|_| self.workspace().reload_if_saved().unwrap()), [false, true, false]);
        self.settle();
    }
}

#[test]
fn a_setting_acts_at_once_and_has_a_way_back() {
    let mut app = TestApp::open("two-species", 200);
    app.click(&["Step", "Step"]);
    let (boids, cohesions) = (app.boids(), |app: &TestApp| [0, 1].map(|index| app.scene().species[index].cohesion));
    assert!(app.says("paused at step 2") && !app.says("Reset Cohesion"));
    app.slide("Cohesion", 3.0);
    assert_eq!(cohesions(&app), [3.0, 3.0]);
    app.0.get_by_role_and_label(Role::Button, "orange").click();
    app.settle();
    app.click(&["Reset Cohesion"]);
    assert_eq!(cohesions(&app), [3.0, 1.0]);

    app.click(&["Motion"]);
    app.slide("Max speed", 0.1);
    assert!(app.says("is above max_speed") && app.scene().species[1].max_speed > 1.0);
    app.click(&["Display", "Color by", "Speed"]);
    assert!(app.scene().look.color_by == ColorBy::Speed && app.says("10 m/s") && !app.says("is above"));
    assert!(app.boids() == boids);
}

#[test]
fn every_setting_is_in_the_panel() {
    fn missing<S: Section>(app: &TestApp) -> Vec<&'static str> {
        let keys = S::SETTINGS.iter().map(|setting| setting.key);
        keys.filter(|key| app.0.query_all_by_label(&widgets::label(key)).next().is_none()).collect()
    }
    let mut app = TestApp::open("fish", 10);
    app.click(&[
        "Fine tuning",
        "Evolution",
        "Leaders",
        "Pheromone",
        "Wind and current",
        "Add vortex",
        "Vortex 0",
        "Goals",
    ]);
    app.click(&[
        "Add goal",
        "Goal 0",
        "Waves and mills",
        "Motion",
        "Camera",
        "World",
        "Predators",
        "Shark 0",
        "Species",
    ]);
    app.click(&["sardine", "Display"]);
    let others = [
        missing::<scene::Goal>,
        missing::<scene::Flow>,
        missing::<scene::Vortex>,
        missing::<scene::Pheromone>,
        missing::<scene::Evolution>,
        missing::<scene::World>,
        missing::<scene::Run>,
        missing::<scene::Grouping>,
        missing::<scene::Predator>,
    ];
    assert_eq!(others.map(|missing| missing(&app)).concat(), [""; 0]);
    assert_eq!([missing::<scene::Species>(&app), missing::<scene::Look>(&app)].concat(), ["highlight"]);
    app.click(&["Remove Goal 0", "Remove Vortex 0"]);
    assert!(app.scene() == &app.0.state().1.defaults, "showing a setting does not change it");

    app.slide("Dimensions", 2.0);
    assert!(app.boids().iter().all(|boid| boid.position[2] == 0.0) && app.workspace().tools.tool == Tool::Obstacle);
}

#[test]
fn the_count_is_live_and_keeps_the_species_in_proportion() {
    let mut app = TestApp::open("two-species", 300);
    app.workspace().run.camera.as_mut().unwrap().zoom(2.0);
    app.click(&["Step"]);
    let (before, world) = (app.boids(), app.scene().world.clone());
    app.slide("Boids", 11.0);
    let few = app.boids();
    assert!(few.len() == 11 && few.iter().all(|boid| before.contains(boid)));
    app.slide("Boids", 12_800.0);
    let many = app.boids();
    assert!(few.iter().all(|boid| many.contains(boid)) && app.says("12,800 boids, paused at step 1"));
    assert_eq!((app.scene().species[1].count, app.scene().world.size[0]), (6400, 2.0 * world.size[0]));
    app.click(&["Reset Boids"]);
    assert!(app.boids().len() == 300 && app.boids().iter().all(|boid| many.contains(boid)));
    assert_eq!((app.scene().world.size[0], app.says("The world grew")), (2.0 * world.size[0], true));

    let left = app.workspace().settings([800, 600]);
    assert!(left.scene.camera.distance > 0.0, "the user's zoom is kept");
    for (count, times) in [(None, 2.0), (Some(10), 1.0), (Some(7200), 3.0)] {
        let InitialScene { scene, .. } = InitialScene::restored(&left, Overrides { count, ..Default::default() });
        assert_eq!((scene.count(), scene.world.size[0]), (count.unwrap_or(300), times * world.size[0]));
    }
    app.click(&["Reset"]);
    assert!(app.scene().world == world && !app.says("The world grew"));
}

#[test]
fn species_and_predators_are_added_up_to_their_limits_and_removed() {
    let mut app = TestApp::open("sandbox", 60);
    app.click(&["Species", "Predators"]);
    app.click(&["Add species"; MAX_SPECIES]);
    app.click(&["Add predator"; MAX_PREDATORS]);
    app.click(&["Step"]);
    assert_eq!((app.scene().species.len(), app.scene().predators.len()), (MAX_SPECIES, MAX_PREDATORS));
    assert!(["Add species", "Add predator"].iter().all(|label| app.find(label).accesskit_node().is_disabled()));
    assert_eq!(app.workspace().run.simulation.predators().unwrap().len(), MAX_PREDATORS - 1);

    let others: Vec<u32> = app.boids().iter().filter(|boid| boid.species != 0).map(|boid| boid.id).collect();
    app.click(&["Shark 15", "Remove Shark 15"]);
    app.0.get_all_by_role_and_label(Role::DisclosureTriangle, "boid").for_each(|header| header.click());
    app.settle();
    app.click(&["Remove boid", "Step"]);
    assert_eq!(app.boids().iter().map(|boid| boid.id).collect::<Vec<u32>>(), others);
    assert_eq!(app.workspace().run.simulation.predators().unwrap().len(), MAX_PREDATORS - 2);
}

#[test]
fn a_click_places_and_removes_an_obstacle_or_picks_a_boid() {
    for name in ["sandbox", "fish"] {
        let mut app = TestApp::open(name, 200);
        app.click(&["Obstacle"]);
        app.slide("Obstacle size", 5.0);
        let (place, ray) =
            (Vec2::new(0.2, -0.1), |app: &mut TestApp, place| app.workspace().run.camera.as_ref().unwrap().ray(place));
        app.act(Action::Click(place));
        let (obstacle, sight) = (app.scene().obstacles[0].clone(), ray(&mut app, place));
        assert!((Vec3::from(obstacle.center) - sight.origin).reject_from(sight.direction).length() < 1e-3);
        assert!((obstacle.radius / app.scene().world.size[1] - 0.05).abs() < 1e-6);
        app.act(Action::Click(place + 0.01));
        assert!(app.scene().obstacles.is_empty());

        (0..MAX_OBSTACLES).for_each(|_| app.workspace().act(Action::DropObstacle).unwrap());
        app.click(&["Drop one"]);
        assert!(app.scene().obstacles.len() == MAX_OBSTACLES && app.says("at most 256 obstacles"));
        app.click(&["Clear all", "Inspect"]);
        assert!(app.scene().obstacles.is_empty());

        let (boid, camera) = (app.boids()[7].clone(), app.workspace().run.camera.clone().unwrap());
        let (middle, height) = (camera.ray(Vec2::ZERO), camera.picture_height());
        let on_screen = |direction: Vec3| (direction / direction.dot(middle.direction) - middle.direction) / height;
        let seen = on_screen(Vec3::from(boid.position) - middle.origin);
        app.act(Action::Click([Vec2::X, Vec2::Y].map(|axis| seen.dot(on_screen(camera.ray(axis).direction))).into()));
        assert!(app.scene().look.highlight == Some(7) && app.says("Boid 7"), "{name}");
        app.click(&["Let go"]);
        assert_eq!(app.scene().look.highlight, None);
    }
}

#[test]
fn the_pointer_scares_and_attracts_along_its_ray() {
    for name in ["sandbox", "fish"] {
        let near = ["Inspect", "Scare", "Attract"].map(|tool| {
            let mut app = TestApp::open(name, 800);
            app.click(&[tool]);
            for _ in 0..if name == "fish" { 12 } else { 5 } {
                app.workspace().set_pointer(Some(Vec2::ZERO));
                app.workspace().run.take_steps(5).unwrap();
            }
            assert_eq!(app.workspace().run.replay.predators().is_some(), tool == "Inspect");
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
    app.click(&["Goals", "Add goal"]);
    let from = app.find("Goal 0, point 0").rect().center();
    let to = from + egui::vec2(300.0, -600.0);
    app.0.drag_at(from);
    app.settle();
    app.0.hover_at(to);
    app.settle();
    app.0.drop_at(to);
    app.settle();
    assert!(app.find("Goal 0, point 0").rect().center().distance(to) < 1.0);
    assert!(Vec3::from(app.scene().goals[0].path[0]).distance(Vec3::new(1.8, 3.6, 0.0)) < 0.1);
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
    assert!(app.says(" eaten") && app.says("Mean flee") && app.says(&format!("{} boids", before.len())));

    app.slide("Group limit", 50.0);
    assert!(app.boids() == before, "a new rule keeps the boids and their weights");
    app.slide("Boids", 400.0);
    let after = app.boids();
    assert!(
        after.len() == 400
            && after[..before.len()] == before
            && after.iter().all(|boid| boid.heritage.unwrap().energy > 0.0)
    );
    app.slide("Boids", 20.0);
    assert!(app.boids() == before[..20]);
}

#[test]
fn every_preset_opens_from_the_menu_and_help_lists_the_rules() {
    let mut app = TestApp::open("fish", 50);
    for built_in in &BUILT_IN[2..] {
        app.click(&["Presets"]);
        app.0.get_by_role_and_label(Role::Button, &capitalized(built_in.name)).click();
        app.settle();
        app.click(&["Step"]);
        assert!(app.workspace().source.name == built_in.name && app.says("50 boids, paused at step 1"));
    }
    app.click(&["Help"]);
    assert!(app.says("drop an obstacle"));
    app.click(&["Rules"]);
    assert!(app.says("Match the neighbors' velocity") && !app.says("drop an obstacle"));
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
    app.click(&["Open scene", "File"]);
    app.find("File").type_text(path.to_str().unwrap());
    app.0.key_press(egui::Key::Enter);
    app.settle();
    app.click(&["Step"]);
    let boids = app.boids();
    assert!(boids.len() == 40 && !app.workspace().reload_if_saved().unwrap());

    app.save_file(&path, "base = 'sandbox'\nspecies.count = 40\nspecies.cohesion = 2");
    assert!(app.scene().species[0].cohesion == 2.0 && app.boids() == boids && !app.says("Reset Cohesion"));
    app.save_file(&path, "base = 'sandbox'\nspecies.cohesian = 3");
    app.click(&["Step"]);
    assert!(app.says("line 2: species.0.cohesian") && app.says("40 boids, paused at step 2"));
    app.save_file(&path, "base = 'sandbox'\nspecies.count = 30\nseed = 9");
    assert!(!app.says("cohesian") && app.says("30 boids, paused at step 0"));
}
