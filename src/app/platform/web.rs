//! The viewer in a browser: its canvas, storage, downloads and links, all by way of web/host.js.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use wasm_bindgen::prelude::*;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

use crate::app::action::{Action, is_model};
use crate::app::live_run::LiveRun;
use crate::app::save::{Save, Saved, Screenshot, checkpoint_with_view};
use crate::app::{App, Opened};
use crate::error::{Error, Result};
use crate::io::{Clip, Provenance, Target, TrackFile, encode_png, is_checkpoint, quoted_path};
use crate::render::Size;
use crate::scene::{ModelFile, link};

pub(in crate::app) const HAS_PATHS: bool = false;
pub(in crate::app) const COPY_LINK: Option<Save> = Some(copy_link);
pub(in crate::app) const CHECK_GPU: Option<fn()> = Some(host::open_check);
pub(in crate::app) const HOW_TO_START_AFRESH: &str = "\"Start afresh\" puts the remembered settings aside.";

/// The functions of web/host.js.
pub(in crate::app) mod host {
    use super::*;

    #[wasm_bindgen(raw_module = "./host.js")]
    extern "C" {
        pub fn canvas() -> JsValue;
        pub fn fail(why: &str);
        #[wasm_bindgen(js_name = showViewer)]
        pub fn show_viewer(title: &str);
        pub fn browse();
        pub fn download(name: &str, bytes: &[u8]);
        pub fn copy(text: &str);
        pub fn tell(text: &str);
        pub fn share(fragment: &str);
        #[wasm_bindgen(js_name = openCheck)]
        pub fn open_check();
        #[wasm_bindgen(js_name = isChecking)]
        pub fn is_checking() -> bool;
        #[wasm_bindgen(js_name = addToReport)]
        pub fn add_to_report(lines: &str, is_last: bool);
        #[wasm_bindgen(js_name = takeLink)]
        pub fn take_link() -> Option<String>;
        #[wasm_bindgen(js_name = takeFile)]
        pub fn take_file() -> Option<File>;
        #[wasm_bindgen(js_name = settingsKey)]
        pub fn settings_key() -> String;
        pub fn stored(key: &str) -> Option<String>;
        /// Returns the browser's reason if it refuses to store the text. `None` for the text removes the key.
        pub fn store(key: &str, text: Option<String>) -> Option<String>;

        #[wasm_bindgen(catch, js_name = recordVideo)]
        pub fn record_video(
            name: &str,
            width: u32,
            height: u32,
            fps: f64,
            frames: u32,
        ) -> std::result::Result<Recording, JsValue>;

        pub type Recording;
        #[wasm_bindgen(method)]
        pub fn offer(this: &Recording, pixels: &[u8]) -> bool;
        #[wasm_bindgen(method)]
        pub fn cancel(this: &Recording);
        #[wasm_bindgen(method, getter, js_name = isDone)]
        pub fn is_done(this: &Recording) -> bool;
        #[wasm_bindgen(method, getter)]
        pub fn failure(this: &Recording) -> Option<String>;

        pub type File;
        #[wasm_bindgen(method, getter)]
        pub fn name(this: &File) -> String;
        #[wasm_bindgen(method, getter)]
        pub fn bytes(this: &File) -> Vec<u8>;
    }
}

/// Returns at once, because the browser runs the event loop.
pub(in crate::app) fn run(event_loop: EventLoop<Opened>, app: App) -> Result<()> {
    event_loop.spawn_app(app);
    Ok(())
}

pub(in crate::app) fn show_failure(error: &Error) {
    host::fail(&error.to_string());
}

/// The page gives the canvas its size.
pub(in crate::app) fn window(_: Size) -> WindowAttributes {
    Window::default_attributes().with_canvas(Some(host::canvas().unchecked_into()))
}

pub(in crate::app) fn set_title(_: &Window, title: &str) {
    host::show_viewer(title);
}

pub(in crate::app) fn copy_text(_: &egui::Context, text: &str) {
    host::copy(text);
}

/// Always returns `None`. The file that the user picks comes later, from `take_link_or_file`.
pub(in crate::app) async fn browse() -> Option<PathBuf> {
    host::browse();
    None
}

/// Opens a new link in the address bar, or a file that was picked or dropped. A scene file becomes a link.
pub(in crate::app) fn take_link_or_file() -> Option<Action> {
    let open = |file: host::File| match PathBuf::from(file.name()) {
        path if is_checkpoint(&path) => Action::OpenCheckpoint(file.name(), file.bytes().into()),
        path if is_model(&path) => Action::OpenModel(ModelFile { path, contents: Some(file.bytes().into()) }),
        path if TrackFile::has_track_extension(&path) => Action::OpenTracks(TrackFile::in_memory(path, file.bytes())),
        _ => Action::OpenFile((file.name() + &link::fragment(&file.bytes())).into()),
    };
    let link = host::take_link().filter(|fragment| link::is_link(fragment));
    link.map(|link| Action::OpenFile(link.into())).or_else(|| host::take_file().map(open))
}

pub(in crate::app) fn settings_path() -> std::result::Result<PathBuf, String> {
    Ok(host::settings_key().into())
}

pub(in crate::app) fn read_settings(path: &Path) -> Option<std::result::Result<String, String>> {
    host::stored(&path.to_string_lossy()).map(Ok)
}

fn store(path: &Path, text: Option<String>) -> io::Result<()> {
    host::store(&path.to_string_lossy(), text).map_or(Ok(()), |why| Err(io::Error::other(why)))
}

pub(in crate::app) fn write_settings(path: &Path, text: &str) -> Result<()> {
    store(path, Some(text.into())).map_err(|error| Target::File(path.into()).failed(error))
}

pub(in crate::app) fn move_settings(from: &Path, to: &Path) -> io::Result<()> {
    store(to, host::stored(&from.to_string_lossy())).and_then(|()| store(from, None))
}

fn copy_link(run: &mut LiveRun) -> Result<Saved> {
    host::share(&run.scene_for_new_run().to_fragment());
    Ok(Saved::with_message("The link to this scene is in the address bar, and on the clipboard if the browser allows."))
}

/// A browser gives a download a name that is free.
pub(in crate::app) fn is_taken(_: &Path) -> bool {
    false
}

/// A page cannot look in the folder of downloads.
pub(in crate::app) fn saved_moments() -> Vec<PathBuf> {
    Vec::new()
}

/// Says that a file is on its way, and gives the command that films it. `option` comes before its name there.
fn downloading(path: &Path, option: &str) -> Saved {
    let command = format!("stormo render {option}{} --seconds 10 --out stormo.mp4", quoted_path(path));
    Saved { command: Some(command), ..Saved::with_message(format!("Downloading {}.", path.display())) }
}

pub(in crate::app) fn save_moment(run: &mut LiveRun, path: &Path) -> Result<Saved> {
    let (checkpoint, name) = (checkpoint_with_view(run), path.display().to_string());
    // The state has been copied when this callback runs, so `write` does not block.
    run.gpu.queue.on_submitted_work_done(move || {
        let mut bytes = Vec::new();
        match checkpoint.write(&mut bytes, &Target::File(name.clone().into())) {
            Ok(()) => host::download(&name, &bytes),
            Err(error) => host::tell(&format!("Not saved: {error}")),
        }
    });
    Ok(downloading(path, "--resume "))
}

pub(in crate::app) fn save_settings(run: &mut LiveRun, path: &Path) -> Result<Saved> {
    host::download(&path.to_string_lossy(), run.scene_for_new_run().to_toml().as_bytes());
    Ok(downloading(path, ""))
}

pub(in crate::app) fn screenshot(run: &mut LiveRun) -> Result<Saved> {
    save_picture(run, Path::new("stormo.png"))
}

pub(in crate::app) fn save_picture(run: &mut LiveRun, path: &Path) -> Result<Saved> {
    let name = path.display().to_string();
    let Screenshot { size, pixels, provenance } = Screenshot::take(run)?;
    // The pixels have been copied when this callback runs, so `wait` does not block.
    run.gpu.queue.on_submitted_work_done(move || {
        let mut png = Vec::new();
        let encoded = pixels.wait().map_err(io::Error::other);
        match encoded.and_then(|pixels| encode_png(&mut png, size, &pixels, &provenance)) {
            Ok(()) => host::download(&name, &png),
            Err(error) => host::tell(&format!("Not saved: {error}")),
        }
    });
    Ok(Saved::with_message(format!("Downloading {}.", path.display())))
}

/// The browser encodes the video, and downloads it after its last frame.
pub(in crate::app) struct VideoWriter {
    target: Target,
    recording: host::Recording,
}

impl VideoWriter {
    pub fn create(path: &Path, Clip { size, fps, frames, .. }: Clip, _: &Provenance) -> Result<Self> {
        let target = Target::File(path.into());
        let recording = host::record_video(&path.to_string_lossy(), size.width, size.height, fps, frames);
        let refused = |_| target.failed(io::Error::other("this browser cannot record WebM; try another"));
        Ok(Self { recording: recording.map_err(refused)?, target })
    }

    /// Returns whether it took the frame. If not, offer it again later.
    pub fn offer(&self, pixels: &[u8]) -> bool {
        self.recording.offer(pixels)
    }

    /// `None` until the video is whole, or has failed.
    pub fn outcome(&mut self) -> Option<Result<Saved>> {
        let failure = self.recording.failure().map(|why| Err(self.target.failed(io::Error::other(why))));
        failure.or_else(|| self.recording.is_done().then(|| Ok(Saved::with_message("Downloading the video."))))
    }
}

impl Drop for VideoWriter {
    fn drop(&mut self) {
        self.recording.cancel();
    }
}

/// AccessKit has no way into a browser, so this does nothing.
pub(in crate::app) struct ScreenReader;

impl ScreenReader {
    pub fn connect(_: &ActiveEventLoop, _: &Arc<Window>) -> Self {
        Self
    }

    pub fn pass_requests(&mut self, _: &mut egui_winit::State) {}
}
