//! Draws small pictures, and looks for what they must show.

use glam::{Vec2, Vec3};

use super::{require, scene};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::{Camera, Exposure, Meshes, Picture, Size};
use crate::sim::Simulation;

const SIZE: Size = Size { width: 160, height: 120 };

/// Three bytes to a pixel, or four if it is transparent.
pub(super) async fn draw(gpu: &Gpu, simulation: &mut Simulation, is_transparent: bool, count: u32) -> Result<Vec<u8>> {
    let mut picture = Picture::new(simulation.flock(), Meshes::new(gpu, simulation.scene())?, SIZE, is_transparent)?;
    let camera = Camera::new(
        simulation.scene(),
        simulation.flock().origin,
        &simulation.flock().bounds_async().await?,
        SIZE.aspect(),
        false,
    );
    for index in 0..count {
        picture.expose(&mut simulation.indexed, &camera, Exposure { blend: 1.0, index, count })?;
    }
    let pixels = picture.pixels();
    gpu.finished().await?;
    pixels.wait()
}

pub(super) async fn inspect(gpu: &Gpu) -> Result<String> {
    let mut found = Vec::new();
    for (name, backdrop, is_warm) in [("fish", "water", false), ("starlings", "dusk", true)] {
        let start = |look: &str| Simulation::new(gpu, &scene(name, 300, look)?);
        let mut covered = Vec::new();
        for level in ["fine", "coarse", "splat"] {
            // At dusk, the smallest splats are darker than their area.
            let look = format!("look.level={level} look.backdrop=plain");
            let (share, middle) = coverage(&draw(gpu, &mut start(&look)?, true, 1).await?);
            covered.push(share);
            require((0.002..0.5).contains(&share) && (0.6..1.6).contains(&(share / covered[0])), || {
                format!(
                    "{name} at the {level} level cover {share:.4} of the picture, and at the fine {:.4}",
                    covered[0]
                )
            })?;
            require(middle.distance(Vec2::splat(0.5)) < 0.25, || format!("{name} are drawn about {middle:.2}"))?;
        }
        let color = mean_color(&draw(gpu, &mut start("")?, false, 1).await?);
        require((color.x > color.z) == is_warm && (40.0..240.0).contains(&color.max_element()), || {
            format!("the {backdrop} has the mean color {color:.0}")
        })?;
        found.push(format!("{name} cover {:.1}% of the picture", 100.0 * covered[0]));
    }
    Ok(found.join(", and ") + ", as meshes and about as much as splats")
}

/// The share of a transparent picture that is covered, and the middle of that, as shares of its width and height.
fn coverage(pixels: &[u8]) -> (f32, Vec2) {
    let (mut total, mut moment) = (0.0, Vec2::ZERO);
    for (pixel, index) in pixels.chunks(4).zip(0..) {
        let alpha = f32::from(pixel[3]) / 255.0;
        total += alpha;
        moment += alpha * Vec2::new((index % SIZE.width) as f32, (index / SIZE.width) as f32);
    }
    let size = Vec2::new(SIZE.width as f32, SIZE.height as f32);
    (total / size.element_product(), moment / total / size)
}

fn mean_color(pixels: &[u8]) -> Vec3 {
    let colors = pixels.chunks(3).map(|pixel| Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()));
    colors.sum::<Vec3>() / (SIZE.width * SIZE.height) as f32
}
