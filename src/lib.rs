//! Stormo simulates flocks of millions on the GPU, with exact neighbors and repeatable runs.
//!
//! ```
//! use stormo::{Gpu, Scene, Simulation};
//!
//! let gpu = pollster::block_on(Gpu::new(None))?;
//! let mut scene = Scene::built_in("starlings")?;
//! scene.set_count(500)?;
//! scene.set("species.cohesion", "1.5")?;
//! let mut simulation = Simulation::new(&gpu, &scene)?;
//! simulation.step(60)?;
//! assert!(simulation.boids()?.iter().all(|bird| bird.neighbors <= 7));
//! # Ok::<(), stormo::Error>(())
//! ```

#![warn(missing_docs)]
// The web page has no commands, and the linker leaves out what only they use.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod app;
mod check;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;
mod error;
mod film;
mod flock;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod gpu;
mod guard;
mod io;
mod law;
mod measure;
mod message;
mod render;
mod scene;
mod search;
mod shaders;
mod sim;
mod task;
mod text;

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub use app::web_main;
pub use error::{Error, InputError, InputKind};
pub use flock::{Animal, Heritage};
pub use gpu::Gpu;
pub use scene::Scene;
pub use search::Link;
pub use sim::Simulation;
