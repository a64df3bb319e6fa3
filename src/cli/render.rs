//! `stormo render`.

use std::path::PathBuf;

use clap::Args;

use super::options::SceneOptions;
use super::progress::Progress;
use super::values;
use crate::error::Result;
use crate::io::Output;
use crate::render::{Camera, Picture, Size};
use crate::sim::Simulation;

/// In a file's name, stands for the number of the frame.
pub(super) const FRAME_NUMBER: &str = "%04d";

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Render {
    /// A built-in scene's name, or a path to a TOML file
    scene: String,
    /// The .png file to write. With %04d in its name, one for each frame
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = values::size, default_value = "1920x1080")]
    size: Size,
    /// Seconds simulated first, with no predator
    #[arg(long, value_name = "S", value_parser = values::seconds, default_value = "0")]
    warmup: f64,
    /// When a single picture is taken [default: 0], or how long the frames last [default: 10]
    #[arg(long, value_name = "S", value_parser = values::seconds)]
    seconds: Option<f64>,
    /// Frames a second, with %04d
    #[arg(long, value_name = "N", value_parser = values::fps, default_value = "30")]
    fps: f64,
    #[command(flatten)]
    options: SceneOptions,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let setup = self.options.load(&self.scene)?;
        let pattern = self.out.to_str().filter(|name| name.contains(FRAME_NUMBER));
        let frames = pattern.map_or(1, |_| (self.seconds.unwrap_or(10.0) * self.fps).round().max(1.0) as u32);
        let rate = f64::from(setup.scene.run.rate);
        let step_of = |frame: u32| match pattern {
            Some(_) => f64::from(frame) * rate / self.fps,
            None => setup.scene.steps_in(self.seconds.unwrap_or(0.0)).into(),
        };
        let create = |frame: u32| {
            let path =
                pattern.map_or(self.out.clone(), |name| name.replace(FRAME_NUMBER, &format!("{frame:04}")).into());
            Output::create(&setup.target("--out", &path, "png")?)
        };
        // Before any work, so that a name that cannot be written fails at once.
        create(0)?;

        let gpu = setup.gpu()?;
        let mut simulation = setup.start(&gpu)?;
        let mut picture = Picture::new(&gpu, &simulation, self.size)?;
        let warmup = setup.scene.steps_in(self.warmup);
        let progress = Progress::new(warmup + step_of(frames - 1).ceil() as u32);
        progress.warm_up(&mut simulation, warmup)?;
        let mut operator = Operator::new(&simulation, self.size)?;
        for frame in 0..frames {
            let step = step_of(frame);
            while f64::from(simulation.steps()) < step {
                operator.step(&mut simulation)?;
                progress.count(1);
            }
            if frame + 1 == frames {
                simulation.check_exact()?;
            }
            let blend = (1.0 - (f64::from(simulation.steps()) - step)) as f32;
            let pixels = picture.take(&simulation, &operator.before.toward(&operator.camera, blend), blend)?;
            write_png(create(frame)?, self.size, &pixels)?;
        }
        Ok(())
    }
}

/// Moves the camera at every step, so that its path does not depend on which frames are drawn.
struct Operator {
    before: Camera,
    camera: Camera,
    aspect: f32,
}

impl Operator {
    fn new(simulation: &Simulation, size: Size) -> Result<Self> {
        let camera = Camera::new(simulation.scene(), &simulation.survey()?, size.aspect());
        Ok(Self { before: camera.clone(), camera, aspect: size.aspect() })
    }

    fn step(&mut self, simulation: &mut Simulation) -> Result<()> {
        simulation.step(1)?;
        let seconds = 1.0 / simulation.scene().run.rate as f32;
        self.before = self.camera.clone();
        // A step's survey is of the state before it.
        self.camera.advance(seconds, &simulation.survey()?.after(seconds), self.aspect);
        Ok(())
    }
}

fn write_png(mut output: Output, size: Size, pixels: &[u8]) -> Result<()> {
    let mut encoder = png::Encoder::new(&mut output, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels).and(writer.finish()));
    written.map_err(|error| output.target.failed(error.into()))?;
    output.finish()
}
