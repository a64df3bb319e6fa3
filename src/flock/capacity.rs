//! How many boids an adapter holds.

use super::layout::Layout;
use super::{extra, far_sight, ground};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, MemoryLimits};
use crate::scene::{MAX_COUNT, MAX_PREDATORS, Scene};

/// For the flock, its neighbor index and its measures together, in any large run.
const BYTES_PER_BOID: u64 = 164;
/// For working out deaths and births.
const TURNOVER_BYTES_PER_BOID: u64 = 12;
/// Left for the driver, the desktop and the picture.
const RESERVE: u64 = 1 << 29;
/// For the window's picture, and as much again for a screenshot.
const DRAWING_BYTES_PER_BOID: u64 = 2 * 36;

pub(crate) struct Capacity {
    /// In bytes, if the driver tells.
    memory: Option<u64>,
    /// The most items in one buffer or texture.
    longest_array: u64,
    /// For each boid, for the rules that keep more about it.
    extra_bytes: u64,
}

impl Capacity {
    pub fn of(MemoryLimits { memory, longest_array }: MemoryLimits) -> Self {
        Self { memory, extra_bytes: 0, longest_array: longest_array.saturating_sub(MAX_PREDATORS as u64) }
    }

    pub fn for_scene(gpu: &Gpu, scene: &Scene) -> Self {
        let extras = [scene.has_lives(), scene.has_bands(), scene.has_rule_memory()].map(u64::from);
        let extra_bytes = extras.iter().sum::<u64>() * extra::BYTES_PER_BOID
            + u64::from(scene.has_far_sight()) * far_sight::BYTES_PER_BOID
            + u64::from(scene.has_deaths()) * TURNOVER_BYTES_PER_BOID
            + u64::from(scene.has_flow()) * ground::BYTES_PER_BOID;
        Self { extra_bytes, ..Self::of(gpu.memory_limits()) }
    }

    /// Refuses a scene that is not valid, or whose boids do not fit.
    pub fn check(gpu: &Gpu, scene: &Scene) -> Result<()> {
        scene.check()?;
        let (count, capacity) = (Layout::new(scene).slots, Self::for_scene(gpu, scene));
        if count > capacity.boids() {
            let name = gpu.name();
            return Err(Error::limit(format!(
                "{count} boids do not fit on {name}; use a smaller count: it holds {capacity}"
            )));
        }
        Ok(())
    }

    /// The most that can be stepped.
    pub fn boids(&self) -> u32 {
        self.at(BYTES_PER_BOID)
    }

    /// How many fit in memory, in any number of flocks.
    pub fn boids_in_all_flocks(&self) -> u64 {
        self.in_memory(BYTES_PER_BOID)
    }

    /// The most that can be drawn while another flock of `others` boids still holds its memory.
    pub fn drawn_beside(&self, others: u32) -> u32 {
        let left = self.in_memory(BYTES_PER_BOID + DRAWING_BYTES_PER_BOID).saturating_sub(others.into());
        // A few always fit in the reserve.
        left.max(100_000).min(self.boids().into()) as u32
    }

    fn at(&self, bytes_per_boid: u64) -> u32 {
        self.in_memory(bytes_per_boid).min(self.longest_array).min(MAX_COUNT.into()) as u32
    }

    fn in_memory(&self, bytes_per_boid: u64) -> u64 {
        self.memory.map_or(u64::MAX, |bytes| (bytes - RESERVE.min(bytes / 2)) / (bytes_per_boid + self.extra_bytes))
    }
}

impl std::fmt::Display for Capacity {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (stepped, drawn) = (self.boids(), self.at(BYTES_PER_BOID + DRAWING_BYTES_PER_BOID));
        write!(out, "up to {stepped} boids")?;
        if drawn < stepped {
            write!(out, " ({drawn} drawn)")?;
        }
        let limit = if stepped == MAX_COUNT { "Stormo's own limit" } else { "its largest buffer or texture" };
        match self.memory.map(|bytes| (self.in_memory(BYTES_PER_BOID), bytes as f64 / f64::from(1 << 30))) {
            Some((boids, gib)) if boids == u64::from(stepped) => write!(out, ", by its {gib:.1} GiB of memory"),
            Some((_, gib)) => write!(out, ", by {limit}; it has {gib:.1} GiB of memory"),
            None => write!(out, ", by {limit}, if it has {BYTES_PER_BOID} bytes of memory for each"),
        }
    }
}

#[test]
fn the_tightest_limit_is_the_one_stated() {
    let limits = |binding: u64, side: u32| wgpu::Limits {
        max_buffer_size: 1 << 40,
        max_storage_buffer_binding_size: binding,
        max_texture_dimension_2d: side,
        ..Default::default()
    };
    let cases = [
        (limits(1 << 31, 32768), Some(4 << 30), "22915221 boids (15924137 drawn), by its 4.0 GiB of memory"),
        (limits(1 << 31, 32768), Some(80 << 30), "134217712 boids, by its largest buffer or texture; it has 80.0"),
        (limits(1 << 31, 8192), None, "67108848 boids, by its largest buffer or texture, if it has 164 bytes"),
        (limits(1 << 33, 32768), Some(80 << 30), "200000000 boids, by Stormo's own limit"),
    ];
    for (limits, memory, expected) in cases {
        let text = Capacity::of(MemoryLimits::new(&limits, memory)).to_string();
        assert!(text.contains(expected), "{text}");
    }
}
