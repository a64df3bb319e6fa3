//! A canvas, the browser's storage, downloads and links, by way of web/host.js.

use std::io;
use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

use crate::app::save::{Save, Saved, Screenshot};
use crate::app::show::Show;
use crate::app::viewer::Opened;
use crate::app::{self, App, Launch, Memory, Opening};
use crate::check;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::io::{Target, encode_png};
use crate::render::{Camera, Size};
use crate::scene::{Overrides, link};
use crate::task::spawn;

pub(in crate::app) const HAS_PATHS: bool = false;
pub(in crate::app) const COPY_LINK: Option<Save> = Some(copy_link);
pub(in crate::app) const CHECK_GPU: Option<fn()> = Some(host::open_check);
pub(in crate::app) const HOW_TO_START_AFRESH: &str = "\"Start afresh\" puts the remembered settings aside.";

mod host {
    use super::*;

    #[wasm_bindgen(raw_module = "./host.js")]
    extern "C" {
        pub fn canvas() -> JsValue;
        pub fn fail(why: &str);
        pub fn announce(title: &str);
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
        /// Gives the browser's reason, if it refuses.
        pub fn store(key: &str, text: Option<String>) -> Option<String>;

        pub type File;
        #[wasm_bindgen(method, getter)]
        pub fn name(this: &File) -> String;
        #[wasm_bindgen(method, getter)]
        pub fn bytes(this: &File) -> Vec<u8>;
    }
}

/// Starts the viewer in the page. Not part of the library's interface.
pub fn main() {
    std::panic::set_hook(Box::new(|panic| host::fail(&panic.to_string())));
    if host::is_checking() {
        return spawn(async {
            let open = async || Gpu::new(None).await;
            let report = check::run(open().await, open, |lines| host::add_to_report(lines, false)).await;
            host::add_to_report(&report.verdict(), true);
        });
    }
    let memory = Memory::open();
    let left = memory.settings.as_ref().map(|left| Opening::recalled(left, Overrides::default()));
    let is_recalled = left.is_some();
    let launch = |opening: Opening| Launch { opening, is_recalled, memory, adapter: None, size: None, paused: false };
    if let Err(error) = left.map_or_else(|| Opening::usual(Overrides::default()), Ok).map(launch).and_then(app::run) {
        show_failure(&error);
    }
}

/// Returns at once, and the browser goes on with it.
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
    host::announce(title);
}

pub(in crate::app) fn copy_text(_: &egui::Context, text: &str) {
    host::copy(text);
}

/// The file comes as an arrival.
pub(in crate::app) async fn browse() -> Option<PathBuf> {
    host::browse();
    None
}

/// A new link in the address bar, or a link to a file that was picked or dropped.
pub(in crate::app) fn arrival() -> Option<PathBuf> {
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

fn copy_link(show: &mut Show, _: &Camera) -> Result<Saved> {
    host::share(&show.lasting_scene().to_fragment());
    Ok(Saved::told("The link to this scene is in the address bar, and on the clipboard if the browser allows."))
}

pub(in crate::app) fn save_scene(show: &mut Show, _: &Camera) -> Result<Saved> {
    host::download("stormo.toml", show.lasting_scene().to_toml().as_bytes());
    let command = Some("stormo render stormo.toml --seconds 10 --out stormo.mp4".into());
    Ok(Saved { command, ..Saved::told("Downloading stormo.toml. To film it from its start, with Stormo installed:") })
}

pub(in crate::app) fn screenshot(show: &mut Show, camera: &Camera) -> Result<Saved> {
    let Screenshot { size, pixels, provenance } = Screenshot::take(show, camera)?;
    // By then the copy has come, so there is no wait.
    show.gpu.queue.on_submitted_work_done(move || {
        let mut png = Vec::new();
        let encoded = pixels.wait().map_err(io::Error::other);
        match encoded.and_then(|pixels| encode_png(&mut png, size, &pixels, &provenance)) {
            Ok(()) => host::download("stormo.png", &png),
            Err(error) => host::tell(&format!("Not saved: {error}")),
        }
    });
    Ok(Saved::told("Downloading stormo.png."))
}
