//! The files under shaders/, as Rust sees them.
//!
//! build.rs makes a module here for each file: `shaders/search/sort.wgsl` is `shaders::search::sort`. It holds the
//! file's numeric constants, its `override` switches, its entry points in capitals, the structs that buffers hold, and
//! a `Bindings` struct with a field for each variable to bind. So a wrong name or type fails to compile.

mod batched;
mod bindings;
mod link;
mod prune;
// Some of it is only for build.rs.
#[allow(dead_code)]
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod translations;
pub(crate) mod user_rule;

pub(crate) use batched::{Share, batched};
pub(crate) use bindings::{Array, BindingSet, Buffer};
pub(crate) use generated::*;
pub(crate) use link::Library;
pub(crate) use prune::prune;

// It has everything that the shaders declare, whether or not the CPU needs it.
#[allow(dead_code, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

/// A function that a pipeline can start at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EntryPoint {
    /// Its file, such as `search/sort`.
    pub module: &'static str,
    pub name: &'static str,
}

impl std::fmt::Display for EntryPoint {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} {}", self.module, self.name)
    }
}

/// An `override` constant that is true or false, by its linked name. Each setting compiles another pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Switch(pub &'static str);
