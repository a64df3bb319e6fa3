//! Tests that an adapter gives right answers. It is all asynchronous, so that the web page can run it too.

mod picture;
mod pipelines;
mod search;
mod stepping;
#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::flock::Capacity;
use crate::gpu::Gpu;
use crate::message::brief;
use crate::scene::{Neighbors, Scene};

#[derive(Clone, Copy)]
enum Check {
    Pipelines,
    Search(Neighbors),
    Repeat,
    Picture,
    Speed,
}

/// In order, after the adapter has been opened.
const CHECKS: [(&str, Check); 6] = [
    ("pipelines", Check::Pipelines),
    ("radius", Check::Search(Neighbors::Radius)),
    ("nearest", Check::Search(Neighbors::Nearest)),
    ("repeat", Check::Repeat),
    ("picture", Check::Picture),
    ("speed", Check::Speed),
];

impl Check {
    /// Says what it found, or fails with what is wrong.
    async fn run(self, gpu: &Gpu) -> Result<String> {
        let detail = match self {
            Self::Pipelines => pipelines::compile_all(gpu).await,
            Self::Search(rule) => search::compare_with_brute_force(gpu, rule).await,
            Self::Repeat => stepping::repeat(gpu).await,
            Self::Picture => picture::inspect(gpu).await,
            Self::Speed => stepping::time(gpu).await,
        };
        // A failure of the device explains any wrong answer.
        gpu.finished().await.and(detail)
    }
}

#[derive(Serialize)]
struct Outcome {
    name: &'static str,
    ok: bool,
    detail: String,
}

#[derive(Serialize)]
pub(crate) struct Report {
    pub ok: bool,
    version: &'static str,
    /// `None` if none could be opened.
    adapter: Option<String>,
    checks: Vec<Outcome>,
}

impl Report {
    /// Returns its line of the report.
    fn add(&mut self, name: &'static str, result: Result<String>) -> String {
        let ok = result.is_ok();
        let detail = result.unwrap_or_else(|error| brief(&error.to_string()));
        let line = format!("{:8}{name:11}{detail}\n", if ok { "ok" } else { "FAILED" });
        self.ok &= ok;
        self.checks.push(Outcome { name, ok, detail });
        line
    }

    pub fn verdict(&self) -> String {
        let failed: Vec<&str> = self.checks.iter().filter(|check| !check.ok).map(|check| check.name).collect();
        if failed.is_empty() {
            format!("All {} checks passed.", self.checks.len())
        } else {
            format!("These checks failed: {}. Please send this report to Stormo's developers.", failed.join(", "))
        }
    }
}

/// Runs every check on `first`, and hands `tell` each line of the report as it comes. A device that has failed can
/// do nothing more, so the later checks get another from `reopen`.
pub(crate) async fn run(
    first: Result<Gpu>,
    reopen: impl AsyncFn() -> Result<Gpu>,
    mut tell: impl FnMut(&str),
) -> Report {
    let version = env!("CARGO_PKG_VERSION");
    let mut report = Report { ok: true, version, adapter: first.as_ref().ok().map(Gpu::name), checks: Vec::new() };
    let system = if cfg!(target_family = "wasm") { "browser" } else { std::env::consts::OS };
    tell(&format!("Stormo {version} ({system}, {})\n", std::env::consts::ARCH));
    let mut gpu = match first {
        Ok(gpu) => gpu,
        Err(error) => {
            tell(&report.add("adapter", Err(error)));
            return report;
        }
    };
    let about = format!("{}; searches {}; holds {}", gpu.name(), gpu.search_form, Capacity::of(gpu.memory_limits()));
    tell(&report.add("adapter", Ok(about)));
    for (name, check) in CHECKS {
        if gpu.check().is_err()
            && let Ok(fresh) = reopen().await
        {
            gpu = fresh;
        }
        tell(&report.add(name, check.run(&gpu).await));
    }
    report
}

/// A built-in scene with this many boids, and then with settings changed, which are words such as `look.trails=1`.
fn scene(name: &str, count: u32, settings: &str) -> Result<Scene> {
    let mut scene = Scene::built_in(name)?;
    scene.set_count(count)?;
    for (key, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        scene.set(key, value)?;
    }
    Ok(scene)
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Gpu(fault())) }
}
