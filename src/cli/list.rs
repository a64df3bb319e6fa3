//! `stormo scenes`, `stormo adapters` and `stormo completions`.

use std::path::Path;

use clap::{Arg, Command, CommandFactory};

use super::options::open_scene;
use super::{Cli, print};
use crate::error::{Error, Result};
use crate::flock::Capacity;
use crate::gpu;
use crate::io::{has_extension, recorded_scene};
use crate::scene::{BUILT_IN, link};

/// Whether a name is that of an output file, rather than a built-in scene, a scene file or a link.
fn is_output(name: &str) -> bool {
    Path::new(name).extension().is_some() && !has_extension(Path::new(name), "toml") && !link::is_link(name)
}

pub(super) fn scenes(name: Option<&str>) -> Result<()> {
    match name {
        Some(name) if is_output(name) => {
            let missing =
                || Error::file(format!("{name}: found no scene in it or beside it; name a file that Stormo wrote"));
            print(&recorded_scene(Path::new(name))?.ok_or_else(missing)?)
        }
        Some(name) => print(&open_scene(name)?.scene.to_toml()),
        None => BUILT_IN.iter().try_for_each(|scene| print(&format!("{:<12} {}\n", scene.name, scene.about))),
    }
}

pub(super) fn adapters() -> Result<()> {
    for adapter in pollster::block_on(gpu::adapters(&gpu::instance()))? {
        let kind = match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete GPU",
            wgpu::DeviceType::IntegratedGpu => "integrated GPU",
            wgpu::DeviceType::Cpu => "software",
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => "GPU",
        };
        let holds = match gpu::missing_feature(&adapter) {
            Some(missing) => format!("cannot be used, since it lacks {missing}"),
            None => Capacity::of(gpu::MemoryLimits::of(&adapter)).to_string(),
        };
        print(&format!("{} ({kind}): {holds}\n", gpu::describe(&adapter)))?;
    }
    Ok(())
}

pub(super) fn completions(shell: clap_complete::Shell) -> Result<()> {
    let with_scenes = |command: Command| {
        let is_built_in = |arg: &Arg| arg.get_id() == "name";
        command.mut_args(|arg| if is_built_in(&arg) { arg.value_parser(BUILT_IN.map(|scene| scene.name)) } else { arg })
    };
    // The script is written to memory first, because `generate` would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command().mut_subcommand("scenes", with_scenes), "stormo", &mut script);
    print(&String::from_utf8_lossy(&script))
}
