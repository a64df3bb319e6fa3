//! The panel, driven by its labels, on a real simulation.

mod controls;
mod keys;
mod layout;
mod models;
mod rewind;
mod rules;
mod scenes;
mod view;

use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::{Harness, Node};
use glam::{Vec2, Vec3};

use super::widgets::capitalized;
use super::*;
use crate::app::canvas::Canvas;
use crate::app::tools::Tool;
use crate::app::{InitialScene, KeptScene, Source};
use crate::render::Size;
use crate::scene::{self, BUILT_IN, Neighbors, Overrides};

struct TestApp(Harness<'static, (Panel, Workspace)>);

impl TestApp {
    /// In a window so tall that nothing needs to be scrolled to.
    fn open(name: &str, count: u32) -> Self {
        let source = Source::named(name, Overrides { count: Some(count), ..Default::default() });
        Self::launch(InitialScene::of(source).unwrap(), &[], [1280.0, 12_000.0])
    }

    fn launch(initial: InitialScene, kept: &[KeptScene], window: [f32; 2]) -> Self {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        let canvas = Canvas { size: Size { width: 1280, height: 720 }, is_first_adapter: true, takes_drops: true };
        let workspace = Workspace::open(&gpu, canvas, initial, kept).unwrap();
        let frame = |ui: &mut Ui, (panel, workspace): &mut (Panel, Workspace)| {
            workspace
                .run
                .gpu
                .wait(None)
                .and_then(|()| workspace.poll())
                .and_then(|()| workspace.advance(None))
                .unwrap();
            let mut draft = panel.draft(workspace);
            panel.show(ui, workspace, &mut draft);
            workspace.edit_at(draft.time, draft.scene).unwrap();
            draft.actions.into_iter().for_each(|action| panel.act(action, false, workspace).unwrap());
        };
        let mut app =
            Self(Harness::builder().with_size(window).build_ui_state(frame, (Panel::new(&gpu, 100), workspace)));
        Panel::set_look(&app.0.ctx);
        app.settle();
        app
    }

    fn settle(&mut self) {
        self.0.run_steps(4);
        while self.workspace().run.is_seeking() || self.workspace().run.simulation.is_in_mid_step() {
            self.0.step();
        }
    }

    fn take_steps(&mut self, steps: u32) {
        let run = &mut self.workspace().run;
        let last = run.simulation.steps() + steps;
        while run.simulation.steps() < last || run.simulation.is_in_mid_step() {
            run.take_steps((last - run.simulation.steps()).min(10)).unwrap();
            run.gpu.wait(None).and_then(|()| run.poll()).unwrap();
        }
        self.settle();
    }

    /// Types in the search field, in place of whatever was there.
    fn search(&mut self, words: &str) {
        self.click(&["Flock", "Find a setting"]);
        self.find("Find a setting").type_text(words);
        self.settle();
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

    /// The boids and the predators.
    fn animals(&self) -> (Vec<crate::Animal>, Vec<crate::Animal>) {
        (self.boids(), self.0.state().1.run.simulation.predators().unwrap())
    }

    /// As a key does.
    fn act(&mut self, action: Action) {
        let (panel, workspace) = self.0.state_mut();
        panel.act(action, true, workspace).unwrap();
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
