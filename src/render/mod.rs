//! Draws a flock into any texture view, and never changes it. The window and `stormo render` share all of this.

mod animals;
mod bodies;
mod camera;
mod cull;
mod dimming;
mod exposure;
mod finder;
mod floor;
mod flow;
mod ground;
mod haze;
mod layers;
mod lines;
mod meshes;
mod obstacles;
mod offscreen;
pub(crate) mod palette;
mod picking;
mod picture;
mod pipeline;
mod renderer;
mod screen;
mod size;
mod solids;
mod splats;
mod style;
mod textures;
mod view;

pub(crate) use bodies::Sculpture;
pub(crate) use camera::{Camera, Framing, Ray, Shot, camera_step};
pub(crate) use exposure::Exposure;
pub(crate) use finder::AnimalFinder;
pub(crate) use meshes::Meshes;
pub(crate) use offscreen::{Offscreen, Pixels};
pub(crate) use picking::Picking;
pub(crate) use picture::Picture;
pub(crate) use renderer::Renderer;
pub(crate) use screen::begin_pass;
pub(crate) use size::Size;
pub(crate) use style::Style;
pub(crate) use view::attitude;

pub(crate) use crate::shaders::render::find_animal::FoundAnimal;
