//! The viewer on a desktop: its window, and its files.

mod save;
mod screen_reader;
mod video;

use std::fs::File;
use std::io::read_to_string;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use winit::dpi::LogicalSize;
use winit::event_loop::EventLoop;
use winit::window::{Window, WindowAttributes};

pub(in crate::app) use self::save::{is_taken, save_moment, save_picture, save_settings, saved_moments, screenshot};
pub(in crate::app) use self::screen_reader::ScreenReader;
pub(in crate::app) use self::video::VideoWriter;
use crate::app::action::Action;
use crate::app::save::Save;
use crate::app::{App, Opened, no_window};
use crate::error::{Error, Result};
use crate::io::{CHECKPOINT_EXTENSION, Target};
use crate::render::Size;
use crate::text::decoded;

/// Whether a scene can be opened by typing where it is.
pub(in crate::app) const HAS_PATHS: bool = true;
/// A desktop has no page for a link to point to.
pub(in crate::app) const COPY_LINK: Option<Save> = None;
/// On a desktop, `stormo check` tests the GPU.
pub(in crate::app) const CHECK_GPU: Option<fn()> = None;
pub(in crate::app) const HOW_TO_START_AFRESH: &str = "`stormo --fresh` opens a scene without its remembered edits.";

/// Returns when the window is closed.
pub(in crate::app) fn run(event_loop: EventLoop<Opened>, mut app: App) -> Result<()> {
    event_loop.run_app(&mut app).map_err(no_window)?;
    app.outcome
}

/// Does nothing, because `run` returns the error for the command line to print.
pub(in crate::app) fn show_failure(_: &Error) {}

/// `ScreenReader::connect` shows it.
pub(in crate::app) fn window(size: Size) -> WindowAttributes {
    Window::default_attributes().with_inner_size(LogicalSize::new(size.width, size.height)).with_visible(false)
}

pub(in crate::app) fn set_title(window: &Window, title: &str) {
    window.set_title(title);
}

pub(in crate::app) fn copy_text(context: &egui::Context, text: &str) {
    context.copy_text(text.into());
}

/// Asks the user for a scene file, a checkpoint or a model.
pub(in crate::app) async fn browse() -> Option<PathBuf> {
    let extensions = [&["toml", CHECKPOINT_EXTENSION, "glb"], &crate::io::read::TRACK_EXTENSIONS[..]].concat();
    let dialog = rfd::AsyncFileDialog::new().add_filter("Scene, moment, model or tracks", &extensions);
    Some(dialog.pick_file().await?.path().into())
}

/// Always returns `None`, because on a desktop a dropped file comes as a window event.
pub(in crate::app) fn take_link_or_file() -> Option<Action> {
    None
}

pub(in crate::app) fn settings_path() -> std::result::Result<PathBuf, String> {
    let folders = etcetera::base_strategy::choose_native_strategy().map_err(|error| error.to_string())?;
    Ok(folders.config_dir().join("stormo").join("settings.toml"))
}

/// Returns `None` if no settings have been saved.
pub(in crate::app) fn read_settings(path: &Path) -> Option<std::result::Result<String, String>> {
    path.exists().then(|| File::open(path).map(decoded).and_then(read_to_string).map_err(|error| error.to_string()))
}

pub(in crate::app) fn write_settings(path: &Path, text: &str) -> Result<()> {
    let target = Target::file(path);
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| target.failed(error))?;
    target.save(text)
}

pub(in crate::app) fn move_settings(from: &Path, to: &Path) -> std::io::Result<()> {
    std::fs::rename(from, to)
}
