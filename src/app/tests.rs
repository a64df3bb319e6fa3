//! The viewer without its window, under random edits and a failing GPU.

use fastrand::Rng;
use glam::Vec2;

use super::action::Action;
use super::canvas::Canvas;
use super::tools::Tool;
use super::workspace::Workspace;
use super::*;
use crate::gpu::{Budget, Gpu};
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
        let mut source = Source::named(name, Overrides { count, ..Default::default() });
        let canvas = Canvas { size: Size { width: 48, height: 32 }, is_first_adapter: true, takes_drops: true };
        let scene = source.read().unwrap().scene;
        let initial = InitialScene { scene, source, boids: None, is_count_chosen: true, world_sized_for: None };
        let target = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 48, height: 32, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let workspace = Workspace::open(gpu, canvas, initial).unwrap();
        Self { workspace, target: target.create_view(&Default::default()) }
    }

    /// Does what a frame of the real viewer does, but lets no time pass.
    fn frame(&mut self) -> Result<()> {
        self.workspace.run.gpu.wait(None)?;
        self.workspace.run.poll()?;
        self.workspace.advance(None)?;
        self.workspace.run.draw(&self.target, |_| {})?;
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
            viewer.workspace.act(Action::Step).unwrap();
            viewer.workspace.run.simulation.assert_sound(true);
            let kept = viewer.workspace.settings([640, 480]).scene.to_toml();
            crate::Scene::from_toml(&kept).and_then(|scene| scene.check()).unwrap();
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
    let _ = (viewer.workspace.act(Action::Step), viewer.workspace.run.draw(&viewer.target, |_| {}));
    let (error, path) = (viewer.frame().unwrap_err(), folder.path().join("settings.toml"));
    let message =
        SettingsStore::at(path.clone()).save_after_failure(viewer.workspace.settings([640, 480]), error).to_string();
    assert!(message.contains("was lost") && message.contains(&format!("kept in {}", path.display())), "{message}");
    assert_eq!(SettingsStore::at(path).settings.unwrap().scene.obstacles.len(), 1);
}
