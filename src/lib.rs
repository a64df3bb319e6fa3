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
// A build with no commands leaves some of the engine unused, and the linker drops that.
#![cfg_attr(any(target_family = "wasm", not(feature = "cli")), allow(dead_code, unused_imports))]

#[cfg(feature = "viewer")]
mod app;
#[cfg(feature = "formats")]
mod check;
#[cfg(all(feature = "cli", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod cli;
mod error;
#[cfg(not(target_family = "wasm"))]
pub mod field;
#[cfg(feature = "formats")]
mod film;
mod flock;
#[cfg(all(feature = "cli", any(fuzzing, test)))]
pub mod fuzz;
mod gpu;
mod guard;
#[cfg(feature = "formats")]
mod io;
mod law;
mod measure;
mod mesh;
mod message;
#[cfg(feature = "formats")]
mod render;
mod scene;
mod search;
mod shaders;
mod sim;
mod task;
mod text;

#[cfg(all(feature = "viewer", target_family = "wasm"))]
#[doc(hidden)]
pub use app::web_main;
pub use error::{Error, InputError, InputKind};
pub use flock::{Animal, Heritage};
pub use gpu::Gpu;
#[cfg(feature = "formats")]
pub use io::{Cells, DataFrame, Image, Renderer, TrackOptions};
#[cfg(all(feature = "formats", not(target_family = "wasm")))]
pub use io::{Report, analyze, read_tracks};
pub use scene::Scene;
pub use search::Link;
#[cfg(not(target_family = "wasm"))]
pub use search::{Nearest, Pairs, nearest_neighbors, pairs_within};
pub use sim::{Ensemble, NewState, Simulation};
