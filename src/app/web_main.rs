//! The entry point of the web page.

use super::platform::{self, host};
use super::settings::SettingsStore;
use super::source::InitialScene;
use super::{Launch, run};
use crate::check;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::scene::Overrides;
use crate::task::spawn;

/// Starts the viewer in the page. Not part of the library's interface.
pub fn web_main() {
    std::panic::set_hook(Box::new(|panic| host::fail(&panic.to_string())));
    if host::is_checking() {
        spawn(check_gpu());
    } else if let Err(error) = start_viewer() {
        platform::show_failure(&error);
    }
}

async fn check_gpu() {
    let open = async || Gpu::new(None).await;
    let report = check::run(open().await, open, |lines| host::add_to_report(lines, false)).await;
    host::add_to_report(&report.verdict(), true);
}

fn start_viewer() -> Result<()> {
    let store = SettingsStore::open();
    let initial = match &store.settings {
        Some(settings) => InitialScene::restored(&settings.scenes[0], Overrides::default()),
        None => InitialScene::default_scene(Overrides::default())?,
    };
    run(Launch { initial, is_named: false, is_fresh: false, store, adapter: None, size: None, paused: false })
}
