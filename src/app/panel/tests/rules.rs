//! A scene's own rules, edited while the flock runs.

use super::*;

const CODE: &str = "The rule's code";

fn pushing(force: &str) -> String {
    format!("fn steer(me: Boid) -> vec3f {{\n    return {force};\n}}")
}

impl TestApp {
    fn replace_code(&mut self, code: &str) {
        self.click(&[CODE]);
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.find(CODE).type_text(code);
        (0..2).for_each(|_| self.settle());
    }

    /// How the mean velocity changes in a step.
    fn mean_push(&mut self) -> Vec3 {
        let mean = |app: &Self| app.boids().iter().map(|boid| Vec3::from(boid.velocity)).sum::<Vec3>() / 20.0;
        let before = mean(self);
        self.take_steps(1);
        (60.0 * (mean(self) - before)).round()
    }
}

#[test]
fn typed_code_steers_the_running_flock_and_a_mistake_leaves_the_last_good_code() {
    let mut app = TestApp::open("cucker-smale", 20);
    app.take_steps(3);
    app.click(&["Edit the code"]);
    app.replace_code(&pushing("vec3f(settings.push, 0.0, 0.0)"));
    assert_eq!(app.mean_push(), Vec3::X);
    app.slide("Push", 3.0);
    assert_eq!(app.mean_push(), 3.0 * Vec3::X);

    app.replace_code(&pushing("vec3f(push)"));
    assert!(app.says("line 2, column 18: no definition in scope") && app.mean_push() == 3.0 * Vec3::X);
    app.replace_code("fn steer(me: Boid) -> vec3f { loop {} }");
    assert!(app.mean_push() == Vec3::ZERO && app.mean_push() == Vec3::ZERO && app.says("does not end in time"));

    app.act(Action::Undo);
    assert!(app.mean_push() == 3.0 * Vec3::X && app.mean_push() == 3.0 * Vec3::X && !app.says("does not end in time"));
    assert!(app.find(CODE).value().unwrap().contains("settings.push") && app.workspace().run.simulation.steps() == 10);
    app.click(&["Close the code"]);
    assert!(!app.says(CODE));
}

#[test]
fn a_rule_can_be_added_to_any_scene_and_removed() {
    let mut app = TestApp::open("fish", 20);
    app.click(&["Settings", "Your own rules", "Add rule"]);
    assert!(app.scene().rules.len() == 1 && app.find(CODE).value().unwrap().contains("fn see"));
    app.click(&["Remove rule 1"]);
    assert!(!app.workspace().is_edited() && !app.says(CODE));
}

#[test]
fn saving_a_rules_file_changes_the_running_flock_and_keeps_the_sliders() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, code] = ["push.toml", "push.wgsl"].map(|name| folder.path().join(name));
    let text = "species = { law = 'none', max_speed = 99 }\nrule = { file = 'push.wgsl', settings.push = 1 }";
    std::fs::write(&scene, text).unwrap();
    std::fs::write(&code, pushing("vec3f(settings.push, 0.0, 0.0)")).unwrap();
    let mut app = TestApp::open(scene.to_str().unwrap(), 20);
    app.slide("Push", 2.0);
    assert_eq!(app.mean_push(), 2.0 * Vec3::X);
    app.save_file(&code, &pushing("vec3f(0.0, settings.push, 0.00)"));
    assert_eq!(app.mean_push(), 2.0 * Vec3::Y);
    app.save_file(&code, &pushing("vec3f(0.0 0.0)"));
    assert!(app.says("push.wgsl:2:22: ") && app.mean_push() == 2.0 * Vec3::Y);
    app.save_file(&code, &pushing("vec3f(0.0, 0.0, settings.push)"));
    assert!(!app.says("push.wgsl:") && app.mean_push() == 2.0 * Vec3::Z && app.workspace().run.simulation.steps() == 4);
}
