//! The `stormo` command.

mod analyze;
mod autosave;
mod bench;
mod check;
mod convert;
mod examples;
mod init;
mod interrupt;
mod list;
mod options;
mod progress;
mod reading;
mod render;
mod resume;
mod run;
mod sampler;
mod sweep;
mod times;
mod values;
mod view;

use std::ffi::OsString;
use std::io::Write;

use clap::{Parser, Subcommand};

pub use self::bench::workloads;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
pub use crate::guard::hush_guarded_panics;
use crate::io::Target;
use crate::message::{brief, tell};

/// Fish school and flee a shark; starlings wheel and flee a falcon. With no command, opens the viewer.
#[derive(Parser)]
#[command(name = "stormo", version, args_conflicts_with_subcommands = true, after_help = examples::ALL)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    viewer: view::View,
}

#[derive(Subcommand)]
enum Command {
    /// Simulates with no window, and writes data
    #[command(after_help = examples::RUN)]
    Run(run::Run),
    /// Draws a picture with no window
    #[command(after_help = examples::RENDER)]
    Render(render::Render),
    /// Measures track files, simulated or filmed, and compares them
    #[command(after_help = examples::ANALYZE)]
    Analyze(analyze::Analyze),
    /// Runs a grid of settings and seeds into one table
    #[command(after_help = examples::SWEEP)]
    Sweep(sweep::Sweep),
    /// Times each stage
    #[command(after_help = examples::BENCH)]
    Bench(bench::Bench),
    /// Lists the built-in scenes, or prints one as complete TOML
    #[command(after_help = examples::SCENES)]
    Scenes {
        /// A built-in scene, a .toml file, or an output of Stormo's, for the scene that made it
        name: Option<String>,
    },
    /// Lists the GPUs, and the largest flock that each can hold
    Adapters,
    /// Tests that a GPU gives right answers, and prints a report
    #[command(after_help = examples::CHECK)]
    Check(check::Check),
    /// Prints a script that completes Stormo's commands and options in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    fn run(self) -> Result<()> {
        match self.command {
            None => self.viewer.run(),
            Some(Command::Run(run)) => run.run(),
            Some(Command::Render(render)) => render.run(),
            Some(Command::Analyze(analyze)) => analyze.run(),
            Some(Command::Sweep(sweep)) => sweep.run(),
            Some(Command::Bench(bench)) => bench.run(),
            Some(Command::Scenes { name }) => list::scenes(name.as_deref()),
            Some(Command::Adapters) => list::adapters(),
            Some(Command::Check(check)) => check.run(),
            Some(Command::Completions { shell }) => list::completions(shell),
        }
    }
}

/// Runs a command line, given without the program's name, and returns its exit status. Not part of the library's
/// interface.
pub fn main(arguments: &[OsString]) -> u8 {
    hush_guarded_panics();
    match parse(arguments).and_then(|cli| cli.map_or(Ok(()), Cli::run)) {
        Ok(()) => 0,
        Err(error) if error.is_closed_pipe() => 0,
        Err(error) => {
            tell(&brief(&format!("error: {error}")));
            if matches!(error, Error::Interrupted) {
                interrupt::exit_by_signal();
            }
            if matches!(error, Error::Input(_)) { 2 } else { 1 }
        }
    }
}

/// Returns `None` if the command line only asked for the help or the version, which has then been printed.
fn parse(arguments: &[OsString]) -> Result<Option<Cli>> {
    let line = [OsString::from("stormo")].into_iter().chain(arguments.iter().cloned());
    Cli::try_parse_from(line).map(Some).or_else(|error| {
        // After an option, clap takes a command's name for the viewer's scene, and its message makes no sense.
        let mut commands = arguments.iter().map(|word| word.to_string_lossy().into_owned()).enumerate();
        match commands.find(|(_, word)| Command::has_subcommand(word)) {
            Some((1.., name)) if error.use_stderr() => {
                Err(Error::option(format!("options go after the command: `stormo {name} ...`")))
            }
            _ if error.use_stderr() => error.exit(),
            _ => error.print().map(|()| None).map_err(|error| Target::Stdout.failed(error)),
        }
    })
}

/// Opens the GPU for a command with no window. From then on, Ctrl-C stops the command between two parts of its work.
fn open_gpu(adapter: Option<&str>) -> Result<Gpu> {
    watched(pollster::block_on(Gpu::new(adapter))?)
}

/// Has a device warn of slow work, and heed Ctrl+C.
fn watched(gpu: Gpu) -> Result<Gpu> {
    let gpu = gpu.warn_by(|why| tell(&format!("warning: {why}"))).interrupt_when(interrupt::has_arrived);
    interrupt::check().map(|()| gpu)
}

/// Unlike `print!`, does not panic when standard output is closed or full.
fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| Target::Stdout.failed(error))
}
