//! The viewer in a browser: its canvas, storage, downloads and links, all by way of web/host.js.

use std::io;
use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

use crate::app::live_run::LiveRun;
use crate::app::save::{Save, Saved, Screenshot};
use crate::app::{App, Opened};
use crate::error::{Error, Result};
use crate::io::{Target, encode_png};
use crate::render::{Camera, Size};
use crate::scene::link;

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

/// A new link in the address bar, or a link to a file that was picked or dropped.
pub(in crate::app) fn take_link_or_file() -> Option<PathBuf> {
    let file = || host::take_file().map(|file| file.name() + &link::fragment(&file.bytes()));
    host::take_link().filter(|fragment| link::is_link(fragment)).or_else(file).map(PathBuf::from)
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

fn copy_link(run: &mut LiveRun, _: &Camera) -> Result<Saved> {
    host::share(&run.scene_for_new_run().to_fragment());
    Ok(Saved::with_message("The link to this scene is in the address bar, and on the clipboard if the browser allows."))
}

pub(in crate::app) fn save_scene(run: &mut LiveRun, _: &Camera) -> Result<Saved> {
    host::download("stormo.toml", run.scene_for_new_run().to_toml().as_bytes());
    let command = Some("stormo render stormo.toml --seconds 10 --out stormo.mp4".into());
    Ok(Saved {
        command,
        ..Saved::with_message("Downloading stormo.toml. To film it from its start, with Stormo installed:")
    })
}

pub(in crate::app) fn screenshot(run: &mut LiveRun, camera: &Camera) -> Result<Saved> {
    let Screenshot { size, pixels, provenance } = Screenshot::take(run, camera)?;
    // The pixels have been copied when this callback runs, so `wait` does not block.
    run.gpu.queue.on_submitted_work_done(move || {
        let mut png = Vec::new();
        let encoded = pixels.wait().map_err(io::Error::other);
        match encoded.and_then(|pixels| encode_png(&mut png, size, &pixels, &provenance)) {
            Ok(()) => host::download("stormo.png", &png),
            Err(error) => host::tell(&format!("Not saved: {error}")),
        }
    });
    Ok(Saved::with_message("Downloading stormo.png."))
}
