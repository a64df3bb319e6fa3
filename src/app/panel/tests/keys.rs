//! Keys in time: adding them from the timeline, and playing them.

use super::*;

#[test]
fn keys_are_added_from_the_view_and_the_settings_and_hold_when_the_run_is_played_again() {
    let mut app = TestApp::open("fish", 30);
    let now = |app: &mut TestApp| {
        let run = &app.workspace().run;
        (run.simulation.settings().species[0].cohesion, run.camera.as_ref().unwrap().settings().yaw.round())
    };
    app.take_steps(10);
    let first = now(&mut app);
    app.click(&["Add a key"]);
    app.take_steps(20);
    app.slide("Cohesion", 3.0);
    app.workspace().run.camera.as_mut().unwrap().turn(glam::Vec2::new(-0.25, 0.0));
    app.act(Action::AddKey);
    assert!(app.workspace().refusal.is_none() && app.scene().keys.len() == 2);

    app.act(Action::Reset);
    assert_eq!(now(&mut app), first);
    app.click(&["Key at 0.5 s"]);
    assert_eq!((app.workspace().run.simulation.steps(), now(&mut app)), (30, (3.0, first.1 + 45.0)));
    let boids = app.boids();
    app.act(Action::Seek(20));
    assert!((now(&mut app).0 - 0.5 * (first.0 + 3.0)).abs() < 1e-5);

    app.act(Action::Seek(30));
    let mut headless = crate::Simulation::new(&app.workspace().run.gpu.clone(), app.scene()).unwrap();
    assert!(boids == app.boids() && boids == headless.step(30).and_then(|()| headless.boids()).unwrap());

    app.act(Action::Seek(20));
    app.slide("Cohesion", 0.5);
    assert_eq!((app.scene().keys.len(), now(&mut app).0, app.scene().species[0].cohesion), (3, 0.5, first.0));
}
