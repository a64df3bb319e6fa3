//! The viewer without its window, under random edits and a failing GPU.

use fastrand::Rng;
use glam::Vec2;

use super::action::Action;
use super::canvas::Canvas;
use super::settings::Settings;
use super::tools::Tool;
use super::workspace::Workspace;
use super::*;
use crate::gpu::{Budget, Gpu};
use crate::render::Offscreen;
use crate::scene::random::seeds;
use crate::scene::{BUILT_IN, Overrides, Quality};

struct TestViewer {
    workspace: Workspace,
    target: wgpu::TextureView,
}

fn gpu() -> Gpu {
    pollster::block_on(Gpu::new(None)).unwrap()
}

impl TestViewer {
    fn open(gpu: &Gpu, name: &str, count: Option<u32>) -> Self {
        let canvas = Canvas { size: Size { width: 48, height: 32 }, is_first_adapter: true, takes_drops: true };
        let source = Source::named(name, Overrides { count, ..Default::default() });
        let initial = InitialScene { is_count_chosen: true, ..InitialScene::of(source).unwrap() };
        let target = Offscreen::new(gpu, canvas.size).target;
        Self { workspace: Workspace::open(gpu, canvas, initial, &[]).unwrap(), target }
    }

    fn draw(&mut self) -> Result<()> {
        let camera = self.workspace.run.camera.clone().unwrap();
        self.workspace.run.draw(&camera, &self.target, |_| {})
    }

    fn settings(&self) -> Settings {
        Settings { window: Default::default(), tools: Default::default(), scenes: self.workspace.kept_scenes() }
    }

    /// Does what a frame of the real viewer does, but lets no time pass.
    fn frame(&mut self) -> Result<()> {
        self.workspace.run.gpu.wait(None)?;
        self.workspace.poll()?;
        self.workspace.advance(None)?;
        self.draw()?;
        self.workspace.run.measure(true).map(drop)
    }

    fn act_at_random(&mut self, random: &mut Rng) -> Result<()> {
        let (workspace, place) = (&mut self.workspace, Vec2::new(random.f32(), random.f32()) - 0.5);
        if random.bool() {
            let mut scene = workspace.scene().clone();
            scene.change_at_random(random);
            // Each quality has shaders of its own, which would take most of the time.
            scene.look.quality = Quality::Low;
            return if scene.count() < 300 { workspace.edit(scene) } else { Ok(()) };
        }
        workspace.tools.tool = Tool::ALL[random.usize(..Tool::ALL.len())];
        workspace.set_pointer(Some(place));
        let actions = [
            Action::Orbit(place),
            Action::Pan(place),
            Action::Zoom((40.0 * place.x).exp()),
            Action::Click(place),
            Action::Count(random.u32(..3) * random.u32(..60)),
            Action::DropObstacle,
            Action::ClearObstacles,
            Action::TogglePredators,
            Action::ToggleNearest,
            Action::Reset,
            Action::Frame,
            Action::NextView,
            Action::RestoreDefaults,
            Action::Undo,
            Action::Redo,
            Action::Skip(0.3 * place.x),
        ];
        workspace.act(random.choice(actions).unwrap())
    }
}

#[test]
fn any_live_edits_leave_a_sound_run_whose_settings_can_be_kept() {
    let gpu = gpu();
    for mut random in seeds(3) {
        let mut viewer = TestViewer::open(&gpu, BUILT_IN[random.usize(..BUILT_IN.len())].name, Some(40));
        for _ in 0..80 {
            viewer.frame().and_then(|()| viewer.act_at_random(&mut random)).unwrap();
            viewer.workspace.run.simulation.assert_sound(false);
            // A replay may end with an edit that the boids have yet to heed, so the step is taken from the end.
            viewer.workspace.act(Action::Skip(1e3)).and_then(|()| viewer.workspace.act(Action::Step)).unwrap();
            viewer.workspace.run.simulation.assert_sound(true);
            let kept = viewer.settings().scenes[0].scene.to_toml();
            crate::Scene::from_toml(&kept).and_then(|scene| scene.check()).unwrap();
        }
    }
}

#[test]
fn any_run_of_edits_is_undone_to_the_scene_that_it_began_with_and_redone() {
    let gpu = gpu();
    for mut random in seeds(4) {
        let mut viewer = TestViewer::open(&gpu, BUILT_IN[random.usize(..BUILT_IN.len())].name, Some(40));
        let (first, workspace) = (viewer.workspace.scene().clone(), &mut viewer.workspace);
        workspace.run.gpu.wait(None).and_then(|()| workspace.poll()).unwrap();
        (0..60).try_for_each(|_| viewer.act_at_random(&mut random)).unwrap();
        let (edits, workspace) = (viewer.workspace.undo.earlier.len(), &mut viewer.workspace);
        let last = workspace.scene().clone();
        assert!(edits > 10 && last != first);
        for (action, expected) in [(Action::Undo, first), (Action::Redo, last)] {
            (0..edits).try_for_each(|_| workspace.act(action.clone())).unwrap();
            assert_eq!((workspace.scene(), workspace.run.simulation.scene()), (&expected, &expected));
        }
    }
}

#[test]
fn the_usual_scenes_run_and_are_drawn_within_the_default_limits_of_webgpu() {
    let gpu = pollster::block_on(Gpu::within(wgpu::Limits::default(), gpu().adapter)).unwrap();
    for name in ["fish", "starlings"] {
        let mut viewer = TestViewer::open(&gpu, name, None);
        for action in [Action::TogglePredators, Action::Step, Action::Frame] {
            viewer.workspace.act(action).and_then(|()| viewer.frame()).and_then(|()| viewer.frame()).unwrap();
        }
        let run = &viewer.workspace.run;
        assert!(run.simulation.steps() == 1 && run.history.newest().unwrap().count >= 20_000);
    }
}

#[test]
fn frames_go_on_during_a_dense_step_and_a_smaller_radius_ends_it() {
    let mut gpu = gpu();
    gpu.budget = Budget::fixed(1_000_000);
    let mut viewer = TestViewer::open(&gpu, "fish", Some(3000));
    let step_with_radius = |viewer: &mut TestViewer, radius: f32| {
        let mut scene = viewer.workspace.scene().clone();
        scene.species[0].radius = radius;
        viewer.workspace.edit(scene).and_then(|()| viewer.workspace.act(Action::Step)).unwrap();
        (0..5).try_for_each(|_| viewer.frame()).unwrap();
        (viewer.workspace.run.simulation.is_in_mid_step(), viewer.workspace.run.density_warning())
    };
    let (is_unfinished, why) = step_with_radius(&mut viewer, 99.0);
    assert!(is_unfinished && why.unwrap().contains("test 3,000 others"));
    assert_eq!(step_with_radius(&mut viewer, 0.5), (false, None));
    assert_eq!(viewer.workspace.run.simulation.steps(), 1);
}

#[test]
fn a_lost_device_ends_the_viewer_with_its_settings_kept() {
    let (gpu, folder) = (gpu(), tempfile::tempdir().unwrap());
    let mut viewer = TestViewer::open(&gpu, "sandbox", Some(40));
    viewer.frame().and_then(|()| viewer.workspace.act(Action::DropObstacle)).unwrap();
    gpu.device.destroy();
    // A frame that is under way goes on to its end.
    let _ = (viewer.workspace.act(Action::Step), viewer.draw());
    let (error, path) = (viewer.frame().unwrap_err(), folder.path().join("settings.toml"));
    let message = SettingsStore::at(path.clone()).save_after_failure(viewer.settings(), error).to_string();
    assert!(message.contains("was lost") && message.contains(&format!("kept in {}", path.display())), "{message}");
    assert_eq!(SettingsStore::at(path).settings.unwrap().scenes[0].scene.obstacles.len(), 1);
}
