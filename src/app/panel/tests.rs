//! The panel, driven by its labels, on a real simulation.

use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::{Harness, Node};
use glam::{Vec2, Vec3};

use super::*;
use crate::app::show::Canvas;
use crate::app::{Opening, Source};
use crate::render::Size;
use crate::scene::{self, ColorBy, MAX_OBSTACLES, MAX_PREDATORS, MAX_SPECIES, Overrides, Section};

struct Desk(Harness<'static, (Panel, Sandbox)>);

impl Desk {
    fn open(name: &str, count: u32) -> Self {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        let mut source = Source::named(name, Overrides { count: Some(count), ..Default::default() });
        let canvas = Canvas { size: Size { width: 1280, height: 720 }, is_first_adapter: true, takes_drops: true };
        let sandbox =
            Sandbox::open(&gpu, canvas, Opening { scene: source.read().unwrap(), source, boids: None, room: None })
                .unwrap();
        let frame = |ui: &mut Ui, (panel, sandbox): &mut (Panel, Sandbox)| {
            sandbox.show.gpu.wait(None).and_then(|()| sandbox.show.listen()).unwrap();
            let mut draft = panel.draft(sandbox);
            panel.show(ui, sandbox, &mut draft);
            sandbox.edit(draft.scene).unwrap();
            draft.actions.into_iter().for_each(|action| panel.act(action, sandbox).unwrap());
        };
        let harness = Harness::builder().with_size([1280.0, 6000.0]).build_ui_state(frame, (Panel::new(&gpu), sandbox));
        let mut desk = Self(harness);
        desk.settle();
        desk
    }

    fn settle(&mut self) {
        self.0.run_steps(4);
    }

    fn sandbox(&mut self) -> &mut Sandbox {
        &mut self.0.state_mut().1
    }

    fn scene(&self) -> &Scene {
        self.0.state().1.scene()
    }

    fn boids(&self) -> Vec<crate::Animal> {
        self.0.state().1.show.simulation.boids().unwrap()
    }

    fn act(&mut self, action: Action) {
        self.sandbox().act(action).unwrap();
        self.settle();
    }

    /// The last of that label, since a name that picks a species comes before its entry.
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
        assert_eq!([0; 3].map(|_| self.sandbox().heed_file().unwrap()), [false, true, false]);
        self.settle();
    }
}

#[test]
fn a_setting_acts_at_once_and_has_a_way_back() {
    let mut desk = Desk::open("two-species", 200);
    desk.click(&["Step", "Step"]);
    let (boids, cohesions) = (desk.boids(), |desk: &Desk| [0, 1].map(|index| desk.scene().species[index].cohesion));
    assert!(desk.says("paused at step 2") && !desk.says("Reset Cohesion"));
    desk.slide("Cohesion", 3.0);
    assert_eq!(cohesions(&desk), [3.0, 3.0]);
    desk.0.get_by_role_and_label(Role::Button, "orange").click();
    desk.settle();
    desk.click(&["Reset Cohesion"]);
    assert_eq!(cohesions(&desk), [3.0, 1.0]);

    desk.click(&["Motion"]);
    desk.slide("Max speed", 0.1);
    assert!(desk.says("is above max_speed") && desk.scene().species[1].max_speed > 1.0);
    desk.click(&["Display", "Color by", "Speed"]);
    assert!(desk.scene().look.color_by == ColorBy::Speed && desk.says("10 m/s") && !desk.says("is above"));
    assert!(desk.boids() == boids);
}

#[test]
fn every_setting_is_in_the_panel() {
    fn missing<S: Section>(desk: &Desk) -> Vec<&'static str> {
        let keys = S::SETTINGS.iter().map(|setting| setting.key);
        keys.filter(|key| desk.0.query_all_by_label(&widgets::label(key)).next().is_none()).collect()
    }
    let mut desk = Desk::open("fish", 10);
    desk.click(&[
        "Fine tuning",
        "Evolution",
        "Leaders",
        "Pheromone",
        "Wind and current",
        "Add vortex",
        "Vortex 0",
        "Goals",
    ]);
    desk.click(&[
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
    desk.click(&["sardine", "Display"]);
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
    assert_eq!(others.map(|missing| missing(&desk)).concat(), [""; 0]);
    assert_eq!([missing::<scene::Species>(&desk), missing::<scene::Look>(&desk)].concat(), ["highlight"]);
    desk.click(&["Remove Goal 0", "Remove Vortex 0"]);
    assert!(desk.scene() == &desk.0.state().1.defaults, "showing a setting does not change it");

    desk.slide("Dimensions", 2.0);
    assert!(desk.boids().iter().all(|boid| boid.position[2] == 0.0) && desk.sandbox().tools.tool == Tool::Obstacle);
}

#[test]
fn the_count_is_live_and_keeps_the_species_in_proportion() {
    let mut desk = Desk::open("two-species", 300);
    desk.sandbox().show.camera.as_mut().unwrap().zoom(2.0);
    desk.click(&["Step"]);
    let (before, world) = (desk.boids(), desk.scene().world.clone());
    desk.slide("Boids", 11.0);
    let few = desk.boids();
    assert!(few.len() == 11 && few.iter().all(|boid| before.contains(boid)));
    desk.slide("Boids", 12_800.0);
    let many = desk.boids();
    assert!(few.iter().all(|boid| many.contains(boid)) && desk.says("12,800 boids, paused at step 1"));
    assert_eq!((desk.scene().species[1].count, desk.scene().world.size[0]), (6400, 2.0 * world.size[0]));
    desk.click(&["Reset Boids"]);
    assert!(desk.boids().len() == 300 && desk.boids().iter().all(|boid| many.contains(boid)));
    assert_eq!((desk.scene().world.size[0], desk.says("The world grew")), (2.0 * world.size[0], true));

    let left = desk.sandbox().settings([800, 600]);
    assert!(left.scene.camera.distance > 0.0, "the user's zoom is kept");
    for (count, times) in [(None, 2.0), (Some(10), 1.0), (Some(7200), 3.0)] {
        let Opening { scene, .. } = Opening::recalled(&left, Overrides { count, ..Default::default() });
        assert_eq!((scene.count(), scene.world.size[0]), (count.unwrap_or(300), times * world.size[0]));
    }
    desk.click(&["Reset"]);
    assert!(desk.scene().world == world && !desk.says("The world grew"));
}

#[test]
fn species_and_predators_are_added_up_to_their_limits_and_removed() {
    let mut desk = Desk::open("sandbox", 60);
    desk.click(&["Species", "Predators"]);
    desk.click(&["Add species"; MAX_SPECIES]);
    desk.click(&["Add predator"; MAX_PREDATORS]);
    desk.click(&["Step"]);
    assert_eq!((desk.scene().species.len(), desk.scene().predators.len()), (MAX_SPECIES, MAX_PREDATORS));
    assert!(["Add species", "Add predator"].iter().all(|label| desk.find(label).accesskit_node().is_disabled()));
    assert_eq!(desk.sandbox().show.simulation.predators().unwrap().len(), MAX_PREDATORS - 1);

    let others: Vec<u32> = desk.boids().iter().filter(|boid| boid.species != 0).map(|boid| boid.id).collect();
    desk.click(&["Shark 15", "Remove Shark 15"]);
    desk.0.get_all_by_role_and_label(Role::DisclosureTriangle, "boid").for_each(|header| header.click());
    desk.settle();
    desk.click(&["Remove boid", "Step"]);
    assert_eq!(desk.boids().iter().map(|boid| boid.id).collect::<Vec<u32>>(), others);
    assert_eq!(desk.sandbox().show.simulation.predators().unwrap().len(), MAX_PREDATORS - 2);
}

#[test]
fn a_click_places_and_removes_an_obstacle_or_picks_a_boid() {
    for name in ["sandbox", "fish"] {
        let mut desk = Desk::open(name, 200);
        desk.click(&["Obstacle"]);
        desk.slide("Obstacle size", 5.0);
        let (place, ray) =
            (Vec2::new(0.2, -0.1), |desk: &mut Desk, place| desk.sandbox().show.camera.as_ref().unwrap().ray(place));
        desk.act(Action::Click(place));
        let (obstacle, sight) = (desk.scene().obstacles[0].clone(), ray(&mut desk, place));
        assert!((Vec3::from(obstacle.center) - sight.origin).reject_from(sight.direction).length() < 1e-3);
        assert!((obstacle.radius / desk.scene().world.size[1] - 0.05).abs() < 1e-6);
        desk.act(Action::Click(place + 0.01));
        assert!(desk.scene().obstacles.is_empty());

        (0..MAX_OBSTACLES).for_each(|_| desk.sandbox().act(Action::DropObstacle).unwrap());
        desk.click(&["Drop one"]);
        assert!(desk.scene().obstacles.len() == MAX_OBSTACLES && desk.says("at most 256 obstacles"));
        desk.click(&["Clear all", "Inspect"]);
        assert!(desk.scene().obstacles.is_empty());

        let (boid, camera) = (desk.boids()[7].clone(), desk.sandbox().show.camera.clone().unwrap());
        let (middle, height) = (camera.ray(Vec2::ZERO), camera.picture_height());
        let on_screen = |direction: Vec3| (direction / direction.dot(middle.direction) - middle.direction) / height;
        let seen = on_screen(Vec3::from(boid.position) - middle.origin);
        desk.act(Action::Click([Vec2::X, Vec2::Y].map(|axis| seen.dot(on_screen(camera.ray(axis).direction))).into()));
        assert!(desk.scene().look.highlight == Some(7) && desk.says("Boid 7"), "{name}");
        desk.click(&["Let go"]);
        assert_eq!(desk.scene().look.highlight, None);
    }
}

#[test]
fn the_pointer_scares_and_attracts_along_its_ray() {
    for name in ["sandbox", "fish"] {
        let near = ["Inspect", "Scare", "Attract"].map(|tool| {
            let mut desk = Desk::open(name, 800);
            desk.click(&[tool]);
            for _ in 0..if name == "fish" { 12 } else { 5 } {
                desk.sandbox().point(Some(Vec2::ZERO));
                desk.sandbox().show.show_step(5).unwrap();
            }
            assert_eq!(desk.sandbox().show.replay.predators().is_some(), tool == "Inspect");
            let camera = desk.sandbox().show.camera.clone().unwrap();
            let (ray, slack) = (camera.ray(Vec2::ZERO), 0.1 * camera.picture_height());
            let miss =
                |boid: &crate::Animal| (Vec3::from(boid.position) - ray.origin).normalize().distance(ray.direction);
            desk.boids().iter().filter(|boid| miss(boid) < slack).count()
        });
        assert!(2 * near[1] < near[0] && 3 * near[0] < 2 * near[2], "{name}: {near:?}");
    }
}

#[test]
fn a_goal_is_moved_by_dragging_its_point() {
    let mut desk = Desk::open("sandbox", 20);
    desk.click(&["Goals", "Add goal"]);
    let from = desk.find("Goal 0, point 0").rect().center();
    let to = from + egui::vec2(300.0, -600.0);
    desk.0.drag_at(from);
    desk.settle();
    desk.0.hover_at(to);
    desk.settle();
    desk.0.drop_at(to);
    desk.settle();
    assert!(desk.find("Goal 0, point 0").rect().center().distance(to) < 1.0);
    assert!(Vec3::from(desk.scene().goals[0].path[0]).distance(Vec3::new(1.8, 3.6, 0.0)) < 0.1);
}

#[test]
fn the_eaten_are_counted_and_stay_gone_through_edits() {
    let mut desk = Desk::open("evolution", 300);
    desk.sandbox().show.show_step(200).unwrap();
    let before = desk.boids();
    for _ in 0..2 {
        let show = &mut desk.sandbox().show;
        show.readings.update(&mut show.simulation, true).and_then(|_| show.gpu.wait(None)).unwrap();
    }
    desk.settle();
    assert!(desk.says(" eaten") && desk.says("Mean flee") && desk.says(&format!("{} boids", before.len())));

    desk.slide("Group limit", 50.0);
    assert!(desk.boids() == before, "a new rule keeps the boids and their weights");
    desk.slide("Boids", 400.0);
    let after = desk.boids();
    assert!(
        after.len() == 400
            && after[..before.len()] == before
            && after.iter().all(|boid| boid.heritage.unwrap().energy > 0.0)
    );
    desk.slide("Boids", 20.0);
    assert!(desk.boids() == before[..20]);
}

#[test]
fn every_preset_opens_from_the_menu_and_help_lists_the_rules() {
    let mut desk = Desk::open("fish", 50);
    for built_in in &BUILT_IN[2..] {
        desk.click(&["Presets"]);
        desk.0.get_by_role_and_label(Role::Button, &capitalized(built_in.name)).click();
        desk.settle();
        desk.click(&["Step"]);
        assert!(desk.sandbox().source.name == built_in.name && desk.says("50 boids, paused at step 1"));
    }
    desk.click(&["Help"]);
    assert!(desk.says("drop an obstacle"));
    desk.click(&["Rules"]);
    assert!(desk.says("Match the neighbors' velocity") && !desk.says("drop an obstacle"));
}

#[test]
fn an_open_file_reloads_when_saved_and_an_error_leaves_the_run_going() {
    let (mut desk, folder) = (Desk::open("fish", 50), tempfile::tempdir().unwrap());
    let path = folder.path().join("my flock.toml");
    desk.act(Action::OpenFile(folder.path().into()));
    assert!(desk.says("a folder or a device"));
    desk.act(Action::OpenFile(path.clone()));
    assert!(desk.says("my flock.toml") && desk.sandbox().source.name == "fish");
    std::fs::write(&path, "base = 'sandbox'\nspecies.count = 40").unwrap();
    desk.click(&["Open scene", "File"]);
    desk.find("File").type_text(path.to_str().unwrap());
    desk.0.key_press(egui::Key::Enter);
    desk.settle();
    desk.click(&["Step"]);
    let boids = desk.boids();
    assert!(boids.len() == 40 && !desk.sandbox().heed_file().unwrap());

    desk.save_file(&path, "base = 'sandbox'\nspecies.count = 40\nspecies.cohesion = 2");
    assert!(desk.scene().species[0].cohesion == 2.0 && desk.boids() == boids && !desk.says("Reset Cohesion"));
    desk.save_file(&path, "base = 'sandbox'\nspecies.cohesian = 3");
    desk.click(&["Step"]);
    assert!(desk.says("line 2: species.0.cohesian") && desk.says("40 boids, paused at step 2"));
    desk.save_file(&path, "base = 'sandbox'\nspecies.count = 30\nseed = 9");
    assert!(!desk.says("cohesian") && desk.says("30 boids, paused at step 0"));
}
