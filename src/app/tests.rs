//! The viewer without its window, under random edits and a failing GPU.

use fastrand::Rng;
use glam::Vec2;

use super::action::Action;
use super::sandbox::Sandbox;
use super::show::Canvas;
use super::tools::Tool;
use super::*;
use crate::gpu::{Budget, Gpu};
use crate::scene::random::seeds;
use crate::scene::{BUILT_IN, Overrides, Quality};

struct Bench {
    sandbox: Sandbox,
    target: wgpu::TextureView,
}

fn gpu() -> Gpu {
    pollster::block_on(Gpu::new(None)).unwrap()
}

impl Bench {
    fn open(gpu: &Gpu, name: &str, count: Option<u32>) -> Self {
        let mut source = Source::named(name, Overrides { count, ..Default::default() });
        let canvas = Canvas { size: Size { width: 48, height: 32 }, is_first_adapter: true, takes_drops: true };
        let scene = crate::Scene { count_given: crate::scene::Remark(true), ..source.read().unwrap() };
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
        let sandbox = Sandbox::open(gpu, canvas, Opening { scene, source, boids: None, room: None }).unwrap();
        Self { sandbox, target: target.create_view(&Default::default()) }
    }

    /// As the window has it, but with the time held still.
    fn frame(&mut self) -> Result<()> {
        self.sandbox.show.gpu.wait(None)?;
        self.sandbox.show.listen()?;
        self.sandbox.advance(None)?;
        self.sandbox.show.draw(&self.target, |_| {})?;
        self.sandbox.show.measure(true).map(drop)
    }

    fn act_at_random(&mut self, random: &mut Rng) -> Result<()> {
        let (sandbox, place) = (&mut self.sandbox, Vec2::new(random.f32(), random.f32()) - 0.5);
        if random.bool() {
            let mut scene = sandbox.scene().clone();
            scene.change_at_random(random);
            // Each quality has shaders of its own, which would take most of the time.
            scene.look.quality = Quality::Low;
            return if scene.count() < 300 { sandbox.edit(scene) } else { Ok(()) };
        }
        sandbox.tools.tool = Tool::ALL[random.usize(..Tool::ALL.len())];
        sandbox.point(Some(place));
        let actions = [
            Action::Orbit(place),
            Action::Pan(place),
            Action::Zoom((40.0 * place.x).exp()),
            Action::Click(place),
            Action::Count(random.u32(..3) * random.u32(..60)),
            Action::DropObstacle,
            Action::ClearObstacles,
            Action::ToggleHunter,
            Action::ToggleNearest,
            Action::Reset,
            Action::Frame,
            Action::NextView,
        ];
        sandbox.act(random.choice(actions).unwrap())
    }
}

#[test]
fn any_live_edits_leave_a_sound_run_whose_settings_can_be_kept() {
    let gpu = gpu();
    for mut random in seeds(3) {
        let mut bench = Bench::open(&gpu, BUILT_IN[random.usize(..BUILT_IN.len())].name, Some(40));
        for _ in 0..80 {
            bench.frame().and_then(|()| bench.act_at_random(&mut random)).unwrap();
            bench.sandbox.show.simulation.assert_sound(false);
            bench.sandbox.act(Action::Step).unwrap();
            bench.sandbox.show.simulation.assert_sound(true);
            let kept = bench.sandbox.settings([640, 480]).scene.to_toml();
            crate::Scene::from_toml(&kept).and_then(|scene| scene.check()).unwrap();
        }
    }
}

#[test]
fn the_usual_scenes_run_and_are_drawn_within_the_default_limits_of_webgpu() {
    let gpu = pollster::block_on(Gpu::within(wgpu::Limits::default(), gpu().adapter)).unwrap();
    for name in ["fish", "starlings"] {
        let mut bench = Bench::open(&gpu, name, None);
        for action in [Action::ToggleHunter, Action::Step, Action::Frame] {
            bench.sandbox.act(action).and_then(|()| bench.frame()).and_then(|()| bench.frame()).unwrap();
        }
        let show = &bench.sandbox.show;
        assert!(show.simulation.steps() == 1 && show.readings.newest().unwrap().count >= 20_000);
    }
}

#[test]
fn frames_go_on_during_a_dense_step_and_a_smaller_radius_ends_it() {
    let mut gpu = gpu();
    gpu.budget = Budget::fixed(1_000_000);
    let mut bench = Bench::open(&gpu, "fish", Some(3000));
    let step_with_radius = |bench: &mut Bench, radius: f32| {
        let mut scene = bench.sandbox.scene().clone();
        scene.species[0].radius = radius;
        bench.sandbox.edit(scene).and_then(|()| bench.sandbox.act(Action::Step)).unwrap();
        (0..5).try_for_each(|_| bench.frame()).unwrap();
        (bench.sandbox.show.simulation.is_in_mid_step(), bench.sandbox.show.crowding())
    };
    let (is_unfinished, why) = step_with_radius(&mut bench, 99.0);
    assert!(is_unfinished && why.unwrap().contains("test 3,000 others"));
    assert_eq!(step_with_radius(&mut bench, 0.5), (false, None));
    assert_eq!(bench.sandbox.show.simulation.steps(), 1);
}

#[test]
fn a_lost_device_ends_the_viewer_with_its_settings_kept() {
    let (gpu, folder) = (gpu(), tempfile::tempdir().unwrap());
    let mut bench = Bench::open(&gpu, "sandbox", Some(40));
    bench.frame().and_then(|()| bench.sandbox.act(Action::DropObstacle)).unwrap();
    gpu.device.destroy();
    // A frame that is under way goes on to its end.
    let _ = (bench.sandbox.act(Action::Step), bench.sandbox.show.draw(&bench.target, |_| {}));
    let (error, path) = (bench.frame().unwrap_err(), folder.path().join("settings.toml"));
    let message = Memory::at(path.clone()).rescue(bench.sandbox.settings([640, 480]), error).to_string();
    assert!(message.contains("was lost") && message.contains(&format!("kept in {}", path.display())), "{message}");
    assert_eq!(Memory::at(path).settings.unwrap().scene.obstacles.len(), 1);
}
