//! The camera, and the ways back to the flock.

use super::*;
use crate::render::{Camera, Offscreen};
use crate::scene::Viewpoint;

const WAY_BACK: &str = "Back to the flock";

impl TestApp {
    fn on_a_laptop(name: &str) -> Self {
        let initial = InitialScene::of(Source::named(name, Overrides::default())).unwrap();
        Self::launch(initial, &[], [1280.0, 720.0])
    }

    pub(super) fn camera(&mut self) -> &mut Camera {
        self.workspace().run.camera.as_mut().unwrap()
    }
}

#[test]
fn a_way_back_is_offered_only_when_the_flock_is_too_far_or_out_of_the_picture() {
    let mut app = TestApp::on_a_laptop("starlings");
    type Move = fn(&mut Camera);
    let moves: [(Move, bool); 5] = [
        (|camera| camera.zoom(0.1), true),
        (|camera| camera.zoom(0.5), false),
        (|camera| camera.zoom(20.0), false),
        (|camera| camera.pan(Vec2::new(3.0, 0.0)), true),
        (|camera| camera.pan(Vec2::new(0.3, 0.0)), false),
    ];
    for (index, (move_camera, is_lost)) in moves.into_iter().enumerate() {
        move_camera(app.camera());
        app.settle();
        assert_eq!(app.says(WAY_BACK), is_lost, "move {index}");
        app.click(if is_lost { &[WAY_BACK] } else { &["Tools", "Frame it"] });
        assert!(app.camera().follow && !app.says(WAY_BACK), "move {index}");
    }
}

#[test]
fn no_scene_opens_with_its_flock_lost() {
    let mut app = TestApp::on_a_laptop("fish");
    for (index, built_in) in BUILT_IN.iter().enumerate() {
        app.act(Action::OpenScene(index));
        assert!(app.workspace().source.name == built_in.name && !app.says(WAY_BACK), "{}", built_in.name);
    }
}

#[test]
fn starting_again_keeps_the_view_and_is_no_edit() {
    let mut app = TestApp::open("fish", 50);
    app.camera().turn(Vec2::new(0.3, 0.1));
    app.camera().zoom(2.0);
    let eye = app.camera().shot().eye;
    app.click(&["Start again"]);
    assert!(app.camera().shot().eye.distance(eye) < 1e-3);
    assert!(!app.workspace().is_edited() && app.workspace().undo.earlier.is_empty());
}

#[test]
fn a_ride_ends_with_a_second_click_or_when_its_boid_is_let_go() {
    let mut app = TestApp::open("fish", 50);
    let mut scene = app.scene().clone();
    scene.look.highlight = Some(7);
    app.workspace().edit(scene).unwrap();
    app.settle();
    for last in ["Ride", "Let go"] {
        app.click(&["Ride"]);
        assert!(app.camera().viewpoint() == Viewpoint::Boid && app.camera().ride == 7);
        app.click(&[last]);
        assert_eq!(app.camera().viewpoint(), Viewpoint::Free, "{last}");
    }
    let mut scene = app.scene().clone();
    scene.look.highlight = Some(9);
    app.workspace().edit(scene).unwrap();
    app.click(&["Tools", "Behind an animal"]);
    assert_eq!(app.camera().ride, 9);
}

#[test]
fn a_closer_look_is_offered_at_a_boid_that_is_far_off() {
    let mut app = TestApp::on_a_laptop("starlings");
    let mut scene = app.scene().clone();
    scene.look.highlight = Some(7);
    app.workspace().edit(scene).unwrap();
    app.camera().zoom(0.5);
    let (camera, run) = (app.camera().clone(), &mut app.workspace().run);
    let target = Offscreen::new(&run.gpu, Size { width: 48, height: 32 }).target;
    run.draw(&camera, &target, |_| {}).unwrap();
    app.settle();
    app.click(&["Look closer"]);
    assert!(app.camera().viewpoint() == Viewpoint::Boid && app.camera().ride == 7 && !app.says("Look closer"));
}
