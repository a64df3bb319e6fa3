//! All that differs between the viewer on a desktop and in a browser. The two modules have the same items.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub(super) use desktop::*;
#[cfg(target_family = "wasm")]
pub(super) use web::*;
