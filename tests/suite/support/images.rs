//! Pictures, as the program draws them.

use image::ColorType;

use stormo::{Animal, Renderer, Scene, Simulation};

use super::{Folder, gpu, mean, with};

const LEVELS: [&str; 4] = ["fine", "medium", "coarse", "splat"];
pub const FIXED_CAMERA: &str = "--set camera.follow=false --set camera.yaw=0 --set camera.pitch=0";

pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
    pub alpha: Vec<u8>,
}

impl Image {
    pub fn from_png(bytes: &[u8]) -> Self {
        let image = image::load_from_memory(bytes).unwrap().into_rgba8();
        let (pixels, alpha) = image.pixels().map(|pixel| ([pixel[0], pixel[1], pixel[2]], pixel[3])).unzip();
        Self { width: image.width() as usize, height: image.height() as usize, pixels, alpha }
    }

    /// How many pixels differ, among those from the column `left` on.
    pub fn differences(&self, other: &Self, left: usize) -> usize {
        assert_eq!((self.width, self.height), (other.width, other.height));
        let pairs = self.pixels.iter().zip(&other.pixels).enumerate();
        pairs.filter(|(index, (a, b))| index % self.width >= left && a != b).count()
    }

    /// The mean difference in a channel, out of 255.
    pub fn distance(&self, other: &Self) -> f64 {
        assert_eq!((self.width, self.height), (other.width, other.height));
        let pairs = self.pixels.as_flattened().iter().zip(other.pixels.as_flattened());
        pairs.map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / (3 * self.pixels.len()) as f64
    }

    /// How many pixels differ from the top left one, which on a plain backdrop are those that something covers.
    pub fn drawn_pixels(&self) -> usize {
        self.pixels.iter().filter(|pixel| **pixel != self.pixels[0]).count()
    }

    pub fn mean_color(&self) -> [f64; 3] {
        [0, 1, 2].map(|channel| mean(&self.pixels, |pixel| pixel[channel].into()))
    }
}

impl Folder {
    pub fn image(&self, name: &str) -> Image {
        Image::from_png(&std::fs::read(self.path(name)).unwrap())
    }

    /// A picture 300 wide and 200 high.
    pub fn render(&self, arguments: &str) -> Image {
        self.run(&format!("render {arguments} --size 300x200 --out picture.png"));
        let expected = if arguments.contains("--transparent") { ColorType::Rgba8 } else { ColorType::Rgb8 };
        assert_eq!(image::open(self.path("picture.png")).unwrap().color(), expected);
        self.image("picture.png")
    }

    /// The pixels that the boids cover, at each level of detail from the finest.
    pub fn coverage_by_level(&self, arguments: &str) -> [f64; 4] {
        LEVELS.map(|level| {
            let image = self.render(&format!("{arguments} --transparent --set look.level={level}"));
            image.alpha.iter().map(|alpha| f64::from(*alpha) / 255.0).sum()
        })
    }
}

/// `Folder::coverage_by_level` for some boids, from each of several yaws and pitches. It is quicker for many views.
pub fn coverage_from(scene: &Scene, boids: &[Animal], views: [(i32, i32); 4]) -> [[f64; 4]; 4] {
    let (mut simulation, mut renderer) = (Simulation::with_boids(gpu(), scene, boids).unwrap(), Renderer::default());
    let by_level = LEVELS.map(|level| {
        simulation.set("look.level", level).unwrap();
        views.map(|(yaw, pitch)| {
            let turned = with(simulation.scene().clone(), &format!("camera.yaw={yaw} camera.pitch={pitch}"));
            simulation.set_scene(&turned).unwrap();
            let pixels = renderer.render(&mut simulation, [300, 200], true).unwrap().into_pixels();
            pixels.chunks(4).map(|pixel| f64::from(pixel[3]) / 255.0).sum::<f64>()
        })
    });
    [0, 1, 2, 3].map(|view| by_level.map(|covers| covers[view]))
}

/// Whether each level covers within 15% of the one before. An equal cover would mean that the level did not change.
pub fn is_steady(covers: [f64; 4]) -> bool {
    println!("coverage by level: {covers:.0?}");
    covers.windows(2).all(|pair| pair[0] != pair[1] && (pair[1] / pair[0] - 1.0).abs() < 0.15)
}
